// Any set of voxels, with all that a terrain stores of them, as vertical runs. It is how voxels
// leave a terrain and enter it in bulk.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <map>
#include <vector>

#include "voxel/chunk.hpp"

namespace corrie {

// One voxel's words: see matter.hpp. All are zero for air.
struct Stuff {
  enum Property : std::uint8_t { biomass, flags, mass, min_speed, max_speed, load_capacity, count };

  Word matter = 0;
  std::array<Word, count> own{};  // the bits of each value plus one, or zero for its material's

  friend auto operator<=>(const Stuff&, const Stuff&) = default;
};

// Numbers each kind of stuff, in the order in which it is first seen.
class Stuffs {
 public:
  std::uint32_t number(const Stuff& stuff) {
    const auto [at, fresh] = numbers_.try_emplace(stuff, all_.size());
    if (fresh) all_.push_back(stuff);
    return at->second;
  }
  const Stuff& operator[](std::uint32_t number) const { return all_[number]; }
  [[nodiscard]] const std::vector<Stuff>& all() const { return all_; }

 private:
  std::vector<Stuff> all_;
  std::map<Stuff, std::uint32_t> numbers_;
};

struct VoxelRun {
  std::int32_t x = 0, z = 0, low = 0, high = 0;
  std::uint32_t stuff = 0;

  friend auto operator<=>(const VoxelRun&, const VoxelRun&) = default;
};

// Adds a run to the end, or lengthens the last if it goes on from that.
inline void append(std::vector<VoxelRun>& runs, const VoxelRun& run) {
  VoxelRun* const last = runs.empty() ? nullptr : &runs.back();
  if (last != nullptr && last->x == run.x && last->z == run.z && last->high == run.low &&
      last->stuff == run.stuff) {
    last->high = run.high;
  } else if (run.low < run.high) {
    runs.push_back(run);
  }
}

// Calls visit(voxel, stuff) for each.
template <class Visit>
void for_each_voxel(const std::vector<VoxelRun>& runs, const Visit& visit) {
  for (const VoxelRun& run : runs) {
    for (Int3 at = {run.x, run.low, run.z}; at.y < run.high; ++at.y) visit(at, run.stuff);
  }
}

struct VoxelRuns {
  Stuffs stuffs;
  std::vector<VoxelRun> runs;  // no two overlap
};

}  // namespace corrie
