// Some of the voxels of an 8x8x8 block, as 512 bits: the leaves of the connectivity tree.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "voxel/boxes.hpp"
#include "voxel/chunk.hpp"

namespace corrie {

// The faces of a cube are numbered -x, +x, -y, +y, -z, +z, and a set of them is a bit for each.
inline constexpr int cube_faces = 6;
inline constexpr int bottom_face = 2;
inline constexpr std::uint8_t all_faces = 0b111111;
inline constexpr std::array<Int3, cube_faces> across_face = {
    {{-1, 0, 0}, {1, 0, 0}, {0, -1, 0}, {0, 1, 0}, {0, 0, -1}, {0, 0, 1}}};

constexpr int opposite_face(int face) {
  return face ^ 1;
}
constexpr bool has_face(unsigned faces, int face) {
  return (faces >> face & 1) != 0;
}

struct BlockBits {
  // One bit of each row of a plane: those at z = 0.
  static constexpr std::uint64_t first_of_rows = 0x0101010101010101;

  std::array<std::uint64_t, block_side> planes{};  // by x; voxel (y, z) is bit 8 y + z

  static constexpr BlockBits whole() {
    BlockBits bits;
    bits.planes.fill(~std::uint64_t{0});
    return bits;
  }

  [[nodiscard]] bool empty() const { return *this == BlockBits{}; }
  [[nodiscard]] int count() const;
  [[nodiscard]] std::uint8_t faces() const;
  [[nodiscard]] bool shares_with(const BlockBits& other) const;
  // Whether one of these voxels has a face in common with one of the block across that face.
  [[nodiscard]] bool touches(const BlockBits& next, int face) const;

  // Removes the first voxel with all that is joined to it, and returns those.
  BlockBits take_joined();
  // Covers the voxels with a few disjoint boxes.
  void add_boxes(Int3 corner, std::vector<Box>& boxes) const;

  friend bool operator==(const BlockBits&, const BlockBits&) = default;
};

struct SolidBits {
  BlockBits solid, bedrock;

  static SolidBits of(const Block& matter);
};

// The voxels of the block at `corner` that lie in both the region and the box, or have a face in
// common with one that does.
BlockBits reached_by(const Region& region, const Box& box, Int3 corner);

inline bool BlockBits::touches(const BlockBits& next, int face) const {
  const auto& low = (face & 1) != 0 ? planes : next.planes;
  const auto& high = (face & 1) != 0 ? next.planes : planes;
  if (face / 2 == 0) return (low.back() & high.front()) != 0;
  const int shift = face / 2 == 1 ? 56 : 7;
  std::uint64_t common = 0;
  for (int x = 0; x < block_side; ++x) common |= low[x] >> shift & high[x];
  return (face / 2 == 1 ? common : common & first_of_rows) != 0;
}

}  // namespace corrie
