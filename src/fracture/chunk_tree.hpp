// An octree of what is joined to what within one chunk: the chunk, its eight octants, and their
// blocks. Each branch lists its lumps, the masses that are connected without leaving it, so two
// arms that meet only outside it stay apart. Each lump belongs to one lump of the branch above.
//
// A tree is a pure function of its chunk, down to the numbers of the lumps. It never changes: an
// edit makes a new root, which shares the octants that the edit left alone.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/function_ref.hpp"
#include "core/page.hpp"
#include "fracture/block_bits.hpp"

namespace corrie {

struct Lump {
  std::uint16_t voxels = 0;
  std::uint8_t faces = 0;  // those of its branch that it reaches
  bool bedrock = false;    // whether it holds any
};

class ChunkTree {
 public:
  // Some of a chunk's blocks: a byte for each octant.
  using Blocks = std::uint64_t;
  static constexpr Blocks all_blocks = ~Blocks{0};
  // The box is measured from the chunk's corner, and may reach past it.
  static Blocks blocks_meeting(const Box& box);

  // Reads the `stale` blocks of the chunk, and takes the others from `before`.
  static Page<ChunkTree> of(const Chunk& chunk, const Page<ChunkTree>& before, Blocks stale);

  [[nodiscard]] std::span<const Lump> lumps() const { return lumps_; }
  // Visits, perhaps more than once, each lump of the tree across a face that this lump touches.
  void for_each_touching(int lump, int face, const ChunkTree& next,
                         FunctionRef<void(int)> visit) const;
  // The lumps that have one of the voxels that `wanted` gives for a block's corner.
  [[nodiscard]] std::vector<int> lumps_at(Blocks blocks, FunctionRef<BlockBits(Int3)> wanted) const;
  // Covers a lump with disjoint boxes.
  void add_boxes(int lump, Int3 corner, std::vector<Box>& boxes) const;

  // Nothing for the trees of solid chunks, which are all one.
  [[nodiscard]] std::size_t memory() const;

 private:
  // Where each child's lumps begin, in a list of those of all eight.
  using Starts = std::array<std::uint16_t, 9>;

  struct Octant {
    struct BlockLump {
      Lump lump;
      std::uint16_t owner = 0;
      std::int16_t shape = -1;  // none if it is the whole block
    };

    static Page<Octant> of(const Chunk& chunk, Int3 corner, const Octant* before, unsigned stale);
    static const Page<Octant>& solid(bool bedrock);
    void add(const BlockBits& bits, const Lump& lump);
    void join();

    [[nodiscard]] std::span<const BlockLump> in(int block) const {
      return std::span(below).subspan(starts[block], starts[block + 1] - starts[block]);
    }
    [[nodiscard]] const BlockBits& bits(const BlockLump& lump) const;
    template <class Wanted, class Visit>
    bool find_block_contact(int block, int face, const Octant& next, const Wanted& wanted,
                            const Visit& visit) const;
    template <class Wanted, class Visit>
    bool find_contact(int face, const Octant& next, const Wanted& wanted, const Visit& visit) const;

    Starts starts{};
    std::vector<BlockLump> below;
    std::vector<BlockBits> shapes;
    std::vector<Lump> lumps;
  };

  static const Page<ChunkTree>& solid(bool bedrock);
  void join();
  [[nodiscard]] int owner(int octant, int lump) const { return owners_[starts_[octant] + lump]; }

  std::array<Page<Octant>, 8> octants_;  // empty where there is no solid
  Starts starts_{};
  std::vector<std::uint16_t> owners_;
  std::vector<Lump> lumps_;
};

}  // namespace corrie
