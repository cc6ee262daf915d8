#pragma once

#include <cstdint>

#include "core/jobs.hpp"
#include "corrie/constants.hpp"
#include "corrie/ledger.hpp"
#include "voxel/terrain.hpp"

namespace corrie {

// What a realm tells its water. It is passed to every call, and is cheap to make.
struct Setting {
  const Terrain& terrain;
  const Constants& constants;
  const Climate& climate;
  const Jobs& jobs;
  Edges edges = Edges::closed;
  double voxel_size = 1;  // metres
  double tick_rate = 20;
  std::uint64_t seed = 0;
  std::uint64_t tick = 0;  // ticks completed so far

  // The height of the realm's top.
  [[nodiscard]] Units brim() const { return terrain.size().y * full_voxel; }
  [[nodiscard]] double units_in(double metres) const { return metres / voxel_size * full_voxel; }
  // How long wind blows and rain falls in that many ticks.
  [[nodiscard]] double weather_seconds(int ticks) const {
    return ticks / tick_rate * climate.time_lapse;
  }
};

}  // namespace corrie
