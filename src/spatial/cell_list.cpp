#include "spatial/cell_list.hpp"

#include <array>
#include <bit>
#include <numeric>

namespace corrie {
namespace {

struct Numbered {
  std::uint64_t number;
  std::uint32_t point;
};

// A radix sort, which takes a pass for each byte that the numbers need: usually two.
void sort_stably(std::vector<Numbered>& items, int bits) {
  std::vector<Numbered> sorted(items.size());
  for (int shift = 0; shift < bits; shift += 8) {
    std::array<std::uint32_t, 256> starts{};
    for (const Numbered& item : items) ++starts[item.number >> shift & 0xff];
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
    for (const Numbered& item : items) sorted[starts[item.number >> shift & 0xff]++] = item;
    items.swap(sorted);
  }
}

int bits_for(std::int32_t count) {
  return static_cast<int>(std::bit_width(static_cast<std::uint32_t>(count - 1)));
}

}  // namespace

CellList::CellList(std::vector<Point> points, const Lattice& lattice) {
  std::erase_if(points, [](const Point& point) { return !is_finite(point.position); });
  if (points.empty()) return;
  extent_ = {points[0].position, points[0].position};
  for (const Point& point : points) extent_ = joined(extent_, {point.position, point.position});
  cells_ = {lattice.cell_of(extent_.low), lattice.cell_of(extent_.high) + Int3{1, 1, 1}};
  y_bits_ = bits_for(cells_.size().y);
  z_bits_ = bits_for(cells_.size().z);

  std::vector<Numbered> order(points.size());
  for (std::uint32_t at = 0; at < points.size(); ++at) {
    order[at] = {number_of(lattice.cell_of(points[at].position)), at};
  }
  sort_stably(order, bits_for(cells_.size().x) + y_bits_ + z_bits_);

  points_.reserve(points.size());
  for (const Numbered& item : order) {
    if (numbers_.empty() || numbers_.back() != item.number) {
      numbers_.push_back(item.number);
      starts_.push_back(static_cast<std::uint32_t>(points_.size()));
    }
    points_.push_back(points[item.point]);
  }
  starts_.push_back(static_cast<std::uint32_t>(points_.size()));
}

}  // namespace corrie
