#include "voxel/grid.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <utility>

namespace corrie {
namespace {

// The first page seen with each value.
template <class T>
class Originals {
 public:
  template <class Equal>
  const Page<T>& of(const Page<T>& page, const Equal& equal) {
    const Page<T>& first = by_hash_.try_emplace(page.hash(), page).first->second;
    return first.shares_with(page) || equal(*first, *page) ? first : page;
  }

 private:
  std::unordered_map<Hash, Page<T>> by_hash_;
};

bool share_chunks(const Stack& a, const Stack& b) {
  return std::ranges::equal(a.chunks, b.chunks, &Page<Chunk>::shares_with);
}

}  // namespace

std::vector<StackKey> stacks_under(const Box& box) {
  std::vector<StackKey> keys;
  if (box.empty()) return keys;
  for_each_cube({{box.low.x, 0, box.low.z}, {box.high.x, 1, box.high.z}}, chunk_side,
                [&](Int3 corner, const Box& /*part*/) { keys.push_back(StackKey::of(corner)); });
  return keys;
}

void Stack::hash_into(Hasher& hasher) const {
  for (const Page<Chunk>& page : chunks) hasher.add(page.hash());
}

const ColumnSet::Mask* ColumnSet::find(StackKey key) const {
  const auto found = masks.find(key);
  return found != masks.end() ? &found->second : nullptr;
}

void ColumnSet::hash_into(Hasher& hasher) const {
  for (const auto& [key, mask] : masks) hasher.add(key).add_all(mask.to_string());
}

void Grid::Stacks::hash_into(Hasher& hasher) const {
  for (const auto& [key, page] : map) hasher.add(key, page.hash());
}

Word Grid::get(Int3 at) const {
  return block_at(chunk_at(stack(StackKey::of(at)), at.y), at)[word_index(at)];
}

const Stack* Grid::stack(StackKey key) const {
  if (!stacks_) return nullptr;
  const auto found = stacks_->map.find(key);
  return found != stacks_->map.end() ? &*found->second : nullptr;
}

const std::map<StackKey, Page<Stack>>& Grid::stacks() const {
  static const Stacks none;
  return stacks_ ? stacks_->map : none.map;
}

std::vector<StackKey> Grid::stacks_in(const Box& box) const {
  std::vector<StackKey> keys;
  if (!stacks_ || box.empty()) return keys;
  const StackKey first = StackKey::of(box.low);
  const StackKey last = StackKey::of(box.high - Int3{1, 1, 1});
  const auto& map = stacks_->map;
  for (auto at = map.lower_bound(first); at != map.end() && at->first <= last;) {
    const StackKey key = at->first;
    if (key.z < first.z || key.z > last.z) {
      at = map.lower_bound({key.z < first.z ? key.x : key.x + 1, first.z});
    } else {
      keys.push_back(key);
      ++at;
    }
  }
  return keys;
}

Page<Stack> Grid::take(StackKey key) {
  return stack(key) != nullptr ? std::move(stacks_.write().map[key]) : Page<Stack>();
}

void Grid::put(StackKey key, Page<Stack> stack) {
  if (stack && !stack->chunks.empty()) {
    if (!stacks_) stacks_ = make_page<Stacks>();
    stacks_.write().map[key] = std::move(stack);
  } else if (stacks_ && stacks_->map.contains(key)) {
    stacks_.write().map.erase(key);
    if (stacks_->map.empty()) stacks_ = {};
  }
}

void Grid::prune() {
  if (!stacks_) return;
  Originals<Chunk> chunks;
  Originals<Stack> stacks;
  for (auto& [key, page] : stacks_.write().map) {
    Stack shared = *page;
    for (Page<Chunk>& chunk : shared.chunks) {
      if (chunk) chunk = chunks.of(chunk, std::equal_to());
    }
    if (!share_chunks(shared, *page)) page = make_page<Stack>(std::move(shared));
    page = stacks.of(page, share_chunks);
  }
}

std::size_t Grid::memory() const {
  if (!stacks_) return 0;
  constexpr std::size_t map_entry = 4 * sizeof(void*) + sizeof(StackKey) + sizeof(Page<Stack>);
  std::size_t bytes = stacks_->map.size() * map_entry;
  std::unordered_set<const void*> counted;
  for (const auto& [key, page] : stacks_->map) {
    if (!counted.insert(&*page).second) continue;
    bytes += sizeof(Stack) + page->chunks.capacity() * sizeof(Page<Chunk>);
    for (const Page<Chunk>& chunk : page->chunks) {
      if (chunk && counted.insert(&*chunk).second) bytes += chunk->memory();
    }
  }
  return bytes;
}

}  // namespace corrie
