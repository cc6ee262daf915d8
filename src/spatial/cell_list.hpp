// Points sorted by cell. Only cells that hold any are stored, so its size and the cost of a search
// depend on the points, and never on how wide the realm is.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "spatial/lattice.hpp"

namespace corrie {

struct Point {
  Entity entity;
  Vec3 position;
};

class CellList {
 public:
  // Points in one cell keep their order. Those that are not finite are left out.
  CellList(std::vector<Point> points, const Lattice& lattice);

  [[nodiscard]] std::size_t size() const { return points_.size(); }
  [[nodiscard]] const Bounds& extent() const { return extent_; }

  // Visits the points in a box of cells. Along z the cells have consecutive numbers, so each row of
  // the box is one run of points, and rows that hold none are passed over in one step.
  template <class Visit>
  void for_each(const Box& cells, const Visit& visit) const {
    const Box box = cells.clipped(cells_);
    if (box.empty()) return;
    const std::uint64_t last = number_of(box.high - Int3{1, 1, 1});
    for (std::size_t at = seek(0, box.low); at < numbers_.size() && numbers_[at] <= last;) {
      const Int3 cell = cell_numbered(numbers_[at]);
      if (box.contains(cell)) {
        const std::uint64_t row_end = numbers_[at] + (box.high.z - cell.z);
        const std::size_t first = at;
        while (at < numbers_.size() && numbers_[at] < row_end) ++at;
        for (std::uint32_t n = starts_[first]; n < starts_[at]; ++n) visit(points_[n]);
      }
      const Int3 next = next_row(box, cell);
      if (next.x >= box.high.x) return;
      at = seek(at, next);
    }
  }

 private:
  [[nodiscard]] std::uint64_t number_of(Int3 cell) const {
    const Int3 at = cell - cells_.low;
    return (static_cast<std::uint64_t>(at.x) << y_bits_ | at.y) << z_bits_ | at.z;
  }
  [[nodiscard]] Int3 cell_numbered(std::uint64_t number) const {
    const auto low_bits = [](std::uint64_t bits, int count) {
      return static_cast<std::int32_t>(bits & ((1U << count) - 1));
    };
    return cells_.low + Int3{static_cast<std::int32_t>(number >> (y_bits_ + z_bits_)),
                             low_bits(number >> z_bits_, y_bits_), low_bits(number, z_bits_)};
  }
  // The start of the first row of the box that begins after a cell.
  static Int3 next_row(const Box& box, Int3 cell) {
    const std::int32_t y = std::max(box.low.y, cell.z < box.low.z ? cell.y : cell.y + 1);
    return y < box.high.y ? Int3{cell.x, y, box.low.z} : Int3{cell.x + 1, box.low.y, box.low.z};
  }
  // The first stored cell from `from` on that does not come before this one. It has no branch that
  // depends on the data, since none could be predicted.
  [[nodiscard]] std::size_t seek(std::size_t from, Int3 cell) const {
    const std::uint64_t number = number_of(cell);
    std::size_t count = numbers_.size() - from;
    if (count == 0) return from;
    for (; count > 1; count -= count / 2) {
      from += numbers_[from + count / 2 - 1] < number ? count / 2 : 0;
    }
    return numbers_[from] < number ? from + 1 : from;
  }

  Bounds extent_;
  Box cells_;  // the least round the points
  int y_bits_ = 0, z_bits_ = 0;
  std::vector<std::uint64_t> numbers_;  // of the cells that hold any, ascending
  std::vector<std::uint32_t> starts_;   // the first point of each, and one more
  std::vector<Point> points_;
};

}  // namespace corrie
