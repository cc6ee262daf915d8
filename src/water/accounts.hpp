// What a realm's water comes to. Each is counted afresh from the state, and never from another.
#pragma once

#include "water/cycle.hpp"

namespace corrie {

// Each adds to the ledger that it is given.
WaterLedger count_water(const Cycle& cycle, WaterLedger ledger = {});
EnergyLedger count_energy(const Cycle& cycle, EnergyLedger ledger = {});

// The share of both ledgers that some tiles have.
struct Holdings {
  WaterLedger water;
  EnergyLedger energy;

  Holdings& add(const Holdings& other, int sign = 1);
  void hash_into(Hasher& hasher) const { hasher.add(water, energy); }
  friend bool operator==(const Holdings&, const Holdings&) = default;
};
Holdings holdings_of(const Tile& tile);

// It does not depend on the order in which the tiles were made.
Hash hash_of(const Cycle& cycle);

struct WaterMemory {
  std::size_t water = 0, vapour = 0, heat = 0;  // bytes
};
WaterMemory count_memory(const Cycle& cycle);

}  // namespace corrie
