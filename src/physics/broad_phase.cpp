#include "physics/broad_phase.hpp"

#include <bit>
#include <utility>

namespace corrie {
namespace {

float scale_for(const Extent& box) {
  const float size = largest(box.high - box.low);
  float scale = 2;
  while (size * scale > 0.8F) scale /= 2;
  return scale;
}

}  // namespace

BroadPhase::Cell& BroadPhase::Level::take(Int3 at) {
  if (Cell& cell = cells[find(at)]; cell.taken) return cell;
  if (2 * ++taken > cells.size()) {
    // Cells that have emptied are dropped only now.
    std::vector<Cell> old = std::move(cells);
    std::erase_if(old, [](const Cell& cell) { return cell.entries.empty(); });
    taken = old.size() + 1;
    cells = std::vector<Cell>(std::bit_ceil(3 * taken + 8));
    for (Cell& cell : old) cells[find(cell.at)] = std::move(cell);
  }
  Cell& cell = cells[find(at)];
  cell.at = at;
  cell.taken = true;
  return cell;
}

std::vector<BroadPhase::Level>::iterator BroadPhase::level_for(const Extent& box) {
  const float scale = scale_for(box);
  const auto at = std::ranges::lower_bound(levels_, scale, {}, &Level::scale);
  return at != levels_.end() && at->scale == scale ? at : levels_.insert(at, {.scale = scale});
}

void BroadPhase::insert(std::uint32_t id, const Extent& box) {
  Level& level = *level_for(box);
  ++level.boxes;
  level.extent.include(box);
  const Box range = level.range(box);
  for_each_cell(range, [&](Int3 at) {
    level.take(at).entries.push_back({box, id, lowest_sides(at, range.low)});
  });
}

void BroadPhase::erase(std::uint32_t id, const Extent& box) {
  const auto level = level_for(box);
  for_each_cell(level->range(box), [&](Int3 at) {
    std::vector<Entry>& entries = level->cells[level->find(at)].entries;
    *std::ranges::find(entries, id, &Entry::id) = entries.back();
    entries.pop_back();
  });
  if (--level->boxes == 0) levels_.erase(level);
}

void BroadPhase::move(std::uint32_t id, const Extent& from, const Extent& to) {
  Level& level = *level_for(from);
  if (level.scale != scale_for(to) || level.range(from) != level.range(to)) {
    erase(id, from);
    return insert(id, to);
  }
  level.extent.include(to);
  for_each_cell(level.range(to), [&](Int3 at) {
    std::ranges::find(level.cells[level.find(at)].entries, id, &Entry::id)->box = to;
  });
}

}  // namespace corrie
