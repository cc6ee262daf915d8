#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/maths.hpp"
#include "core/random.hpp"
#include "corrie/error.hpp"
#include "corrie/heightfield.hpp"

namespace corrie {
namespace {

constexpr int plot_side = 21;  // columns; each plot has a pond

// How far a column is sunk toward the pond of its plot, from 0 to 1.
double hollow_at(std::uint64_t seed, int x, int z) {
  const int plot_x = x / plot_side;
  const int plot_z = z / plot_side;
  const auto draw = [&](int which) {
    return random_fraction(seed, purpose("pond"), plot_x, plot_z, which);
  };
  const double east = x - (plot_x + 0.33 + 0.3 * draw(0)) * plot_side;
  const double south = z - (plot_z + 0.33 + 0.3 * draw(1)) * plot_side;
  const double radius = 3 + 1.5 * draw(2) + 2 * noise(seed + 2, x / 4., z / 4.);
  const double inside = std::max(1 - (east * east + south * south) / (radius * radius), 0.);
  return inside * inside;
}

}  // namespace

// It is domed, so that rain runs off at the sides instead of making one great lake.
Heightfield generate_meadow(std::int32_t columns, std::int32_t rows, double cell_size,
                            std::uint64_t seed) {
  constexpr std::int64_t most_cells = 1 << 26;
  if (columns < 1 || rows < 1 || std::int64_t{columns} * rows > most_cells) {
    throw Error(
        fmt::format("a meadow has from 1 to {} columns, not {} x {}", most_cells, columns, rows));
  }
  Heightfield field = {.columns = columns, .rows = rows, .cell_size = cell_size};
  field.heights.reserve(static_cast<std::size_t>(columns) * rows);
  for (int z = 0; z < rows; ++z) {
    for (int x = 0; x < columns; ++x) {
      const double east = 2. * x / columns - 1;
      const double south = 2. * z / rows - 1;
      const double dome = 1.2 * (2 - east * east - south * south);
      const double swells =
          0.5 * noise(seed, x / 17., z / 17.) + 0.1 * noise(seed + 1, x / 7., z / 7.);
      field.heights.push_back((dome + swells - 0.7 * hollow_at(seed, x, z)) * cell_size);
    }
  }
  return field;
}

}  // namespace corrie
