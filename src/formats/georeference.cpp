#include "formats/georeference.hpp"

#include <cmath>
#include <numbers>

#include "core/maths.hpp"

namespace corrie {
namespace {

// WGS 84. Other ellipsoids of the Earth differ from it by less than 1 in 5,000.
constexpr double equatorial_radius = 6'378'137;
constexpr double eccentricity_squared = 6.69437999014e-3;
constexpr double radians_per_degree = std::numbers::pi / 180;

// By its series, as the C library's last bit varies.
double hyperbolic_cosine(double x) {
  double sum = 1;
  double term = 1;
  for (int n = 2; n <= 40; n += 2) {
    term *= x * x / (n * (n - 1));
    sum += term;
  }
  return sum;
}

}  // namespace

std::array<double, 2> Georeference::ground_cell_size(int rows) const {
  const double middle = north - step_y * rows / 2;
  if (system.kind == CoordinateSystem::Kind::degrees) {
    // The radii of curvature are a / sqrt(w) across the meridian and a (1 - e^2) / w^1.5 along it.
    const double latitude = middle * radians_per_degree;
    const double w = 1 - eccentricity_squared * sine(latitude) * sine(latitude);
    const double across = equatorial_radius / std::sqrt(w);
    const double along = across * (1 - eccentricity_squared) / w;
    return {step_x * radians_per_degree * across * cosine(latitude),
            step_y * radians_per_degree * along};
  }
  // Mercator stretches the ground by 1 / cos(latitude), which is cosh(y / a).
  const double stretch = system.kind == CoordinateSystem::Kind::web_mercator
                             ? hyperbolic_cosine(middle / equatorial_radius)
                             : 1;
  return {step_x * system.metres_per_unit / stretch, step_y * system.metres_per_unit / stretch};
}

}  // namespace corrie
