// Enlarging and blurring, for pictures. Values beyond an edge repeat the edge's own.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "formats/plane.hpp"

namespace corrie {

using FloatPlane = Plane<float>;

enum class Enlarging {
  blocks,  // each cell stays a square
  sharp,   // a Mitchell-Netravali cubic, which keeps ridges crisp
  smooth,  // a B-spline, which rounds off steps and never overshoots
};

FloatPlane enlarged(const FloatPlane& cells, int scale, Enlarging how);

// Close to a Gaussian whose deviation is `radius`, at a cost that does not depend on it.
FloatPlane blurred(FloatPlane field, int radius);

// Blurred as little as will round off the corners of cells.
FloatPlane softened(const FloatPlane& field);

std::vector<float> values_above(const FloatPlane& field, float least);

// The value that a share of them lies below; zero if there are none.
float quantile(std::vector<float> values, double share);

// The value of a function of (x, y) at every cell of a plane's shape.
template <class T, class Function>
FloatPlane field_like(const Plane<T>& shape, const Function& value_at) {
  FloatPlane field(shape.columns, shape.rows);
  for (int y = 0; y < field.rows; ++y) {
    for (int x = 0; x < field.columns; ++x) field(x, y) = value_at(x, y);
  }
  return field;
}

inline float nearest(const FloatPlane& field, int x, int y) {
  return field(std::clamp(x, 0, field.columns - 1), std::clamp(y, 0, field.rows - 1));
}

// From 0 at `low` to 1 at `high`, with each doubling counting alike.
struct LogRange {
  float low, high;

  [[nodiscard]] float share(float value) const {
    return value > low ? std::min(std::log(value / low) / std::log(high / low), 1.0F) : 0;
  }
};

// From 0 at `low` to 1 at `high`, starting and ending gently.
inline float ease(float low, float high, float value) {
  const float share = std::clamp((value - low) / (high - low), 0.0F, 1.0F);
  return share * share * (3 - 2 * share);
}

}  // namespace corrie
