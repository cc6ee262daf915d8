// The little geometry that a game needs: lengths, rotations, and between metres and voxels.
// Each gives the same bits on every processor, unless the compiler contracts floating point.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "corrie/geometry.hpp"
#include "corrie/schema.hpp"

namespace corrie {

inline double length(Vec3 v) {
  return std::sqrt(v.x * v.x + v.y * v.y + v.z * v.z);
}

constexpr Vec3 cross(Vec3 a, Vec3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// From a body's own frame to the world's: `rotation * Vec3{1, 0, 0}` is the way that it faces.
constexpr Vec3 operator*(const Rotation& turn, Vec3 v) {
  const Vec3 u = {turn.x, turn.y, turn.z};
  return v + cross(u, cross(u, v) + v * turn.w) * 2;
}

constexpr Rotation inverse(const Rotation& turn) {
  return {-turn.x, -turn.y, -turn.z, turn.w};
}

// The voxel that holds a point. Both of these take the voxel size, and points, in metres.
inline Int3 voxel_at(Vec3 point, double voxel_size) {
  const auto whole = [&](double metres) {
    return static_cast<std::int32_t>(std::clamp(std::floor(metres / voxel_size), -1e9, 1e9));
  };
  return {whole(point.x), whole(point.y), whole(point.z)};
}

constexpr Vec3 middle_of(Int3 voxel, double voxel_size) {
  return Vec3{voxel.x + 0.5, voxel.y + 0.5, voxel.z + 0.5} * voxel_size;
}

}  // namespace corrie
