// The distance between two pieces: in closed form where there is one, and else by the method of
// Gilbert, Johnson and Keerthi.
#include "physics/convex.hpp"

namespace corrie {
namespace {

using Core = Convex::Core;

// A corner of the difference b - a, and where on b it comes from. Doubles, since the weights of a
// thin simplex are lost in floats.
struct Corner {
  Double3 at;
  Float3 on_b;
  double weight = 1;
};

struct Simplex {
  std::array<Corner, 4> corners;
  int count = 0;

  [[nodiscard]] Double3 point() const {
    Double3 sum;
    for (int n = 0; n < count; ++n) sum += corners[n].at * corners[n].weight;
    return sum;
  }
};

// Each gives the part of a simplex that holds its nearest point to the origin.
Simplex on_segment(Corner a, Corner b) {
  const Double3 side = b.at - a.at;
  const double along = -dot(a.at, side);
  a.weight = b.weight = 1;
  if (along <= 0) return {{a}, 1};
  if (along >= squared(side)) return {{b}, 1};
  b.weight = along / squared(side);
  a.weight = 1 - b.weight;
  return {{a, b}, 2};
}

void keep_nearer(Simplex& best, const Simplex& other) {
  if (best.count == 0 || squared(other.point()) < squared(best.point())) best = other;
}

// The last corner is the newest, and so is part of the answer.
Simplex on_triangle(Corner a, Corner b, Corner c) {
  const Double3 normal = cross(b.at - a.at, c.at - a.at);
  const double area = squared(normal);
  const double u = dot(cross(b.at, c.at), normal);
  const double v = dot(cross(c.at, a.at), normal);
  const double w = area - u - v;
  if (u > 0 && v > 0 && w > 0) {
    a.weight = u / area;
    b.weight = v / area;
    c.weight = w / area;
    return {{a, b, c}, 3};
  }
  Simplex best = on_segment(a, c);
  keep_nearer(best, on_segment(b, c));
  return best;
}

// Empty if the origin is inside.
Simplex on_tetrahedron(const std::array<Corner, 4>& c) {
  Simplex best;
  for (int n = 0; n < 3; ++n) {
    const Corner& a = c[n];
    const Corner& b = c[(n + 1) % 3];
    const Double3 normal = cross(a.at - c[3].at, b.at - c[3].at);
    const double inward = dot(c[(n + 2) % 3].at - c[3].at, normal);
    const bool flat = inward * inward <= 1e-14 * squared(normal);
    if (flat || inward * dot(c[3].at, normal) >= 0) keep_nearer(best, on_triangle(a, b, c[3]));
  }
  return best;
}

Parting between(Float3 gap, Float3 on_b, const Convex& a, const Convex& b) {
  const float distance = length(gap);
  if (distance < 1e-6F) return {};
  const Float3 normal = gap * (1 / distance);
  return {normal, distance - a.radius - b.radius, on_b - normal * b.radius};
}

Parting by_simplex(const Convex& a, const Convex& b, float enough) {
  const double far = std::max(enough, 0.F) + a.radius + b.radius + 2e-3;
  const auto corner = [&](Float3 direction) {
    const Float3 on_b = b.support(-direction);
    return Corner{Double3::of(on_b) - Double3::of(a.support(direction)), on_b};
  };
  Simplex simplex = {{corner(b.frame.origin - a.frame.origin)}, 1};
  Double3 gap = simplex.point();
  for (int turn = 0; turn < 32 && squared(gap) > 1e-12; ++turn) {
    const Corner next = corner(Float3::of(gap));
    const double least = dot(gap, next.at);  // the distance is no less than this over the gap's
    if (squared(gap) - least <= 1e-6 * squared(gap)) break;
    if (least > 0 && least * least > far * far * squared(gap)) break;
    const auto& c = simplex.corners;
    const Simplex better = simplex.count == 1   ? on_segment(c[0], next)
                           : simplex.count == 2 ? on_triangle(c[0], c[1], next)
                                                : on_tetrahedron({c[0], c[1], c[2], next});
    if (better.count == 0) return {};
    const Double3 nearer = better.point();
    if (squared(nearer) >= squared(gap)) break;
    simplex = better;
    gap = nearer;
  }
  Double3 on_b;
  for (int n = 0; n < simplex.count; ++n) {
    on_b += Double3::of(simplex.corners[n].on_b) * simplex.corners[n].weight;
  }
  return between(Float3::of(gap), Float3::of(on_b), a, b);
}

Parting of_segments(const Convex& a, const Convex& b) {
  const Float3 u = a.frame.axes.y;
  const Float3 v = b.frame.axes.y;
  const Float3 offset = b.frame.origin - a.frame.origin;
  const float cosine = dot(u, v);
  const float sine2 = 1 - cosine * cosine;
  const auto within = [](float at, float half) { return std::clamp(at, -half, half); };
  float s = sine2 > 1e-6F ? (dot(offset, u) - cosine * dot(offset, v)) / sine2 : 0;
  const float t = within(within(s, a.half.y) * cosine - dot(offset, v), b.half.y);
  s = within(dot(offset, u) + t * cosine, a.half.y);
  return between(offset + v * t - u * s, b.frame.origin + v * t, a, b);
}

// From the box to the point.
Float3 gap_to(const Convex& box, Float3 point) {
  const Float3 local = box.frame.back(point);
  return box.frame.axes * (local - lesser(greater(local, -box.half), box.half));
}

}  // namespace

Parting nearest(const Convex& a, const Convex& b, float enough) {
  if (a.round() && b.round()) return of_segments(a, b);
  if (a.core == Core::box && b.core == Core::point) {
    return between(gap_to(a, b.frame.origin), b.frame.origin, a, b);
  }
  if (a.core == Core::point && b.core == Core::box) {
    const Float3 gap = -gap_to(b, a.frame.origin);
    return between(gap, a.frame.origin + gap, a, b);
  }
  return by_simplex(a, b, enough);
}

}  // namespace corrie
