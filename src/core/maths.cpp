#include "core/maths.hpp"

#include <cmath>
#include <numbers>

#include "core/random.hpp"

namespace corrie {
namespace {

// Taylor's series in Horner's form: x (1 - x^2/(2*3) (1 - x^2/(4*5) (...))), for |x| <= pi/2.
double sine_near_zero(double x) {
  double sum = 1;
  for (int n = 22; n >= 2; n -= 2) sum = 1 - sum * x * x / (n * (n + 1));
  return x * sum;
}

// sin(radians + shift * pi), reduced by whole half turns.
double shifted_sine(double radians, double shift) {
  const double half_turns = std::floor(radians / std::numbers::pi + shift + 0.5);
  const double value = sine_near_zero(radians - (half_turns - shift) * std::numbers::pi);
  return std::fmod(half_turns, 2) == 0 ? value : -value;
}

double blend(double from, double to, double share) {
  return from + (to - from) * (share * share * (3 - 2 * share));
}

}  // namespace

double sine(double radians) {
  return shifted_sine(radians, 0);
}

double cosine(double radians) {
  return shifted_sine(radians, 0.5);
}

double noise(std::uint64_t seed, double x, double z) {
  const double west = std::floor(x);
  const double north = std::floor(z);
  const auto row = [&](std::int64_t j) {
    const auto i = static_cast<std::int64_t>(west);
    return blend(random_fraction(seed, i, j), random_fraction(seed, i + 1, j), x - west);
  };
  const auto j = static_cast<std::int64_t>(north);
  return blend(row(j), row(j + 1), z - north);
}

}  // namespace corrie
