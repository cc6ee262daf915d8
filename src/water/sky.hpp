// What the climate and the constants come to at each height, at one tick.
#pragma once

#include <vector>

#include "water/air.hpp"
#include "water/setting.hpp"

namespace corrie {

// Saturation grows by 6.5% a kelvin, as e^x, which is taken as (1 + x / 16)^16.
inline constexpr float saturation_growth = 0.00065F;  // for one unit of warmth
inline constexpr float greatest_growth_root = 1.5F;

inline constexpr int front_cells = 3;      // how thick a front is, under the ceiling
inline constexpr Units hanging_cloud = 8;  // units a voxel that do not fall
inline constexpr int steps_to_shed = 4;    // a step of the air sheds this part of the rest

struct Sky {
  explicit Sky(const Setting& setting);

  int height;      // of the realm, in cells
  int ceiling;     // vapour stays in the cells below this one
  int front_base;  // the lowest cell of a front
  double front;    // units a voxel that fronts bring in a step of the air, on average
  float sun;       // the warmth that it adds to open ground
  float lapse;     // warmth lost in one voxel of height
  // The shares, in a tick, by which open air and open ground come to the climate's temperature.
  float airing, radiation;

  // By cell.
  std::vector<float> saturation;  // units a voxel, at the initial temperature
  std::vector<float> warmth;      // of the air that the wind brings
  std::vector<float> vapour;      // units in a voxel of that air
  std::vector<float> cloud;       // likewise
};

// Whether the climate acts everywhere, wet or dry.
inline bool acts_everywhere(const Climate& climate) {
  return climate.sun > 0 || climate.airing > 0 || climate.moisture > 0 ||
         (climate.humidity > 0 && (climate.wind_x != 0 || climate.wind_z != 0));
}

}  // namespace corrie
