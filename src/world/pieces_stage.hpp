// Where pieces meet the rest of a world: in its tick, its commands and its accounts. A realm in
// which nothing has broken pays a look at two empty pages.
#pragma once

#include <span>

#include "world/state.hpp"

namespace corrie {

// The fracture stage: pieces that were struck shatter, those that have rested long enough settle,
// and what was cut off or overloaded comes loose.
void fracture(WorldState& state, std::span<const RealmIndex> realms, std::uint64_t tick,
              Deferred& later);

// Wakes the pieces on which the water no longer acts as it did when they came to rest.
void stir_pieces(WorldState& state, std::span<const RealmIndex> realms);

// Does to a realm's pieces and bodies what a command has just done to its land.
void reach_pieces(WorldState& state, RealmIndex index, const Action& action);

// Whether any is waiting to settle.
bool pieces_pending(const WorldState& state, RealmIndex index);

struct PieceCount {
  std::int64_t voxels = 0;
  Total biomass = 0;
  WaterLedger water;  // to be added to that of the realm's water
};
PieceCount count_pieces(const WorldState& state, RealmIndex index);

}  // namespace corrie
