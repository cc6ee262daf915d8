// Reading and writing a terrain by runs. A write costs the blocks that it touches, each once.
#include <algorithm>
#include <tuple>

#include "voxel/cursor.hpp"
#include "voxel/terrain.hpp"

namespace corrie {
namespace {

auto square_of(const VoxelRun& run) {
  return std::pair(run.x / block_side, run.z / block_side);
}

// The runs all lie over one square of 8x8 columns.
Edit write_square(Page<Stack>& page, std::span<const VoxelRun> runs, std::span<const Word> words) {
  Edit edit;
  std::map<std::int32_t, BlockWords> changed;  // by the height of each block's floor
  for (const VoxelRun& run : runs) {
    const Word now = words[run.stuff];
    for (Int3 at = {run.x, run.low, run.z}; at.y < run.high;) {
      const std::int32_t floor = at.y / block_side * block_side;
      const auto [block, fresh] = changed.try_emplace(floor);
      if (fresh) block_at(page ? page->chunk(floor) : nullptr, at).copy_to(block->second);
      for (; at.y < std::min(run.high, floor + block_side); ++at.y) {
        const Word old = std::exchange(block->second[word_index(at)], now);
        if (old != now) edit.include({{at, at + Int3{1, 1, 1}}, 1, old == 0, now == 0});
      }
    }
  }
  if (edit.changed == 0) return edit;
  if (!page) page = make_page<Stack>();
  Stack& stack = page.write();
  for (const auto& [floor, block] : changed) {
    if (stack.height() <= floor) stack.chunks.resize(floor / chunk_side + 1);
    Page<Chunk>& chunk = stack.chunks[floor / chunk_side];
    if (!chunk) chunk = make_page<Chunk>();
    chunk.write().set_block({runs[0].x, floor, runs[0].z}, block);
    if (chunk->blank()) chunk = {};
  }
  stack.trim();
  return edit;
}

}  // namespace

Edit Grid::write(std::vector<VoxelRun> runs, std::span<const Word> words) {
  std::ranges::stable_sort(runs, {}, square_of);
  Edit edit;
  for (auto first = runs.begin(); first != runs.end();) {
    const auto end = std::ranges::upper_bound(first, runs.end(), square_of(*first), {}, square_of);
    const StackKey key = StackKey::of({first->x, 0, first->z});
    Page<Stack> page = take(key);
    edit.include(write_square(page, {first, end}, words));
    put(key, std::move(page));
    first = end;
  }
  return edit;
}

Stuff Terrain::stuff_at(Int3 at) const {
  Stuff stuff = {matter_.get(at)};
  for (std::size_t n = 0; n < property_layers.size(); ++n)
    stuff.own.at(n) = properties()[n].get(at);
  return stuff;
}

VoxelRuns Terrain::read(std::span<const Box> boxes) const {
  GridCursor matter(matter_);
  std::vector<std::pair<std::size_t, GridCursor>> own;
  for (std::size_t n = 0; n < property_layers.size(); ++n) {
    if (!properties()[n].stacks().empty()) own.emplace_back(n, GridCursor(properties()[n]));
  }
  VoxelRuns found;
  Stuff last;
  std::uint32_t number = 0;
  const auto read_voxel = [&](Int3 at) {
    Stuff stuff = {matter[at]};
    if (stuff.matter == 0) return;
    for (auto& [n, cursor] : own) stuff.own[n] = cursor[at];
    if (stuff != last) number = found.stuffs.number(last = stuff);
    append(found.runs, {at.x, at.z, at.y, at.y + 1, number});
  };
  for (const Box& box : boxes) {
    for (std::int32_t x = box.low.x; x < box.high.x; ++x) {
      for (std::int32_t z = box.low.z; z < box.high.z; ++z) {
        for (std::int32_t y = box.low.y; y < box.high.y; ++y) read_voxel({x, y, z});
      }
    }
  }
  return found;
}

Edit Terrain::write(const std::vector<VoxelRun>& runs, std::span<const Stuff> stuffs) {
  std::vector<Word> words(stuffs.size());
  for (std::size_t n = 0; n < property_layers.size(); ++n) {
    std::ranges::transform(stuffs, words.begin(), [&](const Stuff& one) { return one.own[n]; });
    const bool any = std::ranges::any_of(words, [](Word word) { return word != 0; });
    if (any || !properties()[n].stacks().empty())
      write_property(property_layers.at(n)).write(runs, words);
  }
  std::ranges::transform(stuffs, words.begin(), &Stuff::matter);
  const Edit edit = matter_.write(runs, words);
  solid_voxels_ += edit.added - edit.removed;
  return edit;
}

}  // namespace corrie
