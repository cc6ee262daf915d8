#include "water/tuning.hpp"

#include <array>

namespace corrie {

std::span<const Tunable> tunables() {
  static constexpr auto all = std::to_array<Tunable>({
      {"gravity", "m/s^2", 0, 1000, &Constants::gravity},
      {"friction", "", 0, 1000, &Constants::friction},
      {"simultaneous_movement", "", 0, 1, &Constants::simultaneous_movement},
      {"movement_cost", "", 0, 1e6, &Constants::movement_cost},
      {"flow_rate", "steps a tick", 0, 16, &Constants::flow_rate},
      {"evaporation_rate", "micrometres a tick", 0, 1e6, &Constants::evaporation_rate},
      {"evaporation_heat", "kelvin", 0, 1e6, &Constants::evaporation_heat},
      {"evaporation_minimum", "micrometres", 0, 1e12, &Constants::evaporation_minimum},
      {"saturation", "units a voxel", 0, 1e6, &Constants::saturation},
      {"vapour_rise", "voxels a tick", 0, 2, &Constants::vapour_rise},
      {"cloud_ceiling", "metres", 0, 1e9, &Constants::cloud_ceiling},
      {"rain_height", "metres", 0, 1e9, &Constants::rain_height},
      {"drop_size", "units", 1, 1e6, &Constants::drop_size},
      {"terminal_speed", "m/s", 0.01, 100, &Constants::terminal_speed},
      {"conduction", "", 0, 8, &Constants::conduction},
      {"fracture_budget", "steps a tick", 1, 1e15, &Constants::fracture_budget, false},
      {"settle_after", "seconds", 0, 1e9, &Constants::settle_after, false},
      {"shattering", "", 0, 1, &Constants::shattering, false},
      {"overloading", "", 0, 1, &Constants::overloading, false},
      {"sun", "kelvin", 0, 500, &Climate::sun},
      {"day_length", "seconds", 0.001, 1e9, &Climate::day_length},
      {"airing", "share a tick", 0, 1, &Climate::airing},
      {"temperature", "kelvin", 0, 500, &Climate::temperature},
      {"lapse_rate", "kelvin a kilometre", 0, 1e4, &Climate::lapse_rate},
      {"humidity", "share of saturation", 0, 2, &Climate::humidity},
      {"moisture", "units a column a tick", 0, 1e4, &Climate::moisture},
      {"wind_x", "m/s", -1000, 1000, &Climate::wind_x},
      {"wind_z", "m/s", -1000, 1000, &Climate::wind_z},
      {"soaking", "units a tick", 0, 1e6, &Climate::soaking},
      {"drying", "units a tick", 0, 1000, &Climate::drying},
      {"time_lapse", "", 1e-6, 1e9, &Climate::time_lapse},
  });
  return all;
}

Climate Climate::temperate(double voxel_size) {
  return {.sun = 10,
          .airing = 0.005,
          .temperature = 112,
          .lapse_rate = 10,
          .humidity = 0.7,
          .moisture = 10,
          .wind_x = 0.9,
          .wind_z = 0.35,
          .soaking = 1.5,
          .drying = 1,
          .time_lapse = 4 * voxel_size};
}

}  // namespace corrie
