// The numbers that govern a realm. Each can be set in a scene and tuned while the world runs.
//
// These are plain values, which a world copies. To change a world's own, apply a Tune.
#pragma once

namespace corrie {

struct Constants {
  double gravity = 5;                 // m/s^2
  double friction = 1;                // grid movement only
  bool simultaneous_movement = true;  // grid movement only
  double movement_cost = 0.000002;    // grid movement only

  double flow_rate = 1;  // steps of the liquid a tick

  double evaporation_rate = 8;           // micrometres of depth a tick
  double evaporation_heat = 120;         // water cooler than this does not evaporate
  double evaporation_minimum = 120'000;  // nor does water shallower than this, in micrometres

  double saturation = 100;     // units of vapour that a voxel holds at the initial temperature
  double vapour_rise = 0.02;   // voxels a tick
  double cloud_ceiling = 1e9;  // metres above the realm's floor; its top, if that is lower

  double rain_height = 0;     // metres above the realm's floor; lower cloud stays as fog
  double drop_size = 64;      // units; less cloud than this does not fall
  double terminal_speed = 9;  // m/s

  double conduction = 1;  // scales how fast heat spreads

  double fracture_budget = 250'000;  // steps a tick in the search for what an edit has cut off
  double settle_after = 0;           // seconds at rest until a piece becomes terrain; 0 for never
  bool shattering = true;            // whether a hard blow breaks a piece
  bool overloading = false;          // whether terrain gives way under more than its load capacity

  friend bool operator==(const Constants&, const Constants&) = default;
};

// The weather that reaches a realm from outside. By default there is none.
struct Climate {
  double sun = 0;            // kelvin by which the noon sun warms open ground
  double day_length = 120;   // seconds
  double airing = 0;         // the share of the open air that the wind replaces in a tick
  double temperature = 115;  // of that air, at the realm's floor
  double lapse_rate = 0;     // kelvin by which it is colder each kilometre up
  double humidity = 0;       // its vapour, as a share of what it can hold
  double moisture = 0;       // units a column a tick that fronts bring in, on average
  double wind_x = 0;         // m/s
  double wind_z = 0;         // m/s
  double soaking = 0;        // units a tick that ground of permeability 1 takes in
  double drying = 0;         // units a tick that puddles and soil give up to dry air
  double time_lapse = 1;     // seconds of wind and of falling that pass in each second

  // Sun, wind and showers, paced so that they look alike at any voxel size (in metres).
  static Climate temperate(double voxel_size);

  friend bool operator==(const Climate&, const Climate&) = default;
};

// What lies beyond the sides of a realm: walls, or a drop that takes away what flows over it.
enum class Edges { closed, open };

}  // namespace corrie
