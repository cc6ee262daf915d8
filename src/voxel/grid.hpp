// A sparse 3D array of words, zero wherever nothing is stored. It is a map of stacks, each a 32x32
// column of chunks. The map, the stacks and the chunks are all pages: a copy costs one counter, and
// an edit that does the same to many equal stacks or chunks makes one result, which they share.
#pragma once

#include <bitset>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "core/function_ref.hpp"
#include "core/page.hpp"
#include "corrie/geometry.hpp"
#include "voxel/chunk.hpp"
#include "voxel/runs.hpp"

namespace corrie {

// Which stack, counted in chunks.
struct StackKey {
  std::int32_t x = 0, z = 0;

  static constexpr StackKey of(Int3 at) { return {at.x / chunk_side, at.z / chunk_side}; }
  [[nodiscard]] constexpr Int3 corner() const { return {x * chunk_side, 0, z * chunk_side}; }
  // The part of a box that lies in this stack.
  [[nodiscard]] constexpr Box clip(const Box& box) const {
    const Int3 low = corner();
    return box.clipped({low, low + Int3{chunk_side, box.high.y, chunk_side}});
  }
  friend constexpr auto operator<=>(StackKey, StackKey) = default;
};

// Every stack under a box, stored or not, in order.
std::vector<StackKey> stacks_under(const Box& box);

struct Stack {
  std::vector<Page<Chunk>> chunks;  // from the floor up; blank ones are empty, and never last

  // Null where it is blank.
  [[nodiscard]] const Chunk* chunk(std::int32_t y) const {
    const auto level = static_cast<std::size_t>(y / chunk_side);
    return level < chunks.size() && chunks[level] ? &*chunks[level] : nullptr;
  }
  [[nodiscard]] std::int32_t height() const {
    return static_cast<std::int32_t>(chunks.size()) * chunk_side;
  }
  void trim() {
    while (!chunks.empty() && !chunks.back()) chunks.pop_back();
  }
  void hash_into(Hasher& hasher) const;
};

// Both take null for what is blank.
inline const Chunk* chunk_at(const Stack* stack, std::int32_t y) {
  return stack != nullptr ? stack->chunk(y) : nullptr;
}
inline Block block_at(const Chunk* chunk, Int3 at) {
  return chunk != nullptr ? chunk->block(at) : Block{};
}

// Some of the columns of each stack.
struct ColumnSet {
  using Mask = std::bitset<std::size_t{chunk_side} * chunk_side>;

  std::map<StackKey, Mask> masks;  // none is empty

  static constexpr std::size_t bit(std::int32_t x, std::int32_t z) {
    return static_cast<std::size_t>(z % chunk_side) * chunk_side + x % chunk_side;
  }
  [[nodiscard]] const Mask* find(StackKey key) const;
  void hash_into(Hasher& hasher) const;
};

// How much of a box, which lies within a region's bounds, is in that region. Near the surface of a
// ball it may say `part` for `none`.
enum class Overlap { none, part, whole };
Overlap overlap(const Region& region, const Box& box);

// Calls visit(corner, part) for each aligned cube of that side that meets the box, in x, y, z
// order.
template <class Visit>
void for_each_cube(const Box& box, std::int32_t side, const Visit& visit) {
  if (box.empty()) return;
  for (std::int32_t x = box.low.x / side * side; x < box.high.x; x += side) {
    for (std::int32_t y = box.low.y / side * side; y < box.high.y; y += side) {
      for (std::int32_t z = box.low.z / side * side; z < box.high.z; z += side) {
        visit(Int3{x, y, z}, box.clipped({{x, y, z}, {x + side, y + side, z + side}}));
      }
    }
  }
}

// What an edit changed.
struct Edit {
  Box bounds;                // the least box round the voxels that changed; empty if none did
  std::int64_t changed = 0;  // voxels, among them:
  std::int64_t added = 0;    // those that were empty
  std::int64_t removed = 0;  // those that now are

  void include(const Edit& other, Int3 shift = {});
};

struct Residency;

class Grid {
 public:
  // The new word of a voxel, from its old one and the word of the same voxel in another grid.
  using Rule = FunctionRef<Word(Word old, Word beside)>;

  struct Rewrite {
    Region region;
    Box within;  // no coordinate is negative
    const ColumnSet* except = nullptr;
    const Grid* beside = nullptr;
    const Residency* only = nullptr;  // null for every stack
  };

  [[nodiscard]] Word get(Int3 at) const;
  [[nodiscard]] const Stack* stack(StackKey key) const;
  [[nodiscard]] const std::map<StackKey, Page<Stack>>& stacks() const;
  // Those of the stacks under a box that are stored, in order.
  [[nodiscard]] std::vector<StackKey> stacks_in(const Box& box) const;

  // Costs the surface of the region and the detail within it, rather than its volume.
  Edit rewrite(const Rewrite& where, Rule rule);
  // Gives each run the word of its stuff.
  Edit write(std::vector<VoxelRun> runs, std::span<const Word> words);
  void put(StackKey key, Page<Stack> stack);
  // Shares the chunks, and the stacks, that are equal.
  void prune();

  [[nodiscard]] std::size_t memory() const;
  [[nodiscard]] Hash hash() const { return stacks_.hash(); }

 private:
  struct Stacks {
    std::map<StackKey, Page<Stack>> map;  // none is blank

    void hash_into(Hasher& hasher) const;
  };

  [[nodiscard]] Page<Stack> take(StackKey key);

  Page<Stacks> stacks_;  // empty while the grid is blank
};

}  // namespace corrie
