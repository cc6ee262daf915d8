// Points, boxes and regions, as plain values. Axes are right-handed, with +Y up.
#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>
#include <optional>

namespace corrie {

// A voxel, or a size in voxels.
struct Int3 {
  std::int32_t x = 0, y = 0, z = 0;

  friend constexpr Int3 operator+(Int3 a, Int3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend constexpr Int3 operator-(Int3 a, Int3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend constexpr auto operator<=>(Int3, Int3) = default;
};

struct Vec3 {
  double x = 0, y = 0, z = 0;

  friend constexpr Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend constexpr Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend constexpr Vec3 operator*(Vec3 a, double s) { return {a.x * s, a.y * s, a.z * s}; }
  friend constexpr bool operator==(Vec3, Vec3) = default;
};

// The voxels from `low` up to, but not including, `high`.
struct Box {
  Int3 low, high;

  [[nodiscard]] constexpr Int3 size() const { return high - low; }
  [[nodiscard]] constexpr bool empty() const {
    return low.x >= high.x || low.y >= high.y || low.z >= high.z;
  }
  [[nodiscard]] constexpr bool contains(Int3 at) const {
    return at.x >= low.x && at.x < high.x && at.y >= low.y && at.y < high.y && at.z >= low.z &&
           at.z < high.z;
  }
  [[nodiscard]] constexpr Box clipped(const Box& to) const {
    return {
        {std::max(low.x, to.low.x), std::max(low.y, to.low.y), std::max(low.z, to.low.z)},
        {std::min(high.x, to.high.x), std::min(high.y, to.high.y), std::min(high.z, to.high.z)}};
  }
  friend constexpr bool operator==(const Box&, const Box&) = default;
};

// The voxels (x, y, z) that lie no further than `radius` from `centre`.
struct Ball {
  Vec3 centre;
  double radius = 0;

  friend constexpr bool operator==(const Ball&, const Ball&) = default;
};

// Where a change applies: a box or a ball.
class Region {
 public:
  // The voxels of one column from `low` up to, but not including, `high`.
  struct Run {
    std::int32_t low = 0, high = 0;
  };

  Region() = default;
  Region(const Box& box) : bounds_(box) {}
  Region(Int3 low, Int3 high) : bounds_{low, high} {}
  Region(const Ball& ball);

  [[nodiscard]] const Box& bounds() const { return bounds_; }
  [[nodiscard]] const std::optional<Ball>& ball() const { return ball_; }
  [[nodiscard]] Run column(std::int32_t x, std::int32_t z) const;
  [[nodiscard]] bool contains(Int3 at) const;

  friend bool operator==(const Region&, const Region&) = default;

 private:
  Box bounds_;
  std::optional<Ball> ball_;
};

}  // namespace corrie
