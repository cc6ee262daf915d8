// Functions that give the same bits on every processor, as those of the C library do not.
#pragma once

#include <concepts>
#include <cstdint>

namespace corrie {

// Both are within 1e-14 of the truth for angles up to a few turns.
double sine(double radians);
double cosine(double radians);

// Smooth value noise in [0, 1), with features about one unit across.
double noise(std::uint64_t seed, double x, double z);

// For a positive divisor.
template <std::integral T>
constexpr T divide_up(T value, T divisor) {
  return value / divisor + (value % divisor > 0 ? 1 : 0);
}

}  // namespace corrie
