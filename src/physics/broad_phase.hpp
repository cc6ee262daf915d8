// A spatial hash of boxes. It has a level for each power of two, and a box lives in the finest
// whose cells are as large as itself, so it is in eight cells at most however large it is. It is a
// cache: the order in which it finds things must not reach a result.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "physics/linear.hpp"

namespace corrie {

class BroadPhase {
 public:
  void insert(std::uint32_t id, const Extent& box);
  // Both take the box that it was given.
  void erase(std::uint32_t id, const Extent& box);
  void move(std::uint32_t id, const Extent& from, const Extent& to);

  // Calls visit(id) once for each that meets the box.
  template <class Visit>
  void for_each(const Extent& box, const Visit& visit) const {
    for (const Level& level : levels_) {
      if (!box.meets(level.extent)) continue;
      const Extent part = {greater(box.low, level.extent.low), lesser(box.high, level.extent.high)};
      const Box range = level.range(part);
      const auto search = [&](const Cell& cell) {
        // Of the cells that the two share, only the lowest reports it.
        const unsigned ours = lowest_sides(cell.at, range.low);
        for (const Entry& entry : cell.entries) {
          if ((entry.lowest | ours) == 7 && entry.box.meets(box)) visit(entry.id);
        }
      };
      const Double3 size = Double3::of(range.size());
      if (size.x * size.y * size.z > static_cast<double>(level.cells.size())) {
        for (const Cell& cell : level.cells) {
          if (range.contains(cell.at)) search(cell);
        }
      } else {
        for_each_cell(range, [&](Int3 at) { search(level.cells[level.find(at)]); });
      }
    }
  }

  // Calls visit(id), perhaps more than once, for each that the line meets before `most`. The
  // visitor may lower that. Boxes count as larger by `slack`.
  template <class Visit>
  void along(const Line& line, const float& most, float slack, const Visit& visit) const {
    for (const Level& level : levels_) {
      const Line::Span span = line.through(level.extent.grown(slack), most);
      if (span.enter > span.leave) continue;
      const Int3 first = level.cell_at(line.origin + line.direction * span.enter);
      std::array<std::int32_t, 3> at = {first.x, first.y, first.z};
      const auto leaves = [&](int axis) {
        const double side = (at[axis] + (line.inverse[axis] < 0 ? 0. : 1.)) / level.scale;
        return (side - line.origin[axis]) * line.inverse[axis];
      };
      std::array<double, 3> next = {leaves(0), leaves(1), leaves(2)};
      for (;;) {
        for (const Entry& entry : level.cells[level.find({at[0], at[1], at[2]})].entries) {
          if (line.meets(entry.box.grown(slack), most)) visit(entry.id);
        }
        const int axis =
            next[0] < next[1] ? (next[0] < next[2] ? 0 : 2) : (next[1] < next[2] ? 1 : 2);
        if (!(next[axis] <= std::min(span.leave, most))) break;
        at[axis] += line.inverse[axis] < 0 ? -1 : 1;
        next[axis] = leaves(axis);
      }
    }
  }

 private:
  struct Entry {
    Extent box;
    std::uint32_t id = 0;
    std::uint32_t lowest = 0;  // a bit for each axis on which this is the first of its cells
  };
  struct Cell {
    Int3 at;
    bool taken = false;
    std::vector<Entry> entries;
  };
  struct Level {
    float scale = 1;  // cells a metre
    Extent extent;    // of all that it has held
    std::size_t boxes = 0, taken = 0;
    std::vector<Cell> cells = std::vector<Cell>(16);  // open addressing; at most half are taken

    [[nodiscard]] Int3 cell_at(Float3 point) const {
      const auto cell = [&](float at) {
        const float place = std::clamp(at * scale, -1e9F, 1e9F);
        const auto whole = static_cast<std::int32_t>(place);
        return whole - (place < static_cast<float>(whole) ? 1 : 0);
      };
      return {cell(point.x), cell(point.y), cell(point.z)};
    }
    [[nodiscard]] Box range(const Extent& box) const {
      return {cell_at(box.low), cell_at(box.high) + Int3{1, 1, 1}};
    }
    // Where it is, or the empty place where it would be.
    [[nodiscard]] std::size_t find(Int3 at) const {
      const auto mix = [](std::int32_t n, std::uint64_t by) {
        return static_cast<std::uint32_t>(n) * by;
      };
      std::size_t slot = (mix(at.x, 0x9e3779b97f4a7c15) + mix(at.y, 0xc2b2ae3d27d4eb4f) +
                          mix(at.z, 0x165667b19e3779f9)) >>
                         32;
      for (;; ++slot) {
        const Cell& cell = cells[slot & (cells.size() - 1)];
        if (!cell.taken || cell.at == at) return slot & (cells.size() - 1);
      }
    }
    Cell& take(Int3 at);
  };

  static unsigned lowest_sides(Int3 at, Int3 low) {
    return (at.x == low.x ? 1U : 0U) | (at.y == low.y ? 2U : 0U) | (at.z == low.z ? 4U : 0U);
  }
  template <class Visit>
  static void for_each_cell(const Box& range, const Visit& visit) {
    for (std::int32_t x = range.low.x; x < range.high.x; ++x) {
      for (std::int32_t y = range.low.y; y < range.high.y; ++y) {
        for (std::int32_t z = range.low.z; z < range.high.z; ++z) visit(Int3{x, y, z});
      }
    }
  }
  std::vector<Level>::iterator level_for(const Extent& box);

  std::vector<Level> levels_;  // those in use, from the coarsest
};

}  // namespace corrie
