#include "formats/filters.hpp"

#include <array>
#include <cmath>
#include <utility>

namespace corrie {
namespace {

// What a new value takes from four old ones in a row.
struct Taps {
  std::array<int, 4> index;
  std::array<float, 4> weight;
};

float kernel(float distance, Enlarging how) {
  const float d = std::abs(distance);
  if (how == Enlarging::blocks) return d < 0.5F ? 1 : 0;
  const float spline = d < 1 ? (d / 2 - 1) * d * d + 2.0F / 3 : (2 - d) * (2 - d) * (2 - d) / 6;
  if (how == Enlarging::smooth) return spline;
  const float catmull_rom =
      d < 1 ? (1.5F * d - 2.5F) * d * d + 1 : ((2.5F - d / 2) * d - 4) * d + 2;
  return (spline + catmull_rom) / 2;
}

std::vector<Taps> taps_along(int count, int scale, Enlarging how) {
  std::vector<Taps> taps(static_cast<std::size_t>(count) * scale);
  for (int i = 0; i < count * scale; ++i) {
    const double at = (i + 0.5) / scale - 0.5;
    for (int k = 0; k < 4; ++k) {
      const int old = static_cast<int>(std::floor(at)) - 1 + k;
      taps[i].index[k] = std::clamp(old, 0, count - 1);
      taps[i].weight[k] = kernel(static_cast<float>(at - old), how);
    }
  }
  return taps;
}

// Averages down the columns, and gives them back as rows.
FloatPlane box_blurred_and_turned(const FloatPlane& field, int radius) {
  FloatPlane turned(field.rows, field.columns);
  std::vector<double> sums(field.columns);
  const auto add = [&](int row, double sign) {
    const float* values = &field(0, std::clamp(row, 0, field.rows - 1));
    for (int x = 0; x < field.columns; ++x) sums[x] += sign * values[x];
  };
  for (int y = -radius; y < radius; ++y) add(y, 1);
  const double share = 1.0 / (2 * radius + 1);
  for (int y = 0; y < field.rows; ++y) {
    add(y + radius, 1);
    for (int x = 0; x < field.columns; ++x) turned(y, x) = static_cast<float>(sums[x] * share);
    add(y - radius, -1);
  }
  return turned;
}

}  // namespace

FloatPlane enlarged(const FloatPlane& cells, int scale, Enlarging how) {
  const std::vector<Taps> across = taps_along(cells.columns, scale, how);
  const std::vector<Taps> down = taps_along(cells.rows, scale, how);
  FloatPlane large(cells.columns * scale, cells.rows * scale);
  std::vector<float> line(cells.columns);
  for (int y = 0; y < large.rows; ++y) {
    std::ranges::fill(line, 0.0F);
    for (int k = 0; k < 4; ++k) {
      for (int x = 0; x < cells.columns; ++x) {
        line[x] += down[y].weight[k] * cells(x, down[y].index[k]);
      }
    }
    for (int x = 0; x < large.columns; ++x) {
      for (int k = 0; k < 4; ++k) large(x, y) += across[x].weight[k] * line[across[x].index[k]];
    }
  }
  return large;
}

FloatPlane blurred(FloatPlane field, int radius) {
  for (int pass = 0; pass < 6; ++pass) field = box_blurred_and_turned(field, radius);
  return field;
}

FloatPlane softened(const FloatPlane& field) {
  const FloatPlane across = field_like(field, [&](int x, int y) {
    return (nearest(field, x - 1, y) + 4 * field(x, y) + nearest(field, x + 1, y)) / 6;
  });
  return field_like(field, [&](int x, int y) {
    return (nearest(across, x, y - 1) + 4 * across(x, y) + nearest(across, x, y + 1)) / 6;
  });
}

std::vector<float> values_above(const FloatPlane& field, float least) {
  std::vector<float> values = field.values;
  std::erase_if(values, [&](float value) { return !(value > least); });
  return values;
}

float quantile(std::vector<float> values, double share) {
  if (values.empty()) return 0;
  const auto place = static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size() - 1));
  std::nth_element(values.begin(), values.begin() + place, values.end());
  return values[place];
}

}  // namespace corrie
