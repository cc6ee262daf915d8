// The connectivity trees of a terrain's chunks. It is a cache: a tree is made when a search first
// comes to its chunk, and after a change only the path down to the changed blocks is made again.
// A copy shares everything.
#pragma once

#include <cstddef>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "core/page.hpp"
#include "fracture/chunk_tree.hpp"
#include "voxel/terrain.hpp"

namespace corrie {

inline bool is_anchor(const Lump& lump, Int3 chunk) {
  return lump.bedrock || (chunk.y == 0 && has_face(lump.faces, bottom_face));
}

class Forest {
 public:
  // The tree of a chunk, which is counted in chunks and is resident. Null where there is no solid.
  // Good until that chunk next changes.
  const ChunkTree* at(const Terrain& terrain, Int3 chunk);
  // Whether the chunk is all one lump, as is each under it, down to an anchor. That is remembered,
  // so an edit does not cost the depth of the ground under it.
  bool stands(const Terrain& terrain, Int3 chunk);
  void changed(const Box& voxels);

  [[nodiscard]] std::size_t memory() const;

 private:
  struct Entry {
    Page<ChunkTree> tree;
    ChunkTree::Blocks stale = ChunkTree::all_blocks;
    bool stands = false;  // it has been found to
  };
  using Entries = std::vector<Entry>;  // of a stack, from the floor up
  struct KeyHash {
    std::size_t operator()(StackKey key) const noexcept {
      return static_cast<std::size_t>(key.x) << 16 ^ static_cast<std::size_t>(key.z);
    }
  };
  using Stacks = std::unordered_map<StackKey, Page<Entries>, KeyHash>;

  [[nodiscard]] const Entry* find(Int3 chunk) const;
  const ChunkTree* renew(const Terrain& terrain, Int3 chunk);
  void forget_absent(const Terrain& terrain);

  Page<Stacks> stacks_;
  std::size_t sweep_at_ = 0;  // the number of stacks at which absent ones are next dropped
};

}  // namespace corrie
