// Values on a plane of cells, and what is done to them on the way to a world. NaN is no-data.
// Only + - * / are used, in a fixed order, so results are the same on every processor.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace corrie {

template <class T>
struct Plane {
  int columns = 0, rows = 0;
  std::vector<T> values;  // row by row

  Plane() = default;
  Plane(int column_count, int row_count, T value = {})
      : columns(column_count),
        rows(row_count),
        values(static_cast<std::size_t>(column_count) * row_count, value) {}

  [[nodiscard]] std::size_t index(int column, int row) const {
    return static_cast<std::size_t>(row) * columns + column;
  }
  T& operator()(int column, int row) { return values[index(column, row)]; }
  const T& operator()(int column, int row) const { return values[index(column, row)]; }
};

struct NoDataCounts {
  std::int64_t filled = 0, outside = 0;
};

// No-data that joins the border through the sides of cells is outside, and stays. The rest is
// filled with the smoothest surface that meets its rim, which has no pit or peak of its own.
NoDataCounts fill_holes(Plane<double>& heights);

// How one axis is resampled: to `count` cells from the same edge, each `ratio` old ones long.
struct Resampling {
  int count = 0;
  double ratio = 1;
};

// Larger cells take the mean of what they cover. Smaller ones lie on a cubic that is held between
// its two nearest samples, so that it digs no pits. A new cell is no-data where its centre was.
Plane<double> resample(Plane<double> heights, Resampling across, Resampling down);

}  // namespace corrie
