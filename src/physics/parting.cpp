// The separating-axis test, for cores that touch or overlap.
#include <span>

#include "physics/convex.hpp"

namespace corrie {
namespace {

using Core = Convex::Core;

// An axis must beat those before it by this much, so that a resting body keeps the one that it has.
constexpr float face_lead = 2e-4F;
constexpr float edge_lead = 1e-3F;

struct Axis {
  Float3 normal = {0, 1, 0};
  float distance = -endless;

  void consider(Float3 other, float its_distance, float lead) {
    if (its_distance > distance + lead) *this = {other, its_distance};
  }
};

Axis of_boxes(const Convex& a, const Convex& b, float enough) {
  const Mat3& u = a.frame.axes;
  const Mat3 turn = {u.back(b.frame.axes.x), u.back(b.frame.axes.y), u.back(b.frame.axes.z)};
  const Mat3 size = {absolute(turn.x), absolute(turn.y), absolute(turn.z)};
  const Float3 offset = a.frame.back(b.frame.origin);
  const Float3 by_a = absolute(offset) - a.half - size * b.half;
  const Float3 by_b = absolute(turn.back(offset)) - b.half - size.back(a.half);
  Axis best;
  for (int n = 0; n < 3; ++n) best.consider(Float3::along(n), by_a[n], 0);
  for (int n = 0; n < 3; ++n) best.consider(turn[n], by_b[n], face_lead);
  if (best.distance <= enough) {
    Axis edge;
    for (int j = 0; j < 3; ++j) {
      const Float3 e = turn[j];
      for (const Float3 axis : {Float3{0, -e.z, e.y}, Float3{e.z, 0, -e.x}, Float3{-e.y, e.x, 0}}) {
        if (squared(axis) < 1e-4F) continue;
        const float gap = std::abs(dot(offset, axis)) - dot(absolute(axis), a.half) -
                          dot(absolute(turn.back(axis)), b.half);
        const float scale = 1 / length(axis);
        edge.consider(axis * scale, gap * scale, 0);
      }
    }
    best.consider(edge.normal, edge.distance, edge_lead);
  }
  return {u * (dot(best.normal, offset) < 0 ? -best.normal : best.normal), best.distance};
}

// Calls visit(normal, a point of the face).
template <class Visit>
void for_each_face(const Convex& piece, const Visit& visit) {
  const Frame& frame = piece.frame;
  if (piece.core == Core::hull) {
    for (const Hull::Face& face : piece.hull->faces) {
      const Float3 normal = frame.axes * face.normal;
      visit(normal, frame.origin + normal * face.offset);
    }
  } else if (piece.core == Core::box) {
    for (int n = 0; n < 6; ++n) {
      const Float3 normal = n < 3 ? frame.axes[n] : -frame.axes[n - 3];
      visit(normal, frame.origin + normal * piece.half[n % 3]);
    }
  } else if (piece.core == Core::triangle) {
    visit(piece.triangle_normal(), frame.origin + frame.axes.x);
    visit(-piece.triangle_normal(), frame.origin + frame.axes.x);
  }
}

template <class Visit>
void for_each_edge(const Convex& piece, const Visit& visit) {
  const Frame& frame = piece.frame;
  const Mat3& m = frame.axes;
  if (piece.core == Core::hull) {
    for (const Hull::Edge& e : piece.hull->edges) {
      visit(Hull::Edge{frame * e.from, frame * e.to, m * e.left, m * e.right});
    }
  } else if (piece.core == Core::box) {
    for (int n = 0; n < 12; ++n) {
      const int i = n / 4;
      const int j = (i + 1) % 3;
      const int k = (i + 2) % 3;
      const Float3 left = (n & 1) != 0 ? m[j] : -m[j];
      const Float3 right = (n & 2) != 0 ? m[k] : -m[k];
      const Float3 middle = frame.origin - left * piece.half[j] - right * piece.half[k];
      visit(Hull::Edge{middle - m[i] * piece.half[i], middle + m[i] * piece.half[i], left, right});
    }
  } else if (piece.core == Core::triangle) {
    for (int n = 0; n < 3; ++n) {
      const Float3 inward = cross(piece.triangle_normal(), unit(m[(n + 1) % 3] - m[n]));
      visit(Hull::Edge{frame.origin + m[n], frame.origin + m[(n + 1) % 3], inward, inward});
    }
  } else if (piece.core == Core::segment) {
    visit(Hull::Edge{frame * -piece.half, frame * piece.half, {}, {}});
  }
}

// Two edges give an axis only if each is the furthest part of its piece along it. To beat that of a
// face they must come as near each other as it says, which rules out most.
Axis of_edges(const Convex& a, const Convex& b, const Axis& face) {
  constexpr float slack = 1e-4F;
  const Float3 up = face.normal;
  const float spare = std::abs(face.distance) + 2 * edge_lead;
  const float top_of_a = dot(up, a.support(up)) + spare;
  const float foot_of_b = dot(up, b.support(-up)) - spare;
  union Room {
    Room() {}  // NOLINT(modernize-use-equals-default): leaves the edges uninitialised
    std::array<Hull::Edge, 3 * Hull::most_vertices> edges;
  } room;
  auto& kept = room.edges;
  std::size_t count = 0;
  for_each_edge(b, [&](const Hull::Edge& edge) {
    if (std::min(dot(up, edge.from), dot(up, edge.to)) <= top_of_a) kept[count++] = edge;
  });
  Axis best;
  for_each_edge(a, [&](const Hull::Edge& ours) {
    if (std::max(dot(up, ours.from), dot(up, ours.to)) < foot_of_b) return;
    const Float3 along = unit(ours.to - ours.from);
    for (const Hull::Edge& theirs : std::span(kept).first(count)) {
      const Float3 other = theirs.to - theirs.from;
      const Float3 axis = cross(along, other);
      if (dot(axis, ours.left) * dot(axis, ours.right) < 0) continue;
      if (squared(axis) < 1e-4F * squared(other)) continue;
      const Float3 normal = unit(axis);
      const std::array leans = {dot(normal, ours.left), dot(normal, ours.right),
                                -dot(normal, theirs.left), -dot(normal, theirs.right)};
      const float distance = dot(normal, theirs.from - ours.from);
      if (std::ranges::max(leans) <= slack) best.consider(normal, distance, 0);
      if (std::ranges::min(leans) >= -slack) best.consider(-normal, -distance, 0);
    }
  });
  return best;
}

Axis of_any(const Convex& a, const Convex& b) {
  if (a.round() && b.round()) {
    const Float3 across = cross(a.frame.axes.y, b.frame.axes.y);
    if (squared(across) > 1e-6F) return {unit(across), 0};
    return {a.core == Core::point && b.core == Core::point ? Float3{0, 1, 0} : a.frame.axes.x, 0};
  }
  Axis of_a;
  for_each_face(a, [&](Float3 normal, Float3 on) {
    of_a.consider(normal, dot(normal, b.support(-normal) - on), 0);
  });
  Axis of_b;
  for_each_face(b, [&](Float3 normal, Float3 on) {
    of_b.consider(-normal, dot(normal, a.support(-normal) - on), 0);
  });
  of_a.consider(of_b.normal, of_b.distance, face_lead);
  const Axis edge = of_edges(a, b, of_a);
  of_a.consider(edge.normal, edge.distance, edge_lead);
  return of_a;
}

}  // namespace

Parting parting(const Convex& a, const Convex& b, float enough) {
  Axis axis;
  if (a.core == Core::box && b.core == Core::box) {
    axis = of_boxes(a, b, enough);
  } else {
    const Parting apart = nearest(a, b, enough);
    if (apart.distance + a.radius + b.radius > 1e-3F) return apart;
    axis = of_any(a, b);
  }
  const float distance = axis.distance - a.radius - b.radius;
  if (distance > enough) return {axis.normal, distance, {}};
  // Of the two deepest points, the one that belongs to the smaller piece is nearer the contact.
  const Float3 on_a = a.support(axis.normal);
  const Float3 on_b = b.support(-axis.normal);
  const bool a_is_smaller = squared(on_a - a.frame.origin) < squared(on_b - b.frame.origin);
  return {
      axis.normal, distance,
      a_is_smaller ? on_a + axis.normal * (a.radius + distance) : on_b - axis.normal * b.radius};
}

}  // namespace corrie
