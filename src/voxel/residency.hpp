// Which of a terrain's 32x32 columns of chunks are in memory. It lists either those that are or
// those that are not, so it stays small however wide the terrain is.
#pragma once

#include <set>

#include "core/hash.hpp"
#include "voxel/grid.hpp"

namespace corrie {

struct Residency {
  bool lists_resident = false;
  std::set<StackKey> listed;
  Total biomass = 0;  // of the columns that have been taken out

  [[nodiscard]] bool contains(StackKey key) const { return listed.contains(key) == lists_resident; }
  void hash_into(Hasher& hasher) const {
    hasher.add(lists_resident, biomass);
    for (const StackKey key : listed) hasher.add(key);
  }
};

}  // namespace corrie
