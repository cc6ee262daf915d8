// A voxel's material and its amount of solid share one word, since they are read together and have
// their detail in the same places. Air has no solid, and all else has some, so air alone is zero.
#pragma once

#include "corrie/materials.hpp"
#include "voxel/chunk.hpp"

namespace corrie {

inline constexpr int solid_bits = 20;
inline constexpr int material_bits = 12;
static_assert(full_voxel < 1 << solid_bits && Materials::capacity == 1 << material_bits);

constexpr Word matter_of(MaterialId id, Units solid = full_voxel) {
  return id == material::air || solid <= 0 ? 0 : Word{id} << solid_bits | static_cast<Word>(solid);
}

constexpr MaterialId material_in(Word matter) {
  return static_cast<MaterialId>(matter >> solid_bits);
}

constexpr Units solid_in(Word matter) {
  return static_cast<Units>(matter & ((Word{1} << solid_bits) - 1));
}

// Light and grid movement know only whole voxels, so they round partial solid to the nearest.
constexpr bool mostly_solid(Word matter) {
  return solid_in(matter) > full_voxel / 2;
}

}  // namespace corrie
