// Reading the columns of chunks that are not resident. It works on copies, a few at a time, so it
// changes no realm and needs little memory.
#pragma once

#include <span>

#include "corrie/layers.hpp"
#include "world/realm.hpp"

namespace corrie {

// What a read needs of a column.
enum class Wanted : std::uint8_t {
  stored,  // only what was stored, such as water
  voxels,
  neighbours,  // the voxels of the columns round it, too
};

// Calls visit(land, part) with the part of the box in each absent column that has what is wanted,
// and a realm in which that column can be read.
void for_each_absent(const Realm& realm, const Box& box, Wanted wanted, const Jobs& jobs,
                     FunctionRef<void(const Realm& land, const Box& part)> visit);

// Fills in a map of ground or material, in [z][x] order, where only the generator has the column.
void map_generated(const Realm& realm, MapLayer layer, const Box& box, const Jobs& jobs,
                   std::span<float> map);

// Reads every stored column, and throws Error unless they hold what the ledgers say they do.
void audit_stored(const Realm& realm, const Jobs& jobs);

}  // namespace corrie
