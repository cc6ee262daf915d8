// All that a terrain holds in one 32x32 column of chunks.
#pragma once

#include <array>

#include "voxel/grid.hpp"

namespace corrie {

class Loader;
class Reader;
class Saver;
class Terrain;
class Value;

struct TerrainColumn {
  Page<Stack> matter;                     // empty where it is blank
  std::array<Page<Stack>, 6> properties;  // likewise

  [[nodiscard]] Hash hash() const {
    Hasher hasher;
    for (const Page<Stack>& own : properties) hasher.add(own.hash());
    return hasher.add(matter.hash()).result();
  }

  // To and from a table of links.
  [[nodiscard]] Value save(Saver& saver) const;
  static TerrainColumn load(const Reader& links, Loader& loader, const Terrain& terrain);
};

}  // namespace corrie
