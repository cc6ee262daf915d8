// Reads the voxels of a grid one at a time, quickly while they lie near each other. It goes stale
// when the grid is written, and belongs to one thread.
#pragma once

#include "voxel/grid.hpp"

namespace corrie {

class GridCursor {
 public:
  explicit GridCursor(const Grid& grid) : grid_(&grid) {}

  // No coordinate is negative.
  Word operator[](Int3 at) { return block(at)[word_index(at)]; }

  const Block& block(Int3 at) {
    const Int3 key = {at.x / block_side, at.y / block_side, at.z / block_side};
    Recent& recent = recent_[(key.x & 1) | (key.y & 1) << 1 | (key.z & 1) << 2];
    if (recent.key == key) return recent.block;
    if (const StackKey wanted = StackKey::of(at); wanted != stack_key_) {
      stack_key_ = wanted;
      stack_ = grid_->stack(wanted);
    }
    recent = {key, block_at(chunk_at(stack_, at.y), at)};
    return recent.block;
  }

 private:
  struct Recent {
    Int3 key = {-1, -1, -1};
    Block block;
  };

  const Grid* grid_;
  StackKey stack_key_ = {-1, -1};
  const Stack* stack_ = nullptr;
  std::array<Recent, 8> recent_;  // blocks that touch never share a place
};

}  // namespace corrie
