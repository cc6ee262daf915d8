// One column of chunks and its water as a single run of bytes, which needs no other page.
#pragma once

#include <optional>
#include <string>

#include "core/archive.hpp"
#include "voxel/terrain_column.hpp"
#include "water/stowing.hpp"

namespace corrie {

struct PackedColumn {
  TerrainColumn terrain;
  std::optional<PackedTile> water;

  [[nodiscard]] Hash hash() const;
  [[nodiscard]] std::string bytes() const;
};

// The water is left as pages, since it can be read only into its place among other tiles.
struct UnpackedColumn {
  TerrainColumn terrain;
  Value water;  // null if it has none
  MemoryArchive pages;

  static UnpackedColumn from(std::string_view bytes, const Terrain& terrain);
};

}  // namespace corrie
