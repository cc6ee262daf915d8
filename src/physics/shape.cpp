#include "physics/shape.hpp"

#include <fmt/format.h>

#include <map>
#include <numbers>
#include <tuple>

#include "corrie/error.hpp"

namespace corrie {
namespace {

using Core = Convex::Core;
using Tensor = Matrix3<double>;

constexpr double least_size = 1e-3;
constexpr double most_size = 1e5;

void require_near(Vec3 point, std::string_view what) {
  const auto near = [](double at) { return std::abs(at) <= most_size; };
  if (near(point.x) && near(point.y) && near(point.z)) return;
  throw Error(fmt::format("a collider's {} must be within {} m, not [{}, {}, {}]", what, most_size,
                          point.x, point.y, point.z));
}

void require_size(double size, std::string_view what) {
  if (size >= least_size && size <= most_size) return;
  throw Error(fmt::format("a collider's {} must be from {} to {} m, not {}", what, least_size,
                          most_size, size));
}

void hash_geometry(Hasher& hasher, const ColliderGeometry& g) {
  hasher.add(g.shape, g.size.x, g.size.y, g.size.z, g.radius, g.height);
  hasher.add_bytes(g.points.data(), g.points.size() * sizeof(Vec3)).add_all(g.triangles);
}

Hash hash_of(const Collider& c, bool split) {
  Hasher hasher;
  hash_geometry(hasher, c);
  for (const ColliderPart& part : c.parts) {
    hash_geometry(hasher, part);
    hasher.add_bytes(&part.position, sizeof(Vec3)).add_bytes(&part.rotation, sizeof(Rotation));
  }
  return hasher.add(c.friction, c.restitution, c.layer, c.mask, c.sensor, split).result();
}

// The integrals of 1, x and x x^T over a volume.
struct Moments {
  double volume = 0;
  Double3 first;
  Tensor second;
};

Moments moments_of(const Hull& hull) {
  Moments sum;
  for (const Hull::Face& face : hull.faces) {
    const auto corner = [&](std::size_t n) { return Double3::of(hull.vertices[face.corners[n]]); };
    for (std::size_t n = 2; n < face.corners.size(); ++n) {
      const Tensor corners = {corner(0), corner(n - 1), corner(n)};
      const Double3 all = corners.x + corners.y + corners.z;
      const double volume = dot(corners.x, cross(corners.y, corners.z)) / 6;
      sum.volume += volume;
      sum.first += all * (volume / 4);
      sum.second =
          sum.second + (corners * corners.transposed() + Tensor::outer(all, all)) * (volume / 20);
    }
  }
  return sum;
}

// In the piece's own frame.
Moments moments_of(const Convex& piece) {
  if (piece.core == Core::hull) return moments_of(*piece.hull);
  if (piece.core == Core::triangle) return {};
  const Double3 h = Double3::of(piece.half);
  if (piece.core == Core::box) {
    const double volume = 8 * h.x * h.y * h.z;
    return {volume, {}, Tensor::diagonal(scaled(h, h) * (volume / 3))};
  }
  const double r = piece.radius;
  const double ball = 4 * std::numbers::pi * r * r * r / 3;
  const double tube = 2 * std::numbers::pi * r * r * h.y;
  const double across = ball * r * r / 5 + tube * r * r / 4;
  const double along = ball * (r * r / 5 + 3 * r * h.y / 4 + h.y * h.y) + tube * h.y * h.y / 3;
  return {ball + tube, {}, Tensor::diagonal({across, along, across})};
}

float thickness_of(const Convex& piece) {
  if (piece.core == Core::box) return -largest(-piece.half);
  if (piece.core != Core::hull) return piece.radius;
  float least = endless;
  for (const Hull::Face& face : piece.hull->faces) {
    float depth = 0;
    for (const Float3 vertex : piece.hull->vertices) {
      depth = std::max(depth, face.offset - dot(face.normal, vertex));
    }
    least = std::min(least, depth / 2);
  }
  return least;
}

float core_reach_of(const Convex& piece) {
  if (piece.core != Core::hull) return length(piece.frame.origin) + length(piece.half);
  float most = 0;
  for (const Float3 vertex : piece.hull->vertices) {
    most = std::max(most, length(piece.frame * vertex));
  }
  return most;
}

}  // namespace

bool has_mesh(const Collider& collider) {
  if (collider.shape != ShapeKind::compound) return collider.shape == ShapeKind::mesh;
  return std::ranges::count(collider.parts, ShapeKind::mesh, &ColliderPart::shape) > 0;
}

Shape::Shape(const Collider& collider, bool moving)
    : source(collider), split(moving && has_mesh(collider)), hash(hash_of(collider, split)) {
  if (collider.shape != ShapeKind::compound) {
    add(collider, {});
  } else {
    if (collider.parts.empty()) throw Error("a compound collider needs `parts`");
    for (const ColliderPart& part : collider.parts) {
      require_near(part.position, "parts");
      add(part, {Quat::of(part.rotation).normalised().matrix(), Float3::of(part.position)});
    }
  }
  weigh();
  measure();
}

// Moves the pieces to the frame of the centre of mass.
void Shape::measure() {
  std::vector<Node> leaves;
  thickness = endless;
  for (Convex& piece : pieces) {
    piece.frame.origin -= centre;
    leaves.push_back({piece.extent(), 0, static_cast<std::uint32_t>(leaves.size())});
    const Extent& own = leaves.back().extent;
    extent.include(own);
    const float core =
        piece.core == Core::triangle ? length(greater(-own.low, own.high)) : core_reach_of(piece);
    sway = std::max(sway, core);
    reach = std::max(reach, core + piece.radius);
    thickness = std::min(thickness, thickness_of(piece));
  }
  if (pieces.size() > 1) grow_tree(leaves);
}

void Shape::add(const ColliderGeometry& geometry, const Frame& frame) {
  const auto radius = static_cast<float>(geometry.radius);
  for (const Vec3 at : geometry.points) require_near(at, "points");
  switch (geometry.shape) {
    case ShapeKind::box:
      for (int n = 0; n < 3; ++n) require_size(Double3::of(geometry.size)[n], "size");
      pieces.push_back({Core::box, frame, Float3::of(geometry.size * 0.5)});
      break;
    case ShapeKind::sphere:
      require_size(geometry.radius, "radius");
      pieces.push_back({Core::point, frame, {}, radius});
      break;
    case ShapeKind::capsule:
      require_size(geometry.radius, "radius");
      require_size(geometry.height, "height");
      if (geometry.height < 2 * geometry.radius) {
        throw Error(fmt::format("a capsule's height is from tip to tip, so it must be {} or more",
                                2 * geometry.radius));
      }
      pieces.push_back(
          {Core::segment, frame, {0, static_cast<float>(geometry.height / 2) - radius, 0}, radius});
      break;
    case ShapeKind::hull: {
      std::optional<Hull> made = hull_of(geometry.points);
      if (!made) throw Error("a hull is flat: it needs four `points` that are not in one plane");
      add_hull(std::move(*made), frame);
      break;
    }
    case ShapeKind::mesh:
      add_mesh(geometry, frame);
      break;
    case ShapeKind::compound:
      throw Error("a part of a compound cannot be a compound itself");
  }
}

void Shape::add_hull(Hull made, const Frame& frame) {
  hulls_.push_back(std::make_unique<Hull>(std::move(made)));
  pieces.push_back({Core::hull, frame, {}, 0, hulls_.back().get()});
}

void Shape::add_mesh(const ColliderGeometry& mesh, const Frame& frame) {
  std::vector<Triangle> surface;
  for (const auto& corners : mesh.triangles) {
    Triangle t;
    for (int n = 0; n < 3; ++n) {
      if (corners[n] >= mesh.points.size()) {
        throw Error(fmt::format("a mesh's triangle names point {}, but it has only {}, from 0",
                                corners[n], mesh.points.size()));
      }
      t[n] = Double3::of(mesh.points[corners[n]]);
    }
    if (squared(cross(t[1] - t[0], t[2] - t[0])) > 1e-20) surface.push_back(t);
  }
  if (surface.empty()) throw Error("a mesh needs `points`, and `triangles` that have an area");
  if (split) {
    std::vector<Hull> parts = convex_parts(std::move(surface));
    if (parts.empty()) throw Error("a mesh is flat, so it cannot be a moving body");
    for (Hull& part : parts) add_hull(std::move(part), frame);
    return;
  }

  using Coordinates = std::tuple<double, double, double>;
  std::map<std::pair<Coordinates, Coordinates>, std::pair<std::size_t, int>> first_with_edge;
  flat_edges_.resize(pieces.size() + surface.size());
  for (const Triangle& t : surface) {
    const Double3 middle = (t[0] + t[1] + t[2]) * (1. / 3);
    const Mat3 corners = Mat3::of(Tensor{t[0] - middle, t[1] - middle, t[2] - middle});
    const std::size_t ours = pieces.size();
    pieces.push_back(Convex{Core::triangle, {corners, Float3::of(middle)}}.in(frame));
    for (int n = 0; n < 3; ++n) {
      const Coordinates from = {t[n].x, t[n].y, t[n].z};
      const Coordinates to = {t[(n + 1) % 3].x, t[(n + 1) % 3].y, t[(n + 1) % 3].z};
      const auto [at, fresh] = first_with_edge.emplace(std::minmax(from, to), std::pair(ours, n));
      const auto [theirs, side] = at->second;
      if (!fresh && dot(pieces[ours].triangle_normal(), pieces[theirs].triangle_normal()) > 0.99F) {
        flat_edges_[ours] |= 1 << n;
        flat_edges_[theirs] |= 1 << side;
      }
    }
  }
}

bool Shape::flat_at(std::uint32_t piece, Float3 at) const {
  const Frame& frame = pieces[piece].frame;
  const Float3 normal = pieces[piece].triangle_normal();
  for (int n = 0; n < 3; ++n) {
    const Float3 inward = cross(normal, unit(frame.axes[(n + 1) % 3] - frame.axes[n]));
    const bool on_edge = dot(at - frame.origin - frame.axes[n], inward) < 5e-3F;
    if (on_edge && (flat_edges_[piece] >> n & 1) == 0) return false;
  }
  return true;
}

void Shape::weigh() {
  Moments sum;
  for (const Convex& piece : pieces) {
    const Moments own = moments_of(piece);
    const Tensor axes = Tensor::of(piece.frame.axes);
    const Double3 at = Double3::of(piece.frame.origin);
    const Double3 first = axes * own.first;
    sum.volume += own.volume;
    sum.first += first + at * own.volume;
    sum.second = sum.second + axes.turn(own.second) + Tensor::outer(first, at) +
                 Tensor::outer(at, first + at * own.volume);
  }
  if (sum.volume <= 0) return;
  const Double3 middle = sum.first * (1 / sum.volume);
  const Tensor spread = sum.second * (1 / sum.volume) + Tensor::outer(middle, -middle);
  const double trace = spread.x.x + spread.y.y + spread.z.z;
  const Tensor tensor = Tensor::identity() * trace + spread * -1.0;
  const Tensor uneven = spread + Tensor::identity() * (-trace / 3);
  centre = Float3::of(middle);
  inertia = Mat3::of(tensor);
  inverse_inertia = Mat3::of(tensor.inverse());
  isotropic = squared(uneven.x) + squared(uneven.y) + squared(uneven.z) < 1e-12 * trace * trace;
}

void Shape::grow_tree(std::span<Node> leaves) {
  const std::size_t at = nodes_.size();
  nodes_.push_back(leaves[0]);
  if (leaves.size() > 1) {
    for (const Node& leaf : leaves) nodes_[at].extent.include(leaf.extent);
    const Float3 size = nodes_[at].extent.half();
    const int axis = size.x == largest(size) ? 0 : (size.y == largest(size) ? 1 : 2);
    std::ranges::sort(leaves, {}, [axis](const Node& leaf) {
      return std::pair(leaf.extent.centre()[axis], leaf.piece);
    });
    grow_tree(leaves.first(leaves.size() / 2));
    grow_tree(leaves.subspan(leaves.size() / 2));
  }
  nodes_[at].after = static_cast<std::uint32_t>(nodes_.size());
}

}  // namespace corrie
