#include "fracture/forest.hpp"

#include <algorithm>

namespace corrie {

const ChunkTree* Forest::at(const Terrain& terrain, Int3 chunk) {
  if (!terrain.bounds().contains(chunk * chunk_side)) return nullptr;
  const Entry* const entry = find(chunk);
  if (entry == nullptr || entry->stale != 0) return renew(terrain, chunk);
  return entry->tree ? &*entry->tree : nullptr;
}

bool Forest::stands(const Terrain& terrain, Int3 chunk) {
  if (const Entry* const entry = find(chunk); entry != nullptr && entry->stands) return true;
  const ChunkTree* const tree = at(terrain, chunk);
  if (tree == nullptr || tree->lumps().size() != 1) return false;
  if (is_anchor(tree->lumps().front(), chunk)) return true;

  const Int3 below = chunk - Int3{0, 1, 0};
  bool rests = false;
  if (const ChunkTree* const under = at(terrain, below)) {
    tree->for_each_touching(0, bottom_face, *under, [&](int /*lump*/) { rests = true; });
  }
  if (!rests || !stands(terrain, below)) return false;
  stacks_.write().at({chunk.x, chunk.z}).write()[chunk.y].stands = true;
  return true;
}

const Forest::Entry* Forest::find(Int3 chunk) const {
  if (!stacks_) return nullptr;
  const auto stack = stacks_->find({chunk.x, chunk.z});
  return stack != stacks_->end() ? &(*stack->second)[chunk.y] : nullptr;
}

const ChunkTree* Forest::renew(const Terrain& terrain, Int3 chunk) {
  if (!stacks_) stacks_ = make_page<Stacks>();
  if (terrain.residency() && stacks_->size() >= sweep_at_) forget_absent(terrain);
  const StackKey key = {chunk.x, chunk.z};
  Page<Entries>& stack = stacks_.write()[key];
  if (!stack) stack = make_page<Entries>((terrain.size().y - 1) / chunk_side + 1);
  Entry& entry = stack.write()[chunk.y];
  const Chunk* matter = chunk_at(terrain.matter().stack(key), chunk.y * chunk_side);
  entry = {matter != nullptr ? ChunkTree::of(*matter, entry.tree, entry.stale) : Page<ChunkTree>(),
           0};
  return entry.tree ? &*entry.tree : nullptr;
}

void Forest::forget_absent(const Terrain& terrain) {
  std::erase_if(stacks_.write(),
                [&](const auto& stack) { return !terrain.resident(stack.first.x, stack.first.z); });
  sweep_at_ = 2 * stacks_->size() + 16;
}

void Forest::changed(const Box& voxels) {
  if (!stacks_) return;
  const auto mark = [&](StackKey key, Page<Entries>& stack) {
    const Box within = key.clip(voxels);
    if (within.empty()) return;
    for (std::size_t level = within.low.y / chunk_side; level < stack->size(); ++level) {
      if ((*stack)[level].stands) stack.write()[level].stands = false;
    }
    for_each_cube(within, chunk_side, [&](Int3 corner, const Box& part) {
      const auto level = static_cast<std::size_t>(corner.y / chunk_side);
      if (level >= stack->size() || (*stack)[level].stale == ChunkTree::all_blocks) return;
      stack.write()[level].stale |= ChunkTree::blocks_meeting(moved(part, Int3{} - corner));
    });
  };
  Stacks& stacks = stacks_.write();
  const Int3 size = voxels.size();
  if (std::int64_t{size.x / chunk_side} * (size.z / chunk_side) > std::ssize(stacks)) {
    for (auto& [key, stack] : stacks) mark(key, stack);
    return;
  }
  for (const StackKey key : stacks_under(voxels)) {
    if (const auto stack = stacks.find(key); stack != stacks.end()) mark(key, stack->second);
  }
}

std::size_t Forest::memory() const {
  if (!stacks_) return 0;
  std::size_t bytes = stacks_->bucket_count() * sizeof(void*);
  for (const auto& stack : *stacks_) {
    bytes += sizeof(void*) + sizeof stack + sizeof(Entries) + stack.second->size() * sizeof(Entry);
    for (const Entry& entry : *stack.second) bytes += entry.tree ? entry.tree->memory() : 0;
  }
  return bytes;
}

}  // namespace corrie
