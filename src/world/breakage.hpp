// What a realm keeps for the breaking of its terrain. One that has not been edited since it was
// built has none.
#pragma once

#include <vector>

#include "fracture/connectivity.hpp"
#include "fracture/piece_grid.hpp"

namespace corrie {

struct Breakage {
  Connectivity connectivity;
  std::vector<Box> unweighed;  // where the loads have changed, and have not been found to hold
  Total water_lent = 0;        // to pieces, less what they have given back

  // Such a one does not count toward the realm's hash, and is not saved.
  [[nodiscard]] bool blank() const {
    return connectivity.idle() && unweighed.empty() && water_lent == 0;
  }
  void weigh_again(const Box& box);

  void hash_into(Hasher& hasher) const;
  [[nodiscard]] Value save(Saver& saver) const;
  static Breakage load(const Reader& link, Loader& loader, const Terrain& terrain);
};

// Voxels that have just left the terrain, where they were in it, and what went with them.
struct Fragment {
  PieceGrid grid;
  double heat = initial_temperature;
  std::int64_t soaked = 0;
  bool rubble = false;
};

}  // namespace corrie
