#include <algorithm>
#include <cmath>
#include <utility>

#include "formats/plane.hpp"

namespace corrie {
namespace {

// A row or a column, on which sample i covers [i, i + 1).
struct Line {
  const double* first;
  std::size_t stride;
  int length;

  double operator[](int i) const { return first[std::clamp(i, 0, length - 1) * stride]; }
};

double mean_over(const Line& line, double from, double to) {
  const double centre = line[static_cast<int>(std::min<double>((from + to) / 2, line.length))];
  if (std::isnan(centre)) return centre;
  double sum = 0;  // of differences, so that flat ground stays exactly flat
  double covered = 0;
  for (int i = static_cast<int>(from); i < to && i < line.length; ++i) {
    if (std::isnan(line[i])) continue;
    const double share = std::min<double>(i + 1, to) - std::max<double>(i, from);
    sum += (line[i] - centre) * share;
    covered += share;
  }
  return covered > 0 ? centre + sum / covered : centre;
}

// Catmull-Rom. Where the line ends or meets no-data, its slope is carried on.
double cubic_at(const Line& line, double place) {
  const double nearest = line[static_cast<int>(place)];
  const int i = static_cast<int>(std::floor(place - 0.5));
  const double b = line[i];
  const double c = line[i + 1];
  if (std::isnan(b) || std::isnan(c) || b == c) return nearest;
  const double a = i < 1 || std::isnan(line[i - 1]) ? 2 * b - c : line[i - 1];
  const double d = i + 2 >= line.length || std::isnan(line[i + 2]) ? 2 * c - b : line[i + 2];
  const double t = place - 0.5 - i;
  const double value =
      b + t / 2 * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));
  return std::clamp(value, std::min(b, c), std::max(b, c));
}

double sample(const Line& line, int cell, double ratio) {
  return ratio > 1 ? mean_over(line, cell * ratio, (cell + 1) * ratio)
                   : cubic_at(line, (cell + 0.5) * ratio);
}

Plane<double> resample_across(Plane<double> old, Resampling to) {
  if (to.ratio == 1) return old;
  Plane<double> fresh(to.count, old.rows);
  for (int z = 0; z < fresh.rows; ++z) {
    const Line row{&old(0, z), 1, old.columns};
    for (int x = 0; x < fresh.columns; ++x) fresh(x, z) = sample(row, x, to.ratio);
  }
  return fresh;
}

Plane<double> resample_down(Plane<double> old, Resampling to) {
  if (to.ratio == 1) return old;
  Plane<double> fresh(old.columns, to.count);
  for (int z = 0; z < fresh.rows; ++z) {
    for (int x = 0; x < fresh.columns; ++x) {
      const Line column{&old(x, 0), static_cast<std::size_t>(old.columns), old.rows};
      fresh(x, z) = sample(column, z, to.ratio);
    }
  }
  return fresh;
}

}  // namespace

Plane<double> resample(Plane<double> heights, Resampling across, Resampling down) {
  // The axis that shrinks more goes first, which keeps the plane in between small.
  if (down.ratio > across.ratio) {
    heights = resample_down(std::move(heights), down);
    return resample_across(std::move(heights), across);
  }
  heights = resample_across(std::move(heights), across);
  return resample_down(std::move(heights), down);
}

}  // namespace corrie
