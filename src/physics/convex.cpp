#include "physics/convex.hpp"

namespace corrie {
namespace {

using Core = Convex::Core;

float toward(float direction, float size) {
  return direction < 0 ? -size : size;
}

std::optional<Impact> ray_on_ball(Float3 from, Float3 direction, float radius, float most) {
  const float rate = squared(direction);
  if (rate == 0) return std::nullopt;
  const float middle = -dot(from, direction) / rate;
  const float spare = radius * radius - squared(from + direction * middle);
  if (spare < 0) return std::nullopt;
  const float time = middle - std::sqrt(spare / rate);
  if (time < 0 || time > most) return std::nullopt;
  return Impact{time, unit(from + direction * time), {}};
}

std::optional<Impact> ray_on_capsule(Float3 from, Float3 direction, float half, float radius,
                                     float most) {
  const Float3 level = {from.x, 0, from.z};
  float height = from.y;
  if (squared(level) > radius * radius) {
    const auto side = ray_on_ball(level, {direction.x, 0, direction.z}, radius, most);
    if (!side) return std::nullopt;
    height += direction.y * side->time;
    if (std::abs(height) <= half) return side;
  } else if (std::abs(height) <= half) {
    return std::nullopt;
  }
  return ray_on_ball(from - Float3{0, toward(height, half), 0}, direction, radius, most);
}

std::optional<Impact> ray_on_box(Float3 from, Float3 direction, Float3 half, float most) {
  const Line line(from, direction);
  const Float3 enter =
      lesser(scaled(-half - from, line.inverse), scaled(half - from, line.inverse));
  const float time = largest(enter);
  if (time < 0 || !line.meets({-half, half}, most)) return std::nullopt;
  const int axis = time == enter.x ? 0 : (time == enter.y ? 1 : 2);
  return Impact{time, Float3::along(axis, toward(direction[axis], -1)), {}};
}

std::optional<Impact> ray_on_hull(Float3 from, Float3 direction, const Hull& hull, float most) {
  float enter = -1;
  const Hull::Face* through = nullptr;
  for (const Hull::Face& face : hull.faces) {
    const float rate = dot(face.normal, direction);
    // Along a face it leaves at once if it is outside, and else never.
    const float time = (face.offset - dot(face.normal, from)) / (rate == 0 ? 1e-30F : rate);
    const float entering = rate < 0 ? time : -1;
    through = entering > enter ? &face : through;
    enter = std::max(enter, entering);
    most = std::min(most, rate < 0 ? endless : time);
  }
  if (enter < 0 || enter > most) return std::nullopt;
  return Impact{enter, through->normal, {}};
}

std::optional<Impact> ray_on_triangle(Float3 from, Float3 direction, const Convex& piece,
                                      float most) {
  const Mat3& corners = piece.frame.axes;
  const Float3 normal = piece.triangle_normal();
  const float rate = dot(normal, direction);
  if (rate == 0) return std::nullopt;
  const float time = dot(normal, corners.x - from) / rate;
  if (time < 0 || time > most) return std::nullopt;
  const Float3 at = from + direction * time;
  for (int n = 0; n < 3; ++n) {
    const Float3 side = corners[(n + 1) % 3] - corners[n];
    // The slack leaves no crack between neighbours.
    if (dot(cross(side, at - corners[n]), normal) < -1e-5F * squared(side)) return std::nullopt;
  }
  return Impact{time, rate < 0 ? normal : -normal, {}};
}

}  // namespace

Float3 Convex::support(Float3 direction) const {
  if (core == Core::point) return frame.origin;
  const Float3 d = frame.axes.back(direction);
  if (core == Core::triangle) {
    return frame.origin + frame.axes[d.x >= d.y && d.x >= d.z ? 0 : (d.y >= d.z ? 1 : 2)];
  }
  if (core != Core::hull) {
    return frame * Float3{toward(d.x, half.x), toward(d.y, half.y), toward(d.z, half.z)};
  }
  std::size_t best = 0;
  float furthest = -endless;
  for (std::size_t n = 0; n < hull->vertices.size(); ++n) {
    const float far = dot(hull->vertices[n], d);
    best = far > furthest ? n : best;
    furthest = std::max(furthest, far);
  }
  return frame * hull->vertices[best];
}

void Convex::face(Float3 direction, Polygon& out) const {
  out.count = 0;
  out.normal = {};
  const Float3 d = frame.axes.back(direction);
  if (core == Core::point) {
    out.add(frame.origin);
  } else if (core == Core::segment) {
    out.add(frame.origin + frame.axes.y * half.y);
    out.add(frame.origin - frame.axes.y * half.y);
  } else if (core == Core::box) {
    const Float3 size = absolute(d);
    const int axis = size.x >= size.y && size.x >= size.z ? 0 : (size.y >= size.z ? 1 : 2);
    out.normal = frame.axes[axis] * toward(d[axis], 1);
    const Float3 centre = frame.origin + out.normal * half[axis];
    const Float3 u = frame.axes[(axis + 1) % 3] * half[(axis + 1) % 3];
    const Float3 v = frame.axes[(axis + 2) % 3] * toward(d[axis], half[(axis + 2) % 3]);
    for (const Float3 corner : {u + v, v - u, -u - v, u - v}) out.add(centre + corner);
  } else if (core == Core::triangle) {
    const Float3 normal = triangle_normal();
    const bool front = dot(normal, direction) >= 0;
    out.normal = front ? normal : -normal;
    for (int n = 0; n < 3; ++n) out.add(frame.origin + frame.axes[front ? n : 2 - n]);
  } else {
    const Hull::Face& best = *std::ranges::max_element(
        hull->faces, {}, [&](const Hull::Face& face) { return dot(face.normal, d); });
    out.normal = frame.axes * best.normal;
    for (const std::uint8_t corner : best.corners) out.add(frame * hull->vertices[corner]);
  }
}

Extent Convex::extent() const {
  Extent extent;
  if (core == Core::triangle) {
    for (int n = 0; n < 3; ++n) extent.include(frame.origin + frame.axes[n]);
  } else if (core == Core::hull) {
    for (const Float3 vertex : hull->vertices) extent.include(frame * vertex);
  } else {
    extent = Extent{-half, half}.in(frame);
  }
  return extent.grown(radius);
}

// Conservative advancement: the plane between them cannot be crossed sooner than this.
std::optional<Impact> cast(const Convex& a, const Convex& b, Float3 motion, float gap) {
  constexpr float close_enough = 1e-3F;
  Convex moved = b;
  float time = 0;
  for (int turn = 0;; ++turn) {
    Parting apart = nearest(a, moved);
    // Cores that all but touch give no trustworthy normal.
    if (apart.distance + a.radius + b.radius < 2e-4F) apart = parting(a, moved, endless);
    const float closing = -dot(motion, apart.normal);
    if (closing <= 1e-4F * length(motion)) return std::nullopt;
    if (apart.distance <= gap + close_enough || turn == 24) {
      return Impact{time, apart.normal, apart.point - apart.normal * apart.distance};
    }
    time += (apart.distance - gap - close_enough / 2) / closing;
    if (time > 1) return std::nullopt;
    moved.frame.origin = b.frame.origin + motion * time;
  }
}

std::optional<Impact> cast_ray(const Convex& piece, Float3 origin, Float3 direction, float most) {
  const Frame& frame = piece.frame;
  std::optional<Impact> impact;
  if (piece.core == Core::triangle) {
    impact = ray_on_triangle(origin - frame.origin, direction, piece, most);
  } else if (piece.core == Core::point) {
    impact = ray_on_ball(origin - frame.origin, direction, piece.radius, most);
  } else {
    const Float3 from = frame.back(origin);
    const Float3 along = frame.axes.back(direction);
    impact = piece.core == Core::segment
                 ? ray_on_capsule(from, along, piece.half.y, piece.radius, most)
             : piece.core == Core::box ? ray_on_box(from, along, piece.half, most)
                                       : ray_on_hull(from, along, *piece.hull, most);
    if (impact) impact->normal = frame.axes * impact->normal;
  }
  if (impact) impact->point = origin + direction * impact->time;
  return impact;
}

}  // namespace corrie
