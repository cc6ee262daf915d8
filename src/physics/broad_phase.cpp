#include "physics/broad_phase.hpp"

#include <utility>

namespace corrie {
namespace {

float cell_size_for(const Extent& box) {
  const float width = largest(box.high - box.low);
  float size = 0.5F;
  while (size < width && size < 0x1p30F) size *= 2;
  return size;
}

}  // namespace

void BroadPhase::Quad::set(unsigned lane, const Extent& box) {
  for (int axis = 0; axis < 3; ++axis) {
    ends[0][axis][lane] = box.low[axis];
    ends[1][axis][lane] = box.high[axis];
  }
}

unsigned BroadPhase::Cell::place_of(std::uint32_t id) const {
  for (unsigned quad = 0;; ++quad) {
    const unsigned same =
        bits_of(std::bit_cast<Flags>(quads[quad].ids) == static_cast<std::int32_t>(id));
    if (same != 0) return 4 * quad + std::countr_zero(same);
  }
}

BroadPhase::Cell& BroadPhase::Level::take(Int3 at) {
  if (Cell& cell = cells[find(at)]; cell.count >= 0) return cell;
  if (3 * ++taken > cells.size()) {
    // Cells that have emptied are dropped only now.
    std::vector<Cell> old = std::move(cells);
    std::erase_if(old, [](const Cell& cell) { return cell.count <= 0; });
    taken = old.size() + 1;
    cells = std::vector<Cell>(std::bit_ceil(4 * taken + 8));
    for (Cell& cell : old) cells[find(cell.at)] = std::move(cell);
  }
  return cells[find(at)] = {at, 0};
}

std::vector<BroadPhase::Level>::iterator BroadPhase::level_for(const Extent& box) {
  const float size = cell_size_for(box);
  const auto at = std::ranges::lower_bound(levels_, 1 / size, {}, &Level::scale);
  return at != levels_.end() && at->size == size ? at : levels_.insert(at, {size, 1 / size});
}

void BroadPhase::insert(std::uint32_t id, const Extent& box) {
  Level& level = *level_for(box);
  ++level.boxes;
  level.extent.include(box);
  const Box range = level.range(box);
  for_each_cell(range, [&](Int3 at) {
    Cell& cell = level.take(at);
    const unsigned lane = cell.count++ % 4;
    if (lane == 0) {
      Quad& fresh = cell.quads.emplace_back();
      for (unsigned n = 1; n < 4; ++n) fresh.set(n, {});
    }
    Quad& quad = cell.quads.back();
    quad.set(lane, box);
    quad.ids[lane] = id;
    quad.lowest[lane] = lowest_sides(at, range.low);
  });
}

void BroadPhase::erase(std::uint32_t id, const Extent& box) {
  const auto level = level_for(box);
  for_each_cell(level->range(box), [&](Int3 at) {
    Cell& cell = level->cells[level->find(at)];
    const unsigned place = cell.place_of(id);
    const unsigned lane = --cell.count % 4;
    Quad& hole = cell.quads[place / 4];
    Quad& last = cell.quads.back();
    for (int n = 0; n < 6; ++n) hole.ends[n / 3][n % 3][place % 4] = last.ends[n / 3][n % 3][lane];
    hole.ids[place % 4] = last.ids[lane];
    hole.lowest[place % 4] = last.lowest[lane];
    last.set(lane, {});
    if (lane == 0) cell.quads.pop_back();
  });
  if (--level->boxes == 0) levels_.erase(level);
}

void BroadPhase::move(std::uint32_t id, const Extent& from, const Extent& to) {
  Level& level = *level_for(from);
  if (level.size != cell_size_for(to) || level.range(from) != level.range(to)) {
    erase(id, from);
    return insert(id, to);
  }
  level.extent.include(to);
  for_each_cell(level.range(to), [&](Int3 at) {
    Cell& cell = level.cells[level.find(at)];
    const unsigned place = cell.place_of(id);
    cell.quads[place / 4].set(place % 4, to);
  });
}

}  // namespace corrie
