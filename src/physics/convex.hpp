// Every shape is made of convex pieces, each a core (a point, a segment, a box, a hull or a
// triangle) grown by a radius. These are the questions that can be asked of one or two of them.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "physics/hull.hpp"

namespace corrie {

// A face, an edge or a corner. Its room is enough for one face clipped by another.
struct Polygon {
  Polygon() {}  // NOLINT(modernize-use-equals-default): leaves the points uninitialised

  union {
    std::array<Float3, 2 * Hull::most_vertices + 2> points;
  };
  int count = 0;
  Float3 normal;  // zero unless it is a face

  void add(Float3 point) {
    if (count < static_cast<int>(points.size())) points[count++] = point;
  }
};

struct Convex {
  enum class Core : std::uint8_t { point, segment, box, hull, triangle };

  Core core = Core::point;
  Frame frame;  // the axes of a triangle are its corners, from its origin
  Float3 half;  // of a box; a segment lies along y
  float radius = 0;
  const Hull* hull = nullptr;

  static Convex box(const Extent& extent) {
    return {Core::box, {.origin = extent.centre()}, extent.half()};
  }
  [[nodiscard]] Convex in(const Frame& outer) const {
    return {core, outer * frame, half, radius, hull};
  }
  [[nodiscard]] bool round() const { return core <= Core::segment; }
  [[nodiscard]] Float3 triangle_normal() const {
    return unit(cross(frame.axes.y - frame.axes.x, frame.axes.z - frame.axes.x));
  }

  // The point of the core that lies furthest in a direction.
  [[nodiscard]] Float3 support(Float3 direction) const;
  // The face of the core that looks most nearly that way.
  void face(Float3 direction, Polygon& out) const;
  [[nodiscard]] Extent extent() const;
};

// How two pieces lie: along the normal, from the first to the second, they are `distance` apart,
// or overlap if that is negative.
struct Parting {
  Float3 normal;
  float distance = -endless;
  Float3 point;  // on the second
};

// Exact up to `enough`, but the distance is -endless if the cores meet.
Parting nearest(const Convex& a, const Convex& b, float enough = endless);

// The best axis, whether or not they meet. The distance may fall short of the truth, and once it
// is known to be above `enough` the search stops.
Parting parting(const Convex& a, const Convex& b, float enough);

struct Impact {
  float time = 0;  // as a share of the motion
  Float3 normal;   // out of what was hit
  Float3 point;
};

// When b, moving in a line, first comes within `gap` of a while closing on it.
std::optional<Impact> cast(const Convex& a, const Convex& b, Float3 motion, float gap);

// A ray that starts inside a piece does not hit it.
std::optional<Impact> cast_ray(const Convex& piece, Float3 origin, Float3 direction, float most);

}  // namespace corrie
