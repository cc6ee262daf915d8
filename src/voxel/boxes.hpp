// Arithmetic on boxes of voxels.
#pragma once

#include <algorithm>
#include <cstdint>

#include "corrie/geometry.hpp"

namespace corrie {

constexpr Int3 operator*(Int3 at, std::int32_t scale) {
  return {at.x * scale, at.y * scale, at.z * scale};
}

constexpr Box cube_at(Int3 corner, std::int32_t side = 1) {
  return {corner, corner + Int3{side, side, side}};
}

constexpr Box moved(const Box& box, Int3 by) {
  return {box.low + by, box.high + by};
}

constexpr Box grown(const Box& box, std::int32_t by) {
  return {box.low - Int3{by, by, by}, box.high + Int3{by, by, by}};
}

// The least box round both. An empty one counts for nothing.
constexpr Box around(const Box& a, const Box& b) {
  if (a.empty() || b.empty()) return a.empty() ? b : a;
  return {
      {std::min(a.low.x, b.low.x), std::min(a.low.y, b.low.y), std::min(a.low.z, b.low.z)},
      {std::max(a.high.x, b.high.x), std::max(a.high.y, b.high.y), std::max(a.high.z, b.high.z)}};
}

constexpr std::int64_t volume_of(const Box& box) {
  const Int3 size = box.size();
  return box.empty() ? 0 : std::int64_t{size.x} * size.y * size.z;
}

}  // namespace corrie
