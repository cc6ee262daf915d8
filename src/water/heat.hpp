// Energy is stored as an integer, and temperature follows from it:
//   warmth = energy / capacity,
// where warmth is in hundredths of a kelvin above the initial temperature, and a unit of water has
// a capacity of one. Whatever has never been heated or cooled therefore holds zero.
#pragma once

#include <bit>
#include <cstdint>

#include "corrie/ledger.hpp"

namespace corrie {

using Energy = std::int64_t;

inline constexpr double warmth_per_kelvin = 100;

constexpr double warmth_of(double kelvin) {
  return (kelvin - initial_temperature) * warmth_per_kelvin;
}
constexpr double kelvin_of(double warmth) {
  return initial_temperature + warmth / warmth_per_kelvin;
}

// For one unit of water. The latent heats are those of real water.
inline constexpr Energy heat_of_vaporisation = 58'500;
inline constexpr Energy heat_of_fusion = 8'000;
inline constexpr Energy heat_in_ice = static_cast<Energy>(warmth_of(freezing_point));

// For one voxel. Air has thirty times its real capacity, as it holds more than its real vapour.
inline constexpr std::int32_t solid_capacity = 500'000;
inline constexpr std::int32_t air_capacity = 10'000;

// Adding this to a double below 2^51 leaves its nearest integer in the low bits. The kernels round
// in that way too, since most processors cannot convert vectors of 64-bit integers.
inline constexpr double rounding_bias = 0x1.8p52;

constexpr Energy round_energy(double energy) {
  return std::bit_cast<Energy>(energy + rounding_bias) - std::bit_cast<Energy>(rounding_bias);
}

// The heat that `amount` of water makes by stopping: v^2 / 2, over 4,186 J/(kg K).
constexpr Energy heat_of_impact(std::int64_t amount, double metres_a_second) {
  return round_energy(static_cast<double>(amount) * metres_a_second * metres_a_second / 2 / 4186 *
                      warmth_per_kelvin);
}

// Some liquid, and the heat in it.
struct Parcel {
  std::int64_t amount = 0;
  Energy heat = 0;

  // Splits off that much, with its share of the heat.
  constexpr Parcel take(std::int64_t part) {
    const double share = static_cast<double>(part) / static_cast<double>(amount > 0 ? amount : 1);
    const Parcel taken{
        part, part == amount ? heat : static_cast<Energy>(static_cast<double>(heat) * share)};
    *this += -taken;
    return taken;
  }
  constexpr Parcel& operator+=(Parcel other) {
    amount += other.amount;
    heat += other.heat;
    return *this;
  }
  constexpr Parcel operator-() const { return {-amount, -heat}; }
};

// What has crossed the realm's boundary. A positive amount came in.
struct Exchange {
  Total water_added = 0, water_removed = 0, energy_added = 0, energy_removed = 0;

  void book(Parcel parcel) {
    water_added += parcel.amount > 0 ? parcel.amount : 0;
    water_removed -= parcel.amount < 0 ? parcel.amount : 0;
    energy_added += parcel.heat > 0 ? parcel.heat : 0;
    energy_removed -= parcel.heat < 0 ? parcel.heat : 0;
  }
  Exchange& operator+=(const Exchange& other) {
    water_added += other.water_added;
    water_removed += other.water_removed;
    energy_added += other.energy_added;
    energy_removed += other.energy_removed;
    return *this;
  }
};

}  // namespace corrie
