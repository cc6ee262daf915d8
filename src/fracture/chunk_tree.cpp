#include "fracture/chunk_tree.hpp"

#include <algorithm>
#include <bit>
#include <optional>
#include <utility>

#include "core/disjoint_sets.hpp"
#include "voxel/grid.hpp"

namespace corrie {
namespace {

constexpr int children = 8;
constexpr int octant_side = chunk_side / 2;
constexpr int block_voxels = block_side * block_side * block_side;
constexpr int octant_voxels = children * block_voxels;
constexpr int chunk_voxels = children * octant_voxels;
constexpr BlockBits whole_block = BlockBits::whole();
constexpr auto any_lump = [](int /*lump*/) { return true; };

// A child's number has the bits x, y, z.
constexpr Int3 corner_of(int child, std::int32_t side) {
  return Int3{child >> 2, child >> 1 & 1, child & 1} * side;
}
constexpr int child_at(Int3 at, std::int32_t side) {
  return (at.x / side & 1) << 2 | (at.y / side & 1) << 1 | (at.z / side & 1);
}
// The child across a face, be it a sibling or that of the next branch.
constexpr int child_across(int child, int face) {
  return child ^ 4 >> face / 2;
}
// The faces of its parent on which a child lies.
constexpr unsigned outer_faces(int child) {
  return 1U << (child >> 2) | 4U << (child >> 1 & 1) | 16U << (child & 1);
}

// Makes a branch's lumps from those of its children, numbered in the order of their first parts.
//   contacts(child, face, join) calls join(a, b) for lumps that touch, counted within each child
//   part(child, number) gives a child's lump, and where its owner is to be written
template <class Starts, class Contacts, class Part>
std::vector<Lump> join_children(const Starts& starts, const Contacts& contacts, const Part& part) {
  DisjointSets sets(starts.back());
  for (int child = 0; child < children; ++child) {
    for (int face = 1; face < cube_faces; face += 2) {
      const int next = child_across(child, face);
      if (next < child) continue;
      const int pairs = (starts[child + 1] - starts[child]) * (starts[next + 1] - starts[next]);
      if (pairs == 0) continue;
      contacts(child, face, [&](int a, int b) {
        sets.join(starts[child] + a, starts[next] + b);
        return pairs == 1;
      });
    }
  }
  std::vector<Lump> lumps;
  std::vector<std::uint16_t> owners(starts.back());
  for (int child = 0; child < children; ++child) {
    for (std::uint32_t at = starts[child]; at < starts[child + 1]; ++at) {
      const std::uint32_t first = sets.find(at);
      owners[at] = first == at ? static_cast<std::uint16_t>(lumps.size()) : owners[first];
      if (first == at) lumps.emplace_back();
      const auto [lump, owner] = part(child, at - starts[child]);
      *owner = owners[at];
      Lump& whole = lumps[owners[at]];
      whole.voxels += lump.voxels;
      whole.faces |= lump.faces & outer_faces(child);
      whole.bedrock |= lump.bedrock;
    }
  }
  return lumps;
}

template <class T>
std::size_t heap_of(const std::vector<T>& items) {
  return items.capacity() * sizeof(T);
}

}  // namespace

const BlockBits& ChunkTree::Octant::bits(const BlockLump& lump) const {
  return lump.shape < 0 ? whole_block : shapes[lump.shape];
}

// Calls visit(a, b) for the lumps of a block and of the one across a face that touch, where
// wanted(owner of a), until it returns true.
template <class Wanted, class Visit>
bool ChunkTree::Octant::find_block_contact(int block, int face, const Octant& next,
                                           const Wanted& wanted, const Visit& visit) const {
  for (const BlockLump& a : in(block)) {
    if (!has_face(a.lump.faces, face) || !wanted(a.owner)) continue;
    for (const BlockLump& b : next.in(child_across(block, face))) {
      if (!has_face(b.lump.faces, opposite_face(face))) continue;
      const bool touch = a.shape < 0 || b.shape < 0 || bits(a).touches(next.bits(b), face);
      if (touch && visit(a, b)) return true;
    }
  }
  return false;
}

// The same for whole octants, whose lumps are given by number.
template <class Wanted, class Visit>
bool ChunkTree::Octant::find_contact(int face, const Octant& next, const Wanted& wanted,
                                     const Visit& visit) const {
  const auto owners = [&](const BlockLump& a, const BlockLump& b) {
    return visit(a.owner, b.owner);
  };
  for (int block = 0; block < children; ++block) {
    if (has_face(outer_faces(block), face) &&
        find_block_contact(block, face, next, wanted, owners)) {
      return true;
    }
  }
  return false;
}

void ChunkTree::Octant::add(const BlockBits& bits, const Lump& lump) {
  below.push_back({lump});
  if (lump.voxels == block_voxels) return;
  below.back().shape = static_cast<std::int16_t>(shapes.size());
  shapes.push_back(bits);
}

void ChunkTree::Octant::join() {
  below.shrink_to_fit();
  shapes.shrink_to_fit();
  lumps = join_children(
      starts,
      [&](int block, int face, const auto& join) {
        find_block_contact(
            block, face, *this, any_lump, [&](const BlockLump& a, const BlockLump& b) {
              return join(&a - in(block).data(), &b - in(child_across(block, face)).data());
            });
      },
      [&](int block, std::size_t number) {
        BlockLump& part = below[starts[block] + number];
        return std::pair(part.lump, &part.owner);
      });
}

const Page<ChunkTree::Octant>& ChunkTree::Octant::solid(bool bedrock) {
  const auto make = [](bool of_bedrock) {
    Octant octant;
    for (int block = 0; block < children; ++block) {
      octant.add(whole_block, {block_voxels, all_faces, of_bedrock});
      octant.starts[block + 1] = static_cast<std::uint16_t>(block + 1);
    }
    octant.join();
    return make_page<Octant>(std::move(octant));
  };
  static const std::array both = {make(false), make(true)};
  return both[bedrock ? 1 : 0];
}

Page<ChunkTree::Octant> ChunkTree::Octant::of(const Chunk& chunk, Int3 corner, const Octant* before,
                                              unsigned stale) {
  Octant octant;
  octant.below.reserve(children);
  octant.shapes.reserve(children);
  for (int block = 0; block < children; ++block) {
    if ((stale >> block & 1) != 0) {
      auto [solid, bedrock] = SolidBits::of(chunk.block(corner + corner_of(block, block_side)));
      if (solid == whole_block) {
        octant.add(solid, {block_voxels, all_faces, !bedrock.empty()});
        solid = {};
      }
      while (!solid.empty()) {
        const BlockBits bits = solid.take_joined();
        octant.add(bits, {static_cast<std::uint16_t>(bits.count()), bits.faces(),
                          bits.shares_with(bedrock)});
      }
    } else if (before != nullptr) {
      for (const BlockLump& kept : before->in(block)) octant.add(before->bits(kept), kept.lump);
    }
    octant.starts[block + 1] = static_cast<std::uint16_t>(octant.below.size());
  }
  if (octant.below.empty()) return {};
  const bool bedrock = octant.below.front().lump.bedrock;
  if (std::ranges::count_if(octant.below, [&](const BlockLump& part) {
        return part.shape < 0 && part.lump.bedrock == bedrock;
      }) == children) {
    return solid(bedrock);
  }
  octant.join();
  return make_page<Octant>(std::move(octant));
}

void ChunkTree::join() {
  for (int child = 0; child < children; ++child) {
    const std::size_t count = octants_[child] ? octants_[child]->lumps.size() : 0;
    starts_[child + 1] = static_cast<std::uint16_t>(starts_[child] + count);
  }
  owners_.resize(starts_.back());
  lumps_ = join_children(
      starts_,
      [&](int child, int face, const auto& join) {
        octants_[child]->find_contact(face, *octants_[child_across(child, face)], any_lump, join);
      },
      [&](int child, std::size_t number) {
        return std::pair(octants_[child]->lumps[number], &owners_[starts_[child] + number]);
      });
}

const Page<ChunkTree>& ChunkTree::solid(bool bedrock) {
  const auto make = [](bool of_bedrock) {
    ChunkTree tree;
    tree.octants_.fill(Octant::solid(of_bedrock));
    tree.join();
    return make_page<ChunkTree>(std::move(tree));
  };
  static const std::array both = {make(false), make(true)};
  return both[bedrock ? 1 : 0];
}

ChunkTree::Blocks ChunkTree::blocks_meeting(const Box& box) {
  Blocks blocks = 0;
  for_each_cube(box.clipped(cube_at({}, chunk_side)), block_side, [&](Int3 at, const Box&) {
    blocks |= Blocks{1} << (children * child_at(at, octant_side) + child_at(at, block_side));
  });
  return blocks;
}

Page<ChunkTree> ChunkTree::of(const Chunk& chunk, const Page<ChunkTree>& before, Blocks stale) {
  ChunkTree tree;
  if (before) {
    // All of the old tree is about to be read. Asked for at once, its misses of the cache overlap.
    for (const Page<Octant>& octant : before->octants_) {
      if (!octant) continue;
      __builtin_prefetch(octant->lumps.data());
      __builtin_prefetch(octant->below.data());
      for (const BlockBits& shape : octant->shapes) __builtin_prefetch(&shape);
    }
    tree.octants_ = before->octants_;
  }
  for (int child = 0; child < children; ++child) {
    Page<Octant>& octant = tree.octants_[child];
    if (const unsigned blocks = stale >> children * child & 0xff) {
      octant =
          Octant::of(chunk, corner_of(child, octant_side), octant ? &*octant : nullptr, blocks);
    }
  }
  for (const bool bedrock : {false, true}) {
    if (std::ranges::equal(tree.octants_, solid(bedrock)->octants_, &Page<Octant>::shares_with)) {
      return solid(bedrock);
    }
  }
  tree.join();
  return make_page<ChunkTree>(std::move(tree));
}

void ChunkTree::for_each_touching(int lump, int face, const ChunkTree& next,
                                  FunctionRef<void(int)> visit) const {
  for (int child = 0; child < children; ++child) {
    const int other = child_across(child, face);
    if (!has_face(outer_faces(child), face) || !octants_[child] || !next.octants_[other]) continue;
    const bool all_found = octants_[child]->find_contact(
        face, *next.octants_[other], [&](int part) { return owner(child, part) == lump; },
        [&](int /*ours*/, int theirs) {
          visit(next.owner(other, theirs));
          return next.lumps_.size() == 1;
        });
    if (all_found) return;
  }
}

std::vector<int> ChunkTree::lumps_at(Blocks blocks, FunctionRef<BlockBits(Int3)> wanted) const {
  std::vector<int> found;
  std::vector<bool> known(lumps_.size());
  for (; blocks != 0; blocks &= blocks - 1) {
    const int child = std::countr_zero(blocks) / children;
    const int block = std::countr_zero(blocks) % children;
    if (!octants_[child]) continue;
    std::optional<BlockBits> voxels;
    for (const Octant::BlockLump& part : octants_[child]->in(block)) {
      const int lump = owner(child, part.owner);
      if (known[lump]) continue;
      if (!voxels) voxels = wanted(corner_of(child, octant_side) + corner_of(block, block_side));
      known[lump] = voxels->shares_with(octants_[child]->bits(part));
      if (known[lump]) found.push_back(lump);
    }
  }
  return found;
}

void ChunkTree::add_boxes(int lump, Int3 corner, std::vector<Box>& boxes) const {
  if (lumps_[lump].voxels == chunk_voxels) return boxes.push_back(cube_at(corner, chunk_side));
  for (int child = 0; child < children; ++child) {
    if (!octants_[child]) continue;
    const Octant& octant = *octants_[child];
    const Int3 start = corner + corner_of(child, octant_side);
    if (octant.lumps.front().voxels == octant_voxels) {
      if (owner(child, 0) == lump) boxes.push_back(cube_at(start, octant_side));
      continue;
    }
    for (int block = 0; block < children; ++block) {
      for (const Octant::BlockLump& part : octant.in(block)) {
        if (owner(child, part.owner) != lump) continue;
        octant.bits(part).add_boxes(start + corner_of(block, block_side), boxes);
      }
    }
  }
}

std::size_t ChunkTree::memory() const {
  if (this == &*solid(false) || this == &*solid(true)) return 0;
  std::size_t bytes = sizeof(ChunkTree) + heap_of(owners_) + heap_of(lumps_);
  for (const Page<Octant>& octant : octants_) {
    if (!octant || octant.shares_with(Octant::solid(octant->lumps.front().bedrock))) continue;
    bytes +=
        sizeof(Octant) + heap_of(octant->below) + heap_of(octant->shapes) + heap_of(octant->lumps);
  }
  return bytes;
}

}  // namespace corrie
