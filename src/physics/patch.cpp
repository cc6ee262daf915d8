#include "physics/patch.hpp"

#include <span>
#include <utility>

namespace corrie {
namespace {

// Keeps what is behind the plane.
void clip(const Polygon& in, Float3 normal, Float3 through, Polygon& out) {
  out.count = 0;
  if (in.count == 0) return;
  Float3 last = in.points[in.count - 1];
  float last_height = dot(last - through, normal);
  for (int n = 0; n < in.count; ++n) {
    const Float3 next = in.points[n];
    const float height = dot(next - through, normal);
    // A segment has one side, not two.
    if ((last_height > 0) != (height > 0) && (in.count > 2 || n == 1)) {
      out.add(last + (next - last) * (last_height / (last_height - height)));
    }
    if (height <= 0) out.add(next);
    last = next;
    last_height = height;
  }
}

// The deepest point, the furthest from it, and the furthest to either side of those two.
Patch spanning(std::span<const Patch::Point> points, Float3 normal) {
  Patch patch = {.normal = normal};
  const auto keep = [&](const Patch::Point& point) {
    for (int n = 0; n < patch.count; ++n) {
      if (squared(patch.points[n].on_b - point.on_b) < 1e-6F) return;
    }
    patch.points[patch.count++] = point;
  };
  if (points.size() <= patch.points.size()) {
    for (const Patch::Point& point : points) keep(point);
    return patch;
  }
  const auto best = [&](const auto& measure) {
    return *std::ranges::max_element(points, {}, measure);
  };
  // Among points of much the same depth, prefer a corner.
  const Float3 slant = unit(cross(normal, Float3{0.53F, 0.31F, 0.79F})) * 4e-3F;
  const Patch::Point first =
      best([&](const Patch::Point& p) { return dot(p.on_b, slant) - p.distance; });
  const Patch::Point second =
      best([&](const Patch::Point& p) { return squared(p.on_b - first.on_b); });
  const Float3 across = cross(second.on_b - first.on_b, normal);
  keep(first);
  keep(second);
  keep(best([&](const Patch::Point& p) { return dot(p.on_b, across); }));
  keep(best([&](const Patch::Point& p) { return -dot(p.on_b, across); }));
  return patch;
}

}  // namespace

Patch clip_faces(const Convex& a, const Convex& b, Float3 normal, float margin) {
  Polygon of_a;
  Polygon of_b;
  Polygon spare;
  a.face(normal, of_a);
  b.face(-normal, of_b);
  const bool on_a = dot(of_a.normal, normal) + 1e-3F >= -dot(of_b.normal, normal);
  Polygon& reference = on_a ? of_a : of_b;
  Polygon* kept = on_a ? &of_b : &of_a;
  Polygon* other = &spare;
  const Float3 out = on_a ? normal : -normal;
  const auto cut = [&](Float3 plane, Float3 through) {
    clip(*kept, plane, through, *other);
    std::swap(kept, other);
  };

  if (reference.count == 2 && kept->count == 2) {
    const Float3 along = unit(reference.points[1] - reference.points[0]);
    if (std::abs(dot(along, unit(kept->points[1] - kept->points[0]))) < 0.998F) return {};
    reference.normal = out - along * dot(out, along);
    cut(-along, reference.points[0]);
    cut(along, reference.points[1]);
  } else {
    for (int n = 0, last = reference.count - 1; n < reference.count; last = n++) {
      cut(cross(reference.points[n] - reference.points[last], out), reference.points[n]);
    }
  }
  const float facing = dot(reference.normal, out);
  if (facing < 0.5F) return {};

  std::array<Patch::Point, 16> points;
  std::size_t count = 0;
  const int stride = kept->count / static_cast<int>(points.size() + 1) + 1;
  for (int n = 0; n < kept->count; n += stride) {
    const Float3 at = kept->points[n];
    const float cores = dot(at - reference.points[0], reference.normal) / facing;
    const float distance = cores - a.radius - b.radius;
    if (distance > margin || count == points.size()) continue;
    points[count++] = {at + normal * ((on_a ? 0 : cores) - b.radius), distance};
  }
  return spanning(std::span(points).first(count), normal);
}

Patch patch_between(const Convex& a, const Convex& b, float margin) {
  const Parting apart = parting(a, b, margin);
  if (apart.distance > margin) return {};
  const Patch single = {apart.normal, 1, {{{apart.point, apart.distance}}}};
  if (a.core == Convex::Core::point || b.core == Convex::Core::point) return single;

  Patch patch = clip_faces(a, b, apart.normal, margin);
  // Boxes that are near along an axis may yet pass each other by.
  const bool exact = a.core != Convex::Core::box || b.core != Convex::Core::box;
  if (patch.count == 0) return exact || apart.distance < -2e-3F ? single : patch;
  if (exact && patch.deepest().distance > apart.distance + 2e-3F) merge(patch, single);
  return patch;
}

void merge(Patch& patch, const Patch& other) {
  std::array<Patch::Point, 8> points;
  auto* end = std::copy_n(patch.points.begin(), patch.count, points.begin());
  end = std::copy_n(other.points.begin(), other.count, end);
  const Patch both = spanning({points.begin(), end}, patch.normal);
  patch.count = both.count;
  patch.points = both.points;
}

}  // namespace corrie
