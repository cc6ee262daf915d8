#include "formats/cloud_cover.hpp"

#include <cmath>
#include <utility>

#include "core/random.hpp"

namespace corrie {
namespace {

constexpr int shadow_offset = 16;  // pixels

// Adds smooth noise, of up to `height` either way, whose bumps are `size` pixels across.
void add_noise(FloatPlane& field, int size, float height) {
  const FloatPlane lattice(field.columns / size + 1, field.rows / size + 1);
  const auto draw = [&](int x, int y) {
    return static_cast<float>(2 * random_fraction(purpose("billows"), size, x, y) - 1);
  };
  const FloatPlane noise = enlarged(field_like(lattice, draw), size, Enlarging::smooth);
  for (int y = 0; y < field.rows; ++y) {
    for (int x = 0; x < field.columns; ++x) field(x, y) += height * noise(x, y);
  }
}

}  // namespace

CloudCover::CloudCover(const FloatPlane& water, int scale, float voxel_size) {
  const float wisp = 2e-5F * voxel_size;
  if (std::ranges::max(water.values) < wisp) return;
  const FloatPlane soft = blurred(water, 2);
  const float thick = std::max(quantile(soft.values, 0.995), 4 * wisp);
  // Under an overcast sky only the thicker part is drawn.
  const float thin = std::min(quantile(soft.values, 0.7), 0.6F * thick);
  const auto share = [&](int x, int y) {
    return std::clamp((soft(x, y) - thin) / (thick - thin), 0.0F, 1.1F);
  };
  thickness_ = enlarged(field_like(soft, share), scale, Enlarging::smooth);

  FloatPlane billows(thickness_.columns, thickness_.rows);
  float height = 0.6F;
  for (const int size : {53, 26, 13, 6, 3}) {
    add_noise(billows, size, height);
    height *= 0.52F;
  }
  for (std::size_t i = 0; i < billows.values.size(); ++i) {
    float& thickness = thickness_.values[i];
    thickness += billows.values[i] * ease(0, 0.35F, thickness);
  }
  shadow_ = blurred(field_like(thickness_, [&](int x, int y) { return opacity(x, y); }), 4);
}

float CloudCover::opacity(int x, int y) const {
  return 0.8F * ease(0.12F, 0.95F, thickness_(x, y));
}

Colour CloudCover::colour(int x, int y) const {
  const float towards_sun = nearest(thickness_, x - 4, y - 4) - thickness_(x, y);
  return mix({255, 255, 255}, {218, 225, 238}, ease(-0.06F, 0.25F, towards_sun));
}

float CloudCover::shadow(int x, int y) const {
  return 0.33F * nearest(shadow_, x - shadow_offset, y - shadow_offset);
}

}  // namespace corrie
