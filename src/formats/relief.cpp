#include "formats/relief.hpp"

#include <cmath>
#include <utility>

namespace corrie {
namespace {

constexpr float sun_rise = 0.8F;  // the tangent of its height in the sky
constexpr float root_two = 1.41421356F;

std::pair<float, float> gradient(const FloatPlane& heights, int x, int y) {
  return {(nearest(heights, x + 1, y) - nearest(heights, x - 1, y)) / 2,
          (nearest(heights, x, y + 1) - nearest(heights, x, y - 1)) / 2};
}

void exaggerate(FloatPlane& heights) {
  constexpr float wanted_slope = 0.75F;  // of the steepest tenth
  constexpr int stride = 3;
  std::vector<float> slopes;
  for (int y = 0; y < heights.rows; y += stride) {
    for (int x = 0; x < heights.columns; x += stride) {
      if (const float slope = slope_at(heights, x, y); slope > 1e-4F) slopes.push_back(slope);
    }
  }
  const float steep = std::max(quantile(std::move(slopes), 0.9), 1e-3F);
  const float factor = std::clamp(std::pow(wanted_slope / steep, 0.8F), 0.7F, 8.0F);
  for (float& height : heights.values) height *= factor;
}

// How much of the sun each pixel sees. The top of the shadows is carried along its rays.
FloatPlane unshadowed(const FloatPlane& heights) {
  FloatPlane top = heights;
  for (int y = 1; y < top.rows; ++y) {
    for (int x = 1; x < top.columns; ++x) {
      top(x, y) = std::max(top(x, y), top(x - 1, y - 1) - sun_rise * root_two);
    }
  }
  for (std::size_t i = 0; i < top.values.size(); ++i) {
    top.values[i] = 1 - ease(0, 4, top.values[i] - heights.values[i]);
  }
  return blurred(std::move(top), 1);
}

}  // namespace

float slope_at(const FloatPlane& heights, int x, int y) {
  const auto [east, south] = gradient(heights, x, y);
  return std::sqrt(east * east + south * south);
}

Relief::Relief(FloatPlane heights) {
  exaggerate(heights);
  sun_ = unshadowed(heights);
  sky_ = FloatPlane(heights.columns, heights.rows, 1);

  // Ground that lies under the mean of its surroundings sees less sky, and a crest sees more.
  for (const int radius : {4, 20}) {
    const FloatPlane around = blurred(heights, radius);
    for (std::size_t i = 0; i < sky_.values.size(); ++i) {
      const float above = (heights.values[i] - around.values[i]) / static_cast<float>(radius);
      sky_.values[i] += 0.3F * above / (0.6F + std::abs(above));
    }
  }

  for (int y = 0; y < heights.rows; ++y) {
    for (int x = 0; x < heights.columns; ++x) {
      const auto [east, south] = gradient(heights, x, y);
      const float upright = 1 / std::sqrt(1 + east * east + south * south);
      const float facing = upright * (1 + (east + south) / (root_two * sun_rise));
      // Light wraps a little past the edge of shadow, so that dark slopes keep their shapes.
      const float wrapped = (facing + std::sqrt(facing * facing + 0.1F)) / 2.049F;
      sun_(x, y) = wrapped * (0.55F + 0.45F * sun_(x, y));
      sky_(x, y) *= 0.6F + 0.4F * upright;
    }
  }
}

Colour Relief::lit(Colour surface, int x, int y) const {
  // Light adds up linearly, and a square root is near enough to sRGB's curve.
  const auto light = [&](float from_sun) {
    return std::sqrt(from_sun * sun_(x, y) + (1 - from_sun) * sky_(x, y));
  };
  return {surface.red * light(0.79F), surface.green * light(0.71F), surface.blue * light(0.58F)};
}

}  // namespace corrie
