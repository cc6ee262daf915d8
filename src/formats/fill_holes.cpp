#include <algorithm>
#include <cmath>

#include "formats/plane.hpp"

namespace corrie {
namespace {

enum class Cell : std::uint8_t { known, hole, outside };

std::int64_t mark_outside(Plane<Cell>& cells) {
  std::int64_t count = 0;
  std::vector<std::pair<int, int>> front;
  std::vector<std::pair<int, int>> next;
  const auto reach = [&](int x, int z) {
    if (x < 0 || z < 0 || x >= cells.columns || z >= cells.rows) return;
    if (cells(x, z) != Cell::hole) return;
    cells(x, z) = Cell::outside;
    next.emplace_back(x, z);
    ++count;
  };
  for (int x = 0; x < cells.columns; ++x) {
    for (const int z : {0, cells.rows - 1}) reach(x, z);
  }
  for (int z = 0; z < cells.rows; ++z) {
    for (const int x : {0, cells.columns - 1}) reach(x, z);
  }
  while (!next.empty()) {
    front.swap(next);
    next.clear();
    for (const auto& [x, z] : front) {
      for (const int step : {-1, 1}) {
        reach(x + step, z);
        reach(x, z + step);
      }
    }
  }
  return count;
}

// A first guess that is exact on a plane: the rim to the west, east, north and south, each
// weighted by its nearness. A hole is enclosed, so each of the four is there.
void span_holes(Plane<double>& heights, const Plane<Cell>& cells,
                const std::vector<std::uint32_t>& holes) {
  std::vector<float> weights(heights.values.size());
  for (const std::uint32_t hole : holes) heights.values[hole] = 0;
  for (const std::size_t stride : {std::size_t{1}, static_cast<std::size_t>(heights.columns)}) {
    for (const std::uint32_t first : holes) {
      if (cells.values[first - stride] == Cell::hole) continue;
      std::size_t length = 1;
      while (cells.values[first + length * stride] == Cell::hole) ++length;
      const double before = heights.values[first - stride];
      const double after = heights.values[first + length * stride];
      for (std::size_t i = 0; i < length; ++i) {
        const double near_before = 1 / static_cast<double>(i + 1);
        const double near_after = 1 / static_cast<double>(length - i);
        const std::size_t cell = first + i * stride;
        const double weight = weights[cell] + near_before + near_after;
        heights.values[cell] =
            (heights.values[cell] * weights[cell] + before * near_before + after * near_after) /
            weight;
        weights[cell] = static_cast<float>(weight);
      }
    }
  }
}

// Laplace's equation, by successive over-relaxation. The sweeps are bounded, so a vast hole is
// smoothed locally and keeps the first guess's broad shape.
void relax(Plane<double>& heights, const std::vector<std::uint32_t>& holes) {
  constexpr double over_relaxation = 1.8;
  constexpr double settled = 1e-6;
  constexpr std::size_t budget = 200'000'000;  // cell updates
  const std::size_t sweeps = std::clamp<std::size_t>(budget / holes.size(), 8, 1000);
  const auto row = static_cast<std::size_t>(heights.columns);
  std::vector<double>& h = heights.values;
  for (std::size_t sweep = 0; sweep < sweeps; ++sweep) {
    double largest = 0;
    for (const std::uint32_t i : holes) {
      const double change = (h[i - 1] + h[i + 1] + h[i - row] + h[i + row]) / 4 - h[i];
      h[i] += over_relaxation * change;
      largest = std::max(largest, std::abs(change));
    }
    if (largest < settled) return;
  }
}

}  // namespace

NoDataCounts fill_holes(Plane<double>& heights) {
  Plane<Cell> cells(heights.columns, heights.rows);
  std::ranges::transform(heights.values, cells.values.begin(), [](double height) {
    return std::isnan(height) ? Cell::hole : Cell::known;
  });
  const std::int64_t outside = mark_outside(cells);

  std::vector<std::uint32_t> holes;
  for (std::uint32_t i = 0; i < cells.values.size(); ++i) {
    if (cells.values[i] == Cell::hole) holes.push_back(i);
  }
  if (!holes.empty()) {
    span_holes(heights, cells, holes);
    relax(heights, holes);
  }
  return {.filled = std::ssize(holes), .outside = outside};
}

}  // namespace corrie
