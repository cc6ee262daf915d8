// Land without end, each column of which can be made alone. A save leaves out what it has not
// changed, so no result of this may ever change.
#pragma once

#include <cstdint>

#include "corrie/materials.hpp"
#include "voxel/terrain_column.hpp"

namespace corrie {

class Hills {
 public:
  static constexpr std::int32_t least_height = 16;  // of the realm

  struct Surface {
    Units top;
    MaterialId cover;
  };
  struct Made {
    TerrainColumn column;
    std::int64_t solid_voxels = 0;
  };

  Hills(std::uint64_t seed, Int3 size) : seed_(seed), size_(size) {}

  [[nodiscard]] Surface surface(std::int32_t x, std::int32_t z) const;
  [[nodiscard]] Made make(StackKey key) const;

 private:
  std::uint64_t seed_;
  Int3 size_;
};

}  // namespace corrie
