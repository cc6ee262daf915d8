// The water at one place, as the things that live there meet it. A place is the span that holds the
// middle of a voxel, or else the first above it.
//
// What is taken leaves the water's own ledger, unbooked, for the taker to count as bound until it
// is given back. It holds no heat meanwhile.
#pragma once

#include "water/cycle.hpp"

namespace corrie {

// Heights, and an amount.
struct Wetness {
  Units floor = 0, level = 0, soaked = 0;

  [[nodiscard]] Units depth() const { return level - floor; }
};

// Quick while the voxels lie near each other. It belongs to one thread.
class WaterCursor {
 public:
  explicit WaterCursor(const Cycle& cycle) : tiles_(&cycle.tiles) {}

  // The voxel lies within the realm.
  Wetness pool(Int3 at) {
    const Tile* const tile = tile_at(at);
    if (tile == nullptr) return {};
    const int column = (at.z - tile->z) * tile->width + at.x - tile->x;
    const std::optional<int> span = tile->span_at(column, at.y * full_voxel + full_voxel / 2);
    if (!span) return {};
    return {tile->liquid->floor[*span], tile->liquid->level[*span], tile->soaked(*span)};
  }
  // Calls visit(x, z, wetness) where a pool at that height is so deep, in the columns of a box.
  template <class Visit>
  void for_each_pool(const Box& box, int y, Units least, const Visit& visit) {
    for (int z = box.low.z / chunk_side * chunk_side; z < box.high.z; z += chunk_side) {
      for (int x = box.low.x / chunk_side * chunk_side; x < box.high.x; x += chunk_side) {
        const Tile* const tile = tile_at({x, y, z});
        if (tile == nullptr) continue;
        const Liquid& liquid = *tile->liquid;
        const bool open_air = tile->bed->roofs.empty();
        tile->for_each_column(box, [&](int column, int at_x, int at_z) {
          if (open_air && liquid.volume(column) < least) return;
          if (const Wetness found = pool({at_x, y, at_z}); found.depth() >= least) {
            visit(at_x, at_z, found);
          }
        });
      }
    }
  }
  // Of the air and the ground.
  double kelvin(Int3 at);

 private:
  const Tile* tile_at(Int3 at) {
    const StackKey key = StackKey::of(at);
    Recent& recent = recent_[(key.x & 1) | (key.z & 1) << 1];
    if (recent.key != key) recent = {key, tiles_->at(at.x, at.z)};
    return recent.tile == absent ? nullptr : &(*tiles_)[recent.tile];
  }

  struct Recent {
    StackKey key = {-1, -1};
    TileId tile = absent;
  };

  const Tiles* tiles_;
  std::array<Recent, 4> recent_;
};

struct Breath {
  Int3 at;
  std::int64_t vapour;
};

class WaterTouch {
 public:
  WaterTouch(Cycle& cycle, const Setting& setting) : cycle_(cycle), setting_(setting) {}

  // Each returns how much it took.
  Units take_soaked(Int3 at, Units wanted);
  Units take_liquid(Int3 at, Units wanted);
  // To the ground under the place.
  void give_soaked(Int3 at, std::int64_t amount);
  // Their latent heat counts as added. What no air can take is given as liquid.
  void give_vapour(std::span<const Breath> breaths);
  // It counts as added, or as removed if it is negative.
  void give_heat(Int3 at, Energy heat);

 private:
  struct Place {
    TileId tile;
    Int3 voxel;  // from the tile's corner
    std::optional<int> span;
  };

  TileId tile_under(Int3 at);
  TileId tile_with_air(Int3 at);
  [[nodiscard]] Place place(TileId id, Int3 at) const;

  Cycle& cycle_;
  const Setting& setting_;
  StackKey recent_key_;
  TileId recent_ = absent;
};

}  // namespace corrie
