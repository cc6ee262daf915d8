// The part of a realm that is drawn, and the lie of its land.
#pragma once

#include "render/viewing.hpp"

namespace corrie::view {

class Relief {
 public:
  struct Chunk {
    std::vector<float> tops;  // voxels, row by row; 0 where there is nothing
    std::vector<MaterialId> materials;
    float low = 0, high = 0;  // of the tops that there are, or what is clear above them
    bool has_shade = false, has_lamp = false;
  };

  void update(const Viewing& viewing);

  // Whole chunks of columns, but for the realm's sides. Empty if there is no solid or water.
  [[nodiscard]] const Box& window() const { return window_; }
  [[nodiscard]] const std::vector<StackKey>& keys() const { return keys_; }  // that may have a mesh
  [[nodiscard]] const ChunkCache<Chunk>& chunks() const { return chunks_; }
  [[nodiscard]] TerrainStyle style() const { return style_; }
  // Changes with the solid in or beside that chunk, or with the materials.
  [[nodiscard]] Hash hash(StackKey key) const { return hashes_.at(key); }
  [[nodiscard]] Hash hash() const { return hash_; }

 private:
  Box window_;
  std::vector<StackKey> keys_;
  std::map<StackKey, Hash> hashes_;
  ChunkCache<Chunk> chunks_;
  TerrainStyle style_ = TerrainStyle::blocks;
  Hash hash_ = 0;
};

}  // namespace corrie::view
