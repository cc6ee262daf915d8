// Between positions and voxels.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>

#include "corrie/schema.hpp"
#include "voxel/terrain.hpp"

namespace corrie {

inline constexpr Int3 upward = {0, 1, 0};

// Nothing if the position is out of the bounds.
inline std::optional<Int3> voxel_within(const Terrain& terrain, Vec3 position) {
  const double side = terrain.voxel_size();
  const Vec3 at = {position.x / side, position.y / side, position.z / side};
  const Int3 size = terrain.size();
  if (at.x >= 0 && at.x < size.x && at.y >= 0 && at.y < size.y && at.z >= 0 && at.z < size.z) {
    return Int3{static_cast<int>(at.x), static_cast<int>(at.y), static_cast<int>(at.z)};
  }
  return std::nullopt;
}

inline bool is_resident(const Terrain& terrain, Int3 at) {
  return !terrain.residency() || terrain.residency()->contains(StackKey::of(at));
}

// Nothing if the position is off the grid, as it is in a column of chunks that is not resident.
// Life leaves alone whatever is there.
inline std::optional<Int3> voxel_under(const Terrain& terrain, Vec3 position) {
  const std::optional<Int3> at = voxel_within(terrain, position);
  return at && is_resident(terrain, *at) ? at : std::nullopt;
}

inline Position middle_of(const Terrain& terrain, Int3 at) {
  return {Vec3{at.x + 0.5, at.y + 0.5, at.z + 0.5} * terrain.voxel_size()};
}

constexpr Box box_of(Int3 at) {
  return {at, at + Int3{1, 1, 1}};
}
constexpr Box box_round(Int3 at, int reach) {
  return {at - Int3{reach, reach, reach}, at + Int3{reach + 1, reach + 1, reach + 1}};
}

// No two voxels of a realm have the same.
constexpr std::uint64_t key_of(Int3 at) {
  return static_cast<std::uint64_t>(at.x) << 40 | static_cast<std::uint64_t>(at.z) << 16 |
         static_cast<std::uint64_t>(at.y);
}

constexpr std::int64_t length_squared(Int3 step) {
  return std::int64_t{step.x} * step.x + std::int64_t{step.y} * step.y +
         std::int64_t{step.z} * step.z;
}
inline double length_of(Int3 step) {
  return std::sqrt(static_cast<double>(length_squared(step)));
}
constexpr bool is_adjacent(Int3 step) {
  return length_squared(step) <= 3;
}

// The point of the compass with the same signs in x and z.
constexpr Int3 heading_along(Int3 step) {
  return {std::clamp(step.x, -1, 1), 0, std::clamp(step.z, -1, 1)};
}

}  // namespace corrie
