// Matter and energy are integers, and are counted exactly.
//
// A ledger is a count at one moment, which costs about a tick to take.
#pragma once

#include <cstdint>
#include <string>

namespace corrie {

// An amount of matter, or a height in the same measure: a millionth of a voxel.
using Units = std::int32_t;
inline constexpr Units full_voxel = 1'000'000;

// Temperatures are in kelvin, counted from an origin of Corrie's own.
inline constexpr double freezing_point = 100;
inline constexpr double initial_temperature = 115;

// A ledger's sum over a world, which can pass 2^64.
__extension__ using Total = __int128;
std::string to_string(Total total);

// In units. Each figure is counted on its own, and liquid + vapour + bound == added - removed.
struct WaterLedger {
  Total liquid = 0;  // standing, flowing or falling
  Total vapour = 0;  // borne by the air, cloud included
  Total bound = 0;   // in soil, ice and living things
  Total added = 0;
  Total removed = 0;

  [[nodiscard]] bool balances() const { return liquid + vapour + bound == added - removed; }
  friend bool operator==(const WaterLedger&, const WaterLedger&) = default;
};

// One unit of energy warms one unit of water by a hundredth of a kelvin. Liquid water and ground at
// the initial temperature count as zero, and stored + latent == added - removed.
struct EnergyLedger {
  Total stored = 0;  // what a thermometer would show
  Total latent = 0;  // held by vapour, less what ice has given up
  Total added = 0;
  Total removed = 0;

  [[nodiscard]] bool balances() const { return stored + latent == added - removed; }
  friend bool operator==(const EnergyLedger&, const EnergyLedger&) = default;
};

// In units, and living + dead == added - removed.
struct BiomassLedger {
  Total living = 0;
  Total dead = 0;     // remains, dead plants, and what is in the terrain
  Total added = 0;    // grown, spawned or built
  Total removed = 0;  // breathed out, rotted, burnt, destroyed or dug

  [[nodiscard]] bool balances() const { return living + dead == added - removed; }
  friend bool operator==(const BiomassLedger&, const BiomassLedger&) = default;
};

}  // namespace corrie
