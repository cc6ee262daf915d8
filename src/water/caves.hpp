// The pipes of roofed spans, and the pressure in flooded ones.
//
// Full spans that touch form a group with one head, found so that the group gives what it is given:
// water cannot be squeezed. That is what carries pressure round a U-bend within one step.
#pragma once

#include <vector>

#include "water/cycle.hpp"
#include "water/pipes.hpp"

namespace corrie {

// The caves' part in one step of the liquid. It costs nothing in a realm without caves.
class CaveStep {
 public:
  // Decides the flux of each cave pipe from the old levels. Tiles that pressure reaches are added
  // to `awake`.
  CaveStep(Tiles& tiles, const Jobs& jobs, TileSet& awake);

  // Moves that flux into and out of one tile's spans, and returns whether there was any.
  bool apply(Tile& tile, TileId id) const;

  // Spreads what the ends of each group gained or lost over the whole of it.
  void level_groups(Cycle& cycle) const;

 private:
  void find_groups(const Tiles& tiles, TileSet& awake);
  void press(const Tiles& tiles, std::vector<SpanId> group);
  void plan(Tiles& tiles, TileId id);
  [[nodiscard]] Units head(const Tiles& tiles, SpanId span) const;

  std::vector<std::vector<SpanId>> moving_groups_;
  std::vector<std::vector<Units>> heads_;  // by tile and roofed span; read only for full ones
  std::vector<std::vector<Energy>> heat_;  // by tile and cave pipe: what its outflow carries
};

}  // namespace corrie
