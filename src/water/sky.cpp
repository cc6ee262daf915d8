#include "water/sky.hpp"

#include <cmath>
#include <numbers>

#include "core/maths.hpp"

namespace corrie {
namespace {

constexpr float radiation_a_tick = 1.F / 256;

// A realm's first tick is at sunrise.
double sun_height(const Setting& setting) {
  const double days =
      static_cast<double>(setting.tick) / setting.tick_rate / setting.climate.day_length;
  return std::max(sine(2 * std::numbers::pi * (days - std::floor(days))), 0.);
}

float growth(float warmth) {
  float root = std::clamp(1 + warmth * (saturation_growth / 16), 0.F, greatest_growth_root);
  for (int squaring = 0; squaring < 4; ++squaring) root *= root;
  return root;
}

}  // namespace

Sky::Sky(const Setting& setting)
    : height(divide_up(setting.terrain.size().y, cell_side)),
      sun(setting.climate.sun * sun_height(setting) * warmth_per_kelvin),
      lapse(setting.climate.lapse_rate / 1000 * setting.voxel_size * warmth_per_kelvin),
      airing(setting.climate.airing),
      radiation(setting.climate.sun > 0 ? std::max(airing, radiation_a_tick) : airing) {
  const AirLayout layout{.height = height};
  const double cells = std::ceil(setting.constants.cloud_ceiling / setting.voxel_size / cell_side);
  ceiling = static_cast<int>(std::clamp<double>(cells, 1, height));
  front_base = std::max(ceiling - front_cells, 0);
  const int front_top = std::min(ceiling * cell_side, setting.terrain.size().y);
  front = setting.climate.moisture * air_ticks / (front_top - front_base * cell_side);

  for (auto* profile : {&saturation, &warmth, &vapour, &cloud}) profile->resize(layout.stride());
  for (int y = 0; y < height; ++y) {
    const double middle = y + 0.5;
    saturation[y] = setting.constants.saturation * (1 - std::min(middle / ceiling, 1.) / 2);
    warmth[y] =
        std::max(warmth_of(setting.climate.temperature) - lapse * middle * cell_side, warmth_of(0));
    if (y < ceiling) vapour[y] = setting.climate.humidity * saturation[y] * growth(warmth[y]);
    if (y >= front_base && y < ceiling && front > 0)
      cloud[y] = hanging_cloud + steps_to_shed * front;
  }
}

}  // namespace corrie
