// A column's chunks and its tile of water, to and from the arrays that session.fbs describes.
#pragma once

#include "client/messages.hpp"
#include "client/runs.hpp"
#include "voxel/terrain_column.hpp"
#include "water/tile.hpp"

namespace corrie::wire {

inline constexpr std::size_t chunk_words = std::size_t{chunk_side} * chunk_side * chunk_side;

// The planes before `outside` have levels. The others are flat.
inline constexpr std::size_t voxel_planes = static_cast<std::size_t>(Plane::outside);
inline constexpr std::size_t flat_planes = static_cast<std::size_t>(Plane::MAX) + 1 - voxel_planes;

template <class T>
struct ByFlatPlane {
  std::array<T, flat_planes> all{};

  T& operator[](Plane plane) { return all.at(static_cast<std::size_t>(plane) - voxel_planes); }
  const T& operator[](Plane plane) const {
    return all.at(static_cast<std::size_t>(plane) - voxel_planes);
  }
};

// Takes a TerrainColumn, const or not.
auto& stack_of(auto& column, Plane plane) {
  const auto number = static_cast<std::size_t>(plane);
  return number == 0 ? column.matter : column.properties.at(number - 1);
}

// What is blank has no words, and no chunk.
Words words_of(const Chunk* chunk);
Page<Chunk> chunk_of(const Words& words);

// Of a plane from `water` on. The flow is rounded, so that a steady one seldom changes.
Words words_of(const Tile& tile, Plane plane);
// The tile lies on the same ground as the one that they came from, and has air if they have any.
void fill_tile(Tile& tile, const ByFlatPlane<Words>& planes);

}  // namespace corrie::wire
