// What an engine without a tree would do: breadth-first searches over a dense array, a byte a
// voxel.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "voxel/terrain.hpp"

namespace corrie::bench {

class VoxelSearch {
 public:
  explicit VoxelSearch(const Terrain& terrain);

  // From the floor. Returns the number of voxels that are anchored.
  std::int64_t flood_fill();
  // From two voxels in turn, until they meet or one side runs out. Returns the size of that side,
  // or zero.
  std::int64_t two_sided(Int3 a, Int3 b);
  // Makes ready for another search.
  void forget();

 private:
  enum Mark : std::uint8_t { empty, solid, first, second };

  [[nodiscard]] std::uint32_t index(Int3 at) const;

  Int3 size_;  // with an empty rim, so that no search checks its bounds
  std::array<std::uint32_t, 6> steps_{};
  std::vector<Mark> marks_;
  std::array<std::vector<std::uint32_t>, 2> queues_;
};

}  // namespace corrie::bench
