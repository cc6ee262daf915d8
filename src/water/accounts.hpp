// What a realm's water comes to. Each is counted afresh from the state, and never from another.
#pragma once

#include "water/cycle.hpp"

namespace corrie {

WaterLedger count_water(const Cycle& cycle);
EnergyLedger count_energy(const Cycle& cycle);
// It does not depend on the order in which the tiles were made.
Hash hash_of(const Cycle& cycle);

struct WaterMemory {
  std::size_t water = 0, vapour = 0, heat = 0;  // bytes
};
WaterMemory count_memory(const Cycle& cycle);

}  // namespace corrie
