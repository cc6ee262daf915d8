// Turns the terrain's gaps into spans and pipes.
#pragma once

#include "water/tiles.hpp"

namespace corrie {

// Gives a tile a new bed, with dry spans and no cave pipes.
void lay_bed(const Setting& setting, Tile& tile);

// Joins a tile's spans to the roofed ones round them. A pipe that `before` also had keeps its flux.
void lay_cave_pipes(const Setting& setting, Tiles& tiles, TileId id, const Tile& before);

inline void lay_cave_pipes(const Setting& setting, Tiles& tiles, TileId id) {
  lay_cave_pipes(setting, tiles, id, tiles[id]);
}

}  // namespace corrie
