// Turns a tile's spans into cells, nodes and the openings between them.
#pragma once

#include "water/tiles.hpp"

namespace corrie {

// Its openings into other tiles are closed until they are linked.
AirShape shape_air(const Setting& setting, const Tile& tile);

// Air at the initial temperature, with no vapour.
Air dry_air(const AirShape& shape);

// Joins the air of each of these tiles to that of the tiles beside it.
void link_air(Tiles& tiles, const TileSet& changed);

// Gives air to those of the tiles that have none.
void give_air(const Setting& setting, Tiles& tiles, std::span<const TileId> list);

}  // namespace corrie
