// The open space of a 32x32 column of chunks, as vertical runs: all that water needs to know of the
// terrain. A gap begins on top of solid (which may fill part of a voxel) or on the realm's floor,
// and ends under the next voxel that holds any solid.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "corrie/ledger.hpp"

namespace corrie {

inline constexpr int chunk_side = 32;

// The ceiling of a gap that reaches the top of the realm.
inline constexpr Units open_sky = std::numeric_limits<Units>::max();

struct Gap {
  Units floor = 0;
  Units ceiling = open_sky;
  float permeability = 0;  // of the material under it, from 0 to 1
};

struct Gaps {
  // Column (x, z) is number z * chunk_side + x.
  std::array<std::uint32_t, chunk_side * chunk_side + 1> first{};
  std::array<bool, chunk_side * chunk_side> outside{};  // past the realm's size, or marked outside
  std::vector<Gap> gaps;

  // From the lowest up. There are none in a column that is outside, or solid throughout.
  [[nodiscard]] std::span<const Gap> column(int x, int z) const {
    const int number = z * chunk_side + x;
    return std::span(gaps).subspan(first[number], first[number + 1] - first[number]);
  }
};

}  // namespace corrie
