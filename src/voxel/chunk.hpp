// A cube of 32x32x32 words: one OpenVDB node, whose 64 blocks of 8x8x8 are each a leaf or, when all
// their words are equal, a single tile. It is always pruned, so equal chunks are stored alike.
// A chunk does not know where it lies, and so can be shared between places as well as worlds.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>

#include "core/hash.hpp"
#include "corrie/geometry.hpp"
#include "voxel/gaps.hpp"

namespace corrie {

using Word = std::uint32_t;

inline constexpr int block_side = 8;
inline constexpr int blocks_a_side = chunk_side / block_side;

using BlockWords = std::array<Word, std::size_t{block_side} * block_side * block_side>;

// Where a voxel lies among the words of its block.
constexpr int word_index(Int3 at) {
  constexpr int low_bits = block_side - 1;
  return ((at.x & low_bits) * block_side + (at.y & low_bits)) * block_side + (at.z & low_bits);
}

// A look at one block, good until its chunk is next written.
struct Block {
  const Word* words = nullptr;  // none if it is uniform
  Word tile = 0;

  [[nodiscard]] bool uniform() const { return words == nullptr; }
  [[nodiscard]] bool blank() const { return uniform() && tile == 0; }
  Word operator[](int index) const { return uniform() ? tile : words[index]; }
  void copy_to(BlockWords& out) const {
    if (uniform()) {
      out.fill(tile);
    } else {
      std::copy_n(words, out.size(), out.begin());
    }
  }
};

class Chunk {
 public:
  Chunk();  // of zeros
  Chunk(const Chunk& other);
  Chunk(Chunk&& other) noexcept;
  Chunk& operator=(const Chunk&) = delete;
  Chunk& operator=(Chunk&&) = delete;
  ~Chunk();

  // Each takes any voxel of the block, and ignores which chunk that voxel is in.
  [[nodiscard]] Block block(Int3 at) const;
  void set_block(Int3 at, Word tile);
  void set_block(Int3 at, const BlockWords& words);

  [[nodiscard]] bool blank() const;
  [[nodiscard]] std::size_t memory() const;
  void hash_into(Hasher& hasher) const;

  friend bool operator==(const Chunk& a, const Chunk& b);

 private:
  struct Node;

  std::unique_ptr<Node> node_;
};

}  // namespace corrie
