// Tiles leave memory and return with their columns of chunks. Meanwhile the place is a wall to the
// tiles beside it, and the water in it stands still. Only its speed through the sides and through
// caves is lost.
#pragma once

#include <optional>

#include "core/archive.hpp"
#include "water/accounts.hpp"
#include "water/cycle.hpp"

namespace corrie {

// A tile as it is with nothing beside it.
struct PackedTile {
  Tile tile;
  Edges edges;  // as they were when its bed was laid
  bool unsettled;

  [[nodiscard]] Hash hash() const;
  [[nodiscard]] Value save(Saver& saver) const;
};

// Nothing where there is no tile, or only one that no water or heat has reached.
std::optional<PackedTile> pack_tile(const Cycle& cycle, Edges edges, StackKey key);

// Each returns what the tile holds. The column is resident by the time that it is put back.
Holdings take_tile_out(Cycle& cycle, const Setting& setting, StackKey key);
Holdings put_tile_back(Cycle& cycle, const Setting& setting, StackKey key, const Reader& packed,
                       const Loader& loader);

// To be called when a column has come or gone, with or without a tile.
void wake_round(Cycle& cycle, StackKey key);

}  // namespace corrie
