// A spatial hash of boxes. It has a level for each power of two, and a box lives in the finest
// whose cells are as large as itself, so it is in eight cells at most however large it is. It is a
// cache: the order in which it finds things must not reach a result.
#pragma once

#include <array>
#include <bit>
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
        const std::int32_t ours = lowest_sides(cell.at, range.low);
        for (const Quad& quad : cell.quads) {
          for (unsigned met = bits_of(quad.meets(box) & ((quad.lowest | ours) == 7)); met != 0;
               met &= met - 1) {
            visit(quad.ids[std::countr_zero(met)]);
          }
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
    const Beam beam(line, slack);
    // The levels in the order in which it comes to them, so that a hit may spare the rest.
    struct Crossing {
      Line::Span span;
      const Level* level;
    };
    std::array<Crossing, most_levels> crossings;
    std::size_t count = 0;
    for (const Level& level : levels_) {
      const Line::Span span = line.through(level.extent.grown(slack), most);
      if (span.enter > span.leave) continue;
      std::size_t at = count++;
      for (; at > 0 && crossings[at - 1].span.enter > span.enter; --at)
        crossings[at] = crossings[at - 1];
      crossings[at] = {span, &level};
    }
    for (std::size_t n = 0; n < count && crossings[n].span.enter <= most; ++n) {
      const Line::Span span = crossings[n].span;
      const Level& level = *crossings[n].level;
      const Int3 first = level.cell_at(line.origin + line.direction * span.enter);
      std::array<std::int32_t, 3> at = {first.x, first.y, first.z};
      std::array<double, 3> next{};    // when it leaves the cell along each axis
      std::array<double, 3> stride{};  // and how long it takes to cross one
      for (int axis = 0; axis < 3; ++axis) {
        const double side = (at[axis] + 1. - beam.back[axis]) * level.size;
        next[axis] = (side - line.origin[axis]) * line.inverse[axis];
        stride[axis] = std::abs(double{line.inverse[axis]}) * level.size;
      }
      for (;;) {
        search(level.cells[level.find({at[0], at[1], at[2]})], beam, most, visit);
        const int sooner = next[1] < next[0] ? 1 : 0;
        const int axis = next[2] < std::min(next[0], next[1]) ? 2 : sooner;
        if (!(next[axis] <= std::min(span.leave, most))) break;
        at[axis] += 1 - 2 * beam.back[axis];
        next[axis] += stride[axis];
      }
    }
  }

 private:
  static constexpr std::size_t most_levels = 32;

  // Vectors that GCC and Clang have on every processor. A comparison gives -1 where it holds.
  using Four = float __attribute__((vector_size(16)));
  using Flags = std::int32_t __attribute__((vector_size(16)));

  static unsigned bits_of(Flags flags) {
    const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(flags & Flags{1, 2, 4, 8});
    const std::uint64_t both = halves[0] | halves[1];
    return static_cast<unsigned>(both | both >> 32);
  }

  // Four boxes. A lane that is not in use has an empty one.
  struct Quad {
    std::array<std::array<Four, 3>, 2> ends;  // low and high
    std::array<std::uint32_t, 4> ids;
    Flags lowest;  // a bit for each axis on which this is the first of its cells

    void set(unsigned lane, const Extent& box);
    [[nodiscard]] Flags meets(const Extent& box) const {
      const auto& [low, high] = ends;
      return (low[0] <= box.high.x) & (low[1] <= box.high.y) & (low[2] <= box.high.z) &
             (high[0] >= box.low.x) & (high[1] >= box.low.y) & (high[2] >= box.low.z);
    }
  };
  struct Cell {
    Int3 at;
    std::int32_t count = -1;  // of its boxes, or less than zero if it is not taken
    std::vector<Quad> quads;

    [[nodiscard]] unsigned place_of(std::uint32_t id) const;
  };
  struct Level {
    float size = 1, scale = 1;  // of a cell, and cells a metre
    Extent extent;              // of all that it has held
    std::size_t boxes = 0, taken = 0;
    std::vector<Cell> cells = std::vector<Cell>(16);  // open addressing; at most a third are taken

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
      // The fractions of Roberts's R3 sequence, which spread a block of cells evenly.
      const std::uint64_t mixed =
          at.x * 0xd1b54a32d192ed03 + at.y * 0xabc98388fb8fac03 + at.z * 0x8cb92ba72f3d8dd7;
      std::size_t slot = (mixed >> 32) * cells.size() >> 32;
      for (;; ++slot) {
        const Cell& cell = cells[slot & (cells.size() - 1)];
        if (cell.count < 0 || cell.at == at) return slot & (cells.size() - 1);
      }
    }
    Cell& take(Int3 at);
  };

  // A line, prepared for meeting quads.
  struct Beam {
    Beam(const Line& line, float slack) {
      for (int axis = 0; axis < 3; ++axis) {
        back[axis] = line.inverse[axis] < 0 ? 1 : 0;
        near[axis] = Four{} + (line.origin[axis] + (back[axis] != 0 ? -slack : slack));
        far[axis] = Four{} + (line.origin[axis] + (back[axis] != 0 ? slack : -slack));
        inverse[axis] = Four{} + line.inverse[axis];
      }
    }

    // A bit for each box that it meets before `most`.
    unsigned meets(const Quad& quad, float most, Four& when) const {
      Four enter = {};
      Four leave = Four{} + most;
      for (int axis = 0; axis < 3; ++axis) {
        const Four in = (quad.ends[back[axis]][axis] - near[axis]) * inverse[axis];
        const Four out = (quad.ends[1 - back[axis]][axis] - far[axis]) * inverse[axis];
        enter = in > enter ? in : enter;
        leave = out < leave ? out : leave;
      }
      when = enter;
      return bits_of(enter <= leave);
    }

    std::array<int, 3> back;  // 1 where it runs from high to low
    std::array<Four, 3> near, far, inverse;
  };

  // Nearest first, since a hit spares the rest.
  template <class Visit>
  static void search(const Cell& cell, const Beam& beam, const float& most, const Visit& visit) {
    constexpr std::size_t run = 16;  // of quads, whose boxes have a bit each
    for (std::size_t first = 0; first < cell.quads.size(); first += run) {
      std::array<Four, run> times;
      std::uint64_t met = 0;
      for (std::size_t n = 0; n < std::min(run, cell.quads.size() - first); ++n) {
        met |= std::uint64_t{beam.meets(cell.quads[first + n], most, times[n])} << 4 * n;
      }
      while (met != 0) {
        // Floats that are not negative are in the order of their bits.
        std::uint64_t nearest = ~std::uint64_t{0};
        for (std::uint64_t left = met; left != 0; left &= left - 1) {
          const unsigned n = std::countr_zero(left);
          const float time = times[n / 4][n % 4];
          nearest = std::min(nearest, std::uint64_t{std::bit_cast<std::uint32_t>(time)} << 6 | n);
        }
        const unsigned n = nearest % 64;
        if (times[n / 4][n % 4] > most) break;
        visit(cell.quads[first + n / 4].ids[n % 4]);
        met ^= std::uint64_t{1} << n;
      }
    }
  }

  static std::int32_t lowest_sides(Int3 at, Int3 low) {
    return (at.x == low.x ? 1 : 0) | (at.y == low.y ? 2 : 0) | (at.z == low.z ? 4 : 0);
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
