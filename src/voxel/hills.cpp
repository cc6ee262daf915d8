#include "voxel/hills.hpp"

#include <algorithm>

#include "core/maths.hpp"
#include "core/random.hpp"
#include "voxel/terrain.hpp"

namespace corrie {
namespace {

struct Octave {
  double length;  // voxels
  double share;   // of the relief
};

constexpr std::array<Octave, 5> hill_octaves = {
    {{1100, 0.45}, {370, 0.32}, {130, 0.16}, {47, 0.055}, {17, 0.015}}};
constexpr double lowest_hollow = 4;  // voxels
constexpr double greatest_relief = 160;
constexpr double sand_line =
    0.3;  // shares of the relief: sand lies below this, and rock above the next
constexpr double tree_line = 0.7;

}  // namespace

// Each octave is turned against the last, by the angle of a 3-4-5 triangle, to hide its lattice.
Hills::Surface Hills::surface(std::int32_t x, std::int32_t z) const {
  double east = x;
  double south = z;
  double share = 0;
  for (std::uint64_t seed = random_bits(seed_, purpose("hills"));
       const Octave& octave : hill_octaves) {
    const double turned = 0.8 * east - 0.6 * south;
    south = 0.6 * east + 0.8 * south;
    east = turned;
    share += octave.share * noise(seed++, east / octave.length, south / octave.length);
  }
  const double relief = std::min(0.75 * size_.y - lowest_hollow, greatest_relief);
  return {
      static_cast<Units>((lowest_hollow + share * relief) * full_voxel),
      share < sand_line ? material::sand : (share < tree_line ? material::soil : material::rock)};
}

// A stack does not know where it lies, so it can be built as the whole of a small terrain.
Hills::Made Hills::make(StackKey key) const {
  const Box part = key.clip({{}, size_});
  Heightfield field = {.columns = part.size().x, .rows = part.size().z, .datum = 0};
  for (std::int32_t z = part.low.z; z < part.high.z; ++z) {
    for (std::int32_t x = part.low.x; x < part.high.x; ++x) {
      const Surface ground = surface(x, z);
      field.heights.push_back(static_cast<double>(ground.top) / full_voxel);
      field.cover.push_back(ground.cover);
    }
  }
  const Terrain alone = Terrain::from(field, part.size());
  return {alone.column({0, 0}), alone.solid_voxels()};
}

}  // namespace corrie
