// The only file of the simulation that includes OpenVDB, whose headers are slow to compile.
#include "voxel/chunk.hpp"

#include <openvdb/tree/InternalNode.h>
#include <openvdb/tree/LeafNode.h>

#include <algorithm>
#include <span>

namespace corrie {
namespace {

using Leaf = openvdb::tree::LeafNode<Word, 3>;
using Branch = openvdb::tree::InternalNode<Leaf, 2>;
static_assert(Leaf::DIM == block_side && Branch::DIM == chunk_side);

openvdb::Coord local(Int3 at) {
  return openvdb::Coord(at.x, at.y, at.z) & (chunk_side - 1);
}

std::span<const Word> words_of(const Block& block) {
  return block.uniform() ? std::span(&block.tile, 1) : std::span(block.words, Leaf::SIZE);
}

constexpr auto block_corners = [] {
  std::array<Int3, Branch::NUM_VALUES> corners;
  for (int n = 0; Int3 & corner : corners) {
    corner = {n / (blocks_a_side * blocks_a_side) * block_side,
              n / blocks_a_side % blocks_a_side * block_side, n % blocks_a_side * block_side};
    ++n;
  }
  return corners;
}();

}  // namespace

// Active states are not used: zero is what marks a word as absent.
struct Chunk::Node {
  Branch branch{openvdb::Coord(), 0};

  void set_leaf(Int3 at, const Word* words) {
    std::copy_n(words, Leaf::SIZE, branch.touchLeaf(local(at))->buffer().data());
  }
};

Chunk::Chunk() : node_(std::make_unique<Node>()) {}

// OpenVDB's own copy would start threads that the world was not given.
Chunk::Chunk(const Chunk& other) : Chunk() {
  for (const Int3 corner : block_corners) {
    const Block theirs = other.block(corner);
    if (theirs.uniform()) {
      set_block(corner, theirs.tile);
    } else {
      node_->set_leaf(corner, theirs.words);
    }
  }
}

Chunk::Chunk(Chunk&& other) noexcept = default;
Chunk::~Chunk() = default;

Block Chunk::block(Int3 at) const {
  const Branch& branch = node_->branch;
  if (branch.isChildMaskOff(Branch::coordToOffset(local(at)))) {
    return {nullptr, branch.getValue(local(at))};
  }
  return {branch.probeConstLeaf(local(at))->buffer().data()};
}

void Chunk::set_block(Int3 at, Word tile) {
  node_->branch.addTile(Branch::coordToOffset(local(at)), tile, false);
}

void Chunk::set_block(Int3 at, const BlockWords& words) {
  if (std::equal(words.begin() + 1, words.end(), words.begin())) {
    set_block(at, words[0]);
  } else {
    node_->set_leaf(at, words.data());
  }
}

bool Chunk::blank() const {
  return node_->branch.getChildMask().isOff() &&
         std::ranges::all_of(block_corners, [&](Int3 corner) { return block(corner).blank(); });
}

std::size_t Chunk::memory() const {
  return sizeof(Node) + node_->branch.leafCount() * (sizeof(Leaf) + sizeof(BlockWords));
}

void Chunk::hash_into(Hasher& hasher) const {
  for (const Int3 corner : block_corners) hasher.add_all(words_of(block(corner)));
}

bool operator==(const Chunk& a, const Chunk& b) {
  return std::ranges::all_of(block_corners, [&](Int3 corner) {
    return std::ranges::equal(words_of(a.block(corner)), words_of(b.block(corner)));
  });
}

}  // namespace corrie
