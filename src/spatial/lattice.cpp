#include "spatial/lattice.hpp"

#include <fmt/format.h>

#include <functional>

#include "corrie/error.hpp"

namespace corrie {
namespace {

constexpr double farthest = 1e12;  // metres, as for a position

double cells_across(double length, double cell_size) {
  return std::max(std::ceil(length / cell_size), 1.);
}

void check_bounds(const Bounds& bounds, const SpatialGrid& grid) {
  const Bounds all = widened({}, farthest);
  if (!all.contains(bounds.low) || !Bounds{bounds.low, all.high}.contains(bounds.high)) {
    throw Error(fmt::format(
        R"("bounds" must be the low corner and then the high one, within {} m of the origin)",
        farthest));
  }
  const Vec3 size = bounds.high - bounds.low;
  const double longest = std::max({size.x, grid.flat ? 0 : size.y, size.z});
  if (cells_across(longest, grid.cell_size) <= max_cells_a_side) return;
  throw Error(fmt::format(R"(a grid is at most {} cells wide, so "bounds" of {} m need a )"
                          R"("cell_size" of at least {})",
                          max_cells_a_side, longest, longest / max_cells_a_side));
}

}  // namespace

void check_grid(const std::optional<Bounds>& bounds, const SpatialGrid& grid) {
  constexpr double finest = 1e-4;
  if (!(grid.cell_size >= finest && grid.cell_size <= farthest)) {
    throw Error(fmt::format(R"("cell_size" must be from {} to {} metres, not {})", finest, farthest,
                            grid.cell_size));
  }
  if (!(grid.hysteresis >= 0 && grid.hysteresis <= grid.cell_size)) {
    throw Error(
        fmt::format(R"("hysteresis" must be from 0 to the "cell_size" of {} metres, not {})",
                    grid.cell_size, grid.hysteresis));
  }
  const auto is_distance = [](double metres) { return metres >= 0 && metres <= farthest; };
  if (std::ssize(grid.tiers) >= SpatialGrid::max_tiers ||
      !std::ranges::all_of(grid.tiers, is_distance) ||
      std::ranges::adjacent_find(grid.tiers, std::greater_equal()) != grid.tiers.end()) {
    throw Error(fmt::format(R"("tiers" must be at most {} distances, each greater than the last)",
                            SpatialGrid::max_tiers - 1));
  }
  if (bounds) check_bounds(*bounds, grid);
}

Lattice::Lattice(const std::optional<Bounds>& bounds, const SpatialGrid& grid)
    : cell_size_(grid.cell_size), hysteresis_(grid.hysteresis) {
  if (bounds) {
    const auto last = [&](double length) {
      return static_cast<std::int32_t>(cells_across(length, cell_size_)) - 1;
    };
    const Vec3 size = bounds->high - bounds->low;
    corner_ = bounds->low;
    last_ = {last(size.x), grid.flat ? 0 : last(size.y), last(size.z)};
  } else {
    constexpr std::int32_t half = max_cells_a_side / 2;
    first_ = {-half, grid.flat ? 0 : -half, -half};
    last_ = {half - 1, grid.flat ? 0 : half - 1, half - 1};
  }
}

}  // namespace corrie
