// A realm's cells: which one a point is in, and which one an entity belongs to.
// Cell (0, 0, 0) has its lowest corner at that of the bounds, or without bounds at the origin. The
// outermost cells reach on for ever, so that every point is in one.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>

#include "corrie/geometry.hpp"
#include "corrie/space.hpp"

namespace corrie {

inline constexpr std::int32_t max_cells_a_side = 1 << 21;  // so that a cell's number fits 63 bits

// Throws an Error that names the key at fault.
void check_grid(const std::optional<Bounds>& bounds, const SpatialGrid& grid);

constexpr double dot(Vec3 a, Vec3 b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

inline bool is_finite(Vec3 at) {
  return std::isfinite(at.x) && std::isfinite(at.y) && std::isfinite(at.z);
}

constexpr Bounds joined(const Bounds& a, const Bounds& b) {
  return {
      {std::min(a.low.x, b.low.x), std::min(a.low.y, b.low.y), std::min(a.low.z, b.low.z)},
      {std::max(a.high.x, b.high.x), std::max(a.high.y, b.high.y), std::max(a.high.z, b.high.z)}};
}

constexpr Bounds widened(const Bounds& box, double by) {
  return {box.low - Vec3{by, by, by}, box.high + Vec3{by, by, by}};
}

class Lattice {
 public:
  Lattice(const std::optional<Bounds>& bounds, const SpatialGrid& grid);

  [[nodiscard]] double cell_size() const { return cell_size_; }

  // No coordinate of the cell falls as that of the point rises. A NaN is in the first cell.
  [[nodiscard]] Int3 cell_of(Vec3 at) const {
    return {along(at.x - corner_.x, first_.x, last_.x), along(at.y - corner_.y, first_.y, last_.y),
            along(at.z - corner_.z, first_.z, last_.z)};
  }
  // The cell that an entity belongs to, given the one that it did.
  [[nodiscard]] Int3 home_of(Vec3 at, Int3 before) const {
    const Bounds reach = widened({at, at}, hysteresis_);
    const Box near = {cell_of(reach.low), cell_of(reach.high) + Int3{1, 1, 1}};
    return near.contains(before) ? before : cell_of(at);
  }

  friend bool operator==(const Lattice&, const Lattice&) = default;

 private:
  [[nodiscard]] std::int32_t along(double offset, std::int32_t first, std::int32_t last) const {
    const double cell = std::floor(offset / cell_size_);
    return cell >= last ? last : cell > first ? static_cast<std::int32_t>(cell) : first;
  }

  Vec3 corner_;
  double cell_size_, hysteresis_;
  Int3 first_, last_;
};

}  // namespace corrie
