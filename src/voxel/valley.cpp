// The built-in landscape. Where rivers cut down as fast as the land rises, the slope at a point is
// in proportion to uplift / (catchment area)^(1/4). Starting from a coarse trough, each round
// routes the water, and rebuilds the heights upstream from the river's mouth by that law. The grid
// is then doubled, and the new detail grows its own side valleys.
//
// Only arithmetic, square roots and core's noise are used, so every processor gives the same bits.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <queue>
#include <utility>
#include <vector>

#include "core/maths.hpp"
#include "core/random.hpp"
#include "corrie/error.hpp"
#include "corrie/heightfield.hpp"

namespace corrie {
namespace {

constexpr std::int64_t max_cells = 1 << 24;
constexpr int coarsest_side = 24;
constexpr double relief_share = 0.3;  // of the shorter side
constexpr double lowest_ground = 10;  // voxels above the datum

struct Step {
  int x, z;
  double length;
};
constexpr double diagonal = 1.4142135623730951;
constexpr std::array<Step, 8> steps = {{{1, 0, 1},
                                        {-1, 0, 1},
                                        {0, 1, 1},
                                        {0, -1, 1},
                                        {1, 1, diagonal},
                                        {-1, 1, diagonal},
                                        {1, -1, diagonal},
                                        {-1, -1, diagonal}}};
constexpr std::size_t through_faces = 4;  // the first of the steps

double ease(double from, double to, double value) {
  const double share = std::clamp((value - from) / (to - from), 0.0, 1.0);
  return share * share * (3 - 2 * share);
}

// The large shapes, in coordinates in which the shorter side is 1 long.
class Plan {
 public:
  explicit Plan(const ValleyOptions& options)
      : seed_(random_bits(options.seed, purpose("valley"))),
        length_(1.0 * options.columns / std::min(options.columns, options.rows)),
        width_(1.0 * options.rows / std::min(options.columns, options.rows)) {}

  [[nodiscard]] double length() const { return length_; }
  [[nodiscard]] double width() const { return width_; }
  [[nodiscard]] std::uint64_t seed() const { return seed_; }

  // From -1 to 1.
  [[nodiscard]] double wobble(int use, double x, double z, double frequency) const {
    return 2 * noise(random_bits(seed_, use), x * frequency, z * frequency) - 1;
  }

  // The z of the river, which flows towards +x.
  [[nodiscard]] double river(double x) const {
    return width_ / 2 + 0.07 * sine(5 * x + 6 * random_fraction(seed_)) +
           0.08 * wobble(0, x, 0, 2) + 0.025 * wobble(1, x, 0, 11);
  }

  // 0 on the valley's floor, rising to 1 in the mountains.
  [[nodiscard]] double upland(double x, double z) const {
    const double across = z - river(x);
    const double beyond = std::max(0.0, 0.22 * length_ - x);
    return ease(0.0, 0.21,
                std::sqrt(across * across + beyond * beyond) + 0.02 * wobble(2, x, z, 9));
  }

  [[nodiscard]] double uplift(double x, double z) const {
    return 0.018 + upland(x, z) * (1 + 0.45 * wobble(3, x, z, 3.5) + 0.2 * wobble(4, x, z, 9));
  }

 private:
  std::uint64_t seed_;
  double length_, width_;
};

// The cells in the order in which a flood rising from the river's mouth reaches them, and the
// neighbour from which it reached each.
struct Flood {
  std::vector<int> order, from;
};

class Land {
 public:
  Land(const Plan& plan, int columns, int rows)
      : plan_(&plan),
        columns_(columns),
        rows_(rows),
        heights_(static_cast<std::size_t>(columns) * rows) {}

  void start_as_trough() {
    for (int cell = 0; cell < cells(); ++cell) {
      const double x = x_of(cell);
      const double z = z_of(cell);
      heights_[cell] = std::abs(z - plan_->river(x)) + 0.35 * (plan_->length() - x) +
                       0.25 * plan_->upland(x, z) * (1 + plan_->wobble(5, x, z, 7));
    }
  }

  void start_from(const Land& coarse) {
    for (int cell = 0; cell < cells(); ++cell) {
      const double x = x_of(cell);
      const double z = z_of(cell);
      const double shift = 0.7 * spacing();
      heights_[cell] = coarse.sample(x + shift * plan_->wobble(6, x, z, 0.3 / spacing()),
                                     z + shift * plan_->wobble(7, x, z, 0.3 / spacing()));
    }
  }

  void erode(int rounds) {
    std::vector<double> uplift(heights_.size());
    for (int cell = 0; cell < cells(); ++cell) uplift[cell] = plan_->uplift(x_of(cell), z_of(cell));
    for (int round = 0; round < rounds; ++round) {
      rebuild(route(round), uplift);
      soften();
    }
  }

  // Cuts through every rim, so that water, which moves through faces alone, can leave each cell.
  void breach(double least_drop) {
    const Flood flood = flood_through(through_faces);
    for (int n = cells() - 1; n > 0; --n) {
      const int cell = flood.order[n];
      double& next = heights_[flood.from[cell]];
      next = std::min(next, heights_[cell] - least_drop);
    }
  }

  // The summits are pressed together, so that several of them reach the snow.
  void scale_to(double low, double relief) {
    const auto [least, most] = std::ranges::minmax(heights_);
    for (double& height : heights_) {
      const double share = most > least ? (height - least) / (most - least) : 0;
      height = low + relief * share * (1.3 - 0.3 * share);
    }
  }

  // Lowers the land round a point of the river. The lake's shore then follows the contours.
  void hollow(double at_x, double radius, double depth) {
    for (int cell = 0; cell < cells(); ++cell) {
      const double x = x_of(cell) - at_x;
      const double z = z_of(cell) - plan_->river(at_x);
      heights_[cell] -= depth * (1 - ease(0.5 * radius, radius, std::sqrt(x * x + z * z)));
    }
  }

  // Bare rock where the land is high or steep. Heights are in voxels.
  [[nodiscard]] std::vector<MaterialId> cover(double relief) const {
    std::vector<MaterialId> result(heights_.size());
    for (int cell = 0; cell < cells(); ++cell) {
      double drop = 0;
      for_each_neighbour(cell, steps.size(), [&](int next, double length) {
        drop = std::max(drop, (heights_[cell] - heights_[next]) / length);
      });
      const double bareness = (heights_[cell] - lowest_ground) / relief + 0.25 * drop +
                              0.06 * plan_->wobble(8, x_of(cell), z_of(cell), 40);
      result[cell] = bareness > 0.9 ? material::rock : material::soil;
    }
    return result;
  }

  [[nodiscard]] std::vector<double> heights() && { return std::move(heights_); }

 private:
  [[nodiscard]] int cells() const { return columns_ * rows_; }
  [[nodiscard]] double spacing() const { return 1.0 / std::min(columns_, rows_); }
  [[nodiscard]] double x_of(int cell) const {
    return (cell % columns_ + 0.5) / columns_ * plan_->length();
  }
  [[nodiscard]] double z_of(int cell) const {
    const int row = cell / columns_;
    return (row + 0.5) / rows_ * plan_->width();
  }

  [[nodiscard]] int mouth() const {
    const auto row = static_cast<int>(plan_->river(plan_->length()) / plan_->width() * rows_);
    return row * columns_ + columns_ - 1;
  }

  [[nodiscard]] double sample(double x, double z) const {
    const double column = std::clamp(x / plan_->length() * columns_ - 0.5, 0.0, columns_ - 1.0);
    const double row = std::clamp(z / plan_->width() * rows_ - 0.5, 0.0, rows_ - 1.0);
    const auto west = static_cast<int>(column);
    const auto north = static_cast<int>(row);
    const auto along = [&](int at) {
      const double first = heights_[at * columns_ + west];
      return first +
             (heights_[at * columns_ + std::min(west + 1, columns_ - 1)] - first) * (column - west);
    };
    return along(north) + (along(std::min(north + 1, rows_ - 1)) - along(north)) * (row - north);
  }

  template <class Visit>
  void for_each_neighbour(int cell, std::size_t count, const Visit& visit) const {
    for (std::size_t n = 0; n < count; ++n) {
      const int x = cell % columns_ + steps[n].x;
      const int z = cell / columns_ + steps[n].z;
      if (x >= 0 && x < columns_ && z >= 0 && z < rows_) visit(z * columns_ + x, steps[n].length);
    }
  }

  [[nodiscard]] Flood flood_through(std::size_t neighbours) const {
    Flood flood = {{}, std::vector<int>(heights_.size(), -1)};
    using Entry = std::pair<double, int>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> shore;
    flood.from[mouth()] = mouth();
    shore.emplace(0, mouth());
    while (!shore.empty()) {
      const int cell = shore.top().second;
      shore.pop();
      flood.order.push_back(cell);
      for_each_neighbour(cell, neighbours, [&](int next, double /*length*/) {
        if (flood.from[next] >= 0) return;
        flood.from[next] = cell;
        shore.emplace(heights_[next], next);
      });
    }
    return flood;
  }

  // Water takes the steepest way down, give or take enough to keep it off the grid's eight lines.
  [[nodiscard]] Flood route(int round) const {
    Flood flood = flood_through(steps.size());
    std::vector<bool> reached(heights_.size());
    for (const int cell : flood.order) {
      double steepest = 0;
      for_each_neighbour(cell, steps.size(), [&](int next, double length) {
        if (!reached[next]) return;
        const double slope = (heights_[cell] - heights_[next]) / length *
                             (0.5 + random_fraction(plan_->seed(), round, cell, next));
        if (slope <= steepest) return;
        steepest = slope;
        flood.from[cell] = next;
      });
      reached[cell] = true;
    }
    return flood;
  }

  void rebuild(const Flood& flow, const std::vector<double>& uplift) {
    constexpr double hillside = 1e-4;  // the area in which a stream has yet to form
    std::vector<double> area(heights_.size(), spacing() * spacing());
    for (int n = cells() - 1; n > 0; --n) area[flow.from[flow.order[n]]] += area[flow.order[n]];
    std::vector<double> steady(heights_.size());
    for (int n = 1; n < cells(); ++n) {
      const int cell = flow.order[n];
      const int next = flow.from[cell];
      const bool straight =
          cell % columns_ == next % columns_ || cell / columns_ == next / columns_;
      const double slope = uplift[cell] * std::sqrt(std::sqrt(hillside / (hillside + area[cell])));
      steady[cell] = steady[next] + 2 * slope * spacing() * (straight ? 1 : diagonal);
    }
    for (int cell = 0; cell < cells(); ++cell)
      heights_[cell] += (steady[cell] - heights_[cell]) / 2;
  }

  // Soil creep, which also evens out the steps where two catchments meet.
  void soften() {
    const std::vector<double> old = heights_;
    for (int cell = 0; cell < cells(); ++cell) {
      for_each_neighbour(cell, through_faces, [&](int next, double /*length*/) {
        heights_[cell] += (old[next] - old[cell]) / 10;
      });
    }
  }

  const Plan* plan_;
  int columns_, rows_;
  std::vector<double> heights_;
};

Land grow(const Plan& plan, int columns, int rows) {
  Land land(plan, columns, rows);
  if (std::min(columns, rows) < 2 * coarsest_side) {
    land.start_as_trough();
  } else {
    land.start_from(grow(plan, divide_up(columns, 2), divide_up(rows, 2)));
  }
  land.erode(std::clamp(600'000 / (columns * rows), 2, 10));
  return land;
}

}  // namespace

Heightfield generate_valley(const ValleyOptions& options) {
  if (options.columns < 1 || options.rows < 1 ||
      std::int64_t{options.columns} * options.rows > max_cells) {
    throw Error(fmt::format(
        "cannot generate a valley of {} x {} columns: the most is {}, as in 4096 x 4096",
        options.columns, options.rows, max_cells));
  }
  double relief = relief_share * std::min(options.columns, options.rows);  // in voxels
  if (options.height) relief = std::clamp(0.7 * (*options.height - 6), 0.1, relief);

  const Plan plan(options);
  Land land = grow(plan, options.columns, options.rows);
  land.scale_to(lowest_ground, relief);
  land.breach(1e-3);
  land.hollow(0.42 * plan.length(), 0.09, 0.005 * relief);
  land.hollow(0.76 * plan.length(), 0.12, 0.005 * relief);

  Heightfield field = {.columns = options.columns,
                       .rows = options.rows,
                       .cell_size = options.cell_size,
                       .cover = land.cover(relief)};
  field.heights = std::move(land).heights();
  for (double& height : field.heights) height *= options.cell_size;
  return field;
}

}  // namespace corrie
