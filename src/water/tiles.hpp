// The tiles of a realm. One is made when water or weather first comes near it, and then stays
// while its column of chunks is resident. None is ever made in a column that is not.
// Making tiles invalidates references to the others, but not their ids. No result depends on an id.
#pragma once

#include <map>
#include <span>
#include <utility>
#include <vector>

#include "water/setting.hpp"
#include "water/tile_set.hpp"

namespace corrie {

inline constexpr std::int64_t max_wet_columns = std::int64_t{1} << 26;

class Tiles {
 public:
  [[nodiscard]] TileId count() const { return static_cast<TileId>(tiles_.size()); }
  [[nodiscard]] const Tile& operator[](TileId tile) const { return tiles_[tile]; }
  Tile& operator[](TileId tile) { return tiles_[tile]; }
  [[nodiscard]] auto begin() const { return tiles_.begin(); }
  [[nodiscard]] auto end() const { return tiles_.end(); }

  // False while no tile has ever had a cave pipe or a roof.
  [[nodiscard]] bool has_caves() const { return has_caves_; }
  void note_caves() { has_caves_ = true; }

  // The tile that holds a column of the realm, or `absent`.
  [[nodiscard]] TileId at(int x, int z) const;
  // The tiles that exist under a box.
  [[nodiscard]] std::vector<TileId> under(const Box& box) const;

  // These throw, changing nothing, if the tiles would pass max_wet_columns.
  // Makes the tiles under a box, and returns them all.
  std::vector<TileId> cover(const Setting& setting, const Box& box);
  // The tile that holds a voxel, which is `absent` only if that is not resident.
  TileId need(const Setting& setting, Int3 voxel);
  // Makes the eight tiles round each of a set, and returns the set with the four beside each.
  TileSet grow(const Setting& setting, const TileSet& set);

  // The tiles given and the four beside each, where they exist.
  [[nodiscard]] TileSet with_neighbours(const TileSet& set) const;

  using Place = std::pair<int, int>;  // chunk z and x
  // Makes dry tiles, in this order, at places of the realm that have none.
  void make(const Setting& setting, std::span<const Place> places);
  // The last tile takes its id. Cave pipes that led to it are the caller's to lay again.
  void remove(TileId id);
  // To be called when a column has come or gone.
  void forget_surroundings() { surrounded_.clear(); }

 private:
  void list_missing(const Setting& setting, const Box& chunks, std::vector<Place>& missing) const;
  void point_neighbours(TileId of, TileId to);
  [[nodiscard]] bool has(Place place) const { return ids_ && ids_->contains(place); }

  std::vector<Tile> tiles_;
  std::vector<std::array<TileId, 4>> next_;  // each tile's, again, to be read in one sweep
  Page<std::map<Place, TileId>> ids_;        // empty until there is a tile
  TileSet surrounded_;
  bool has_caves_ = false;
};

}  // namespace corrie
