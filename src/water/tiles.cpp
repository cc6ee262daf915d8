#include "water/tiles.hpp"

#include <fmt/format.h>

#include "core/maths.hpp"
#include "corrie/error.hpp"
#include "water/bed.hpp"

namespace corrie {
namespace {

// The chunk columns that a box touches.
Box chunks_under(const Box& box) {
  if (box.empty()) return {};
  return {{box.low.x / chunk_side, 0, box.low.z / chunk_side},
          {divide_up(box.high.x, chunk_side), 1, divide_up(box.high.z, chunk_side)}};
}

Box chunks_of(const Setting& setting) {
  return chunks_under({{}, setting.terrain.size()});
}

void check_room(std::int64_t tiles) {
  constexpr std::int64_t tile_columns = std::int64_t{chunk_side} * chunk_side;
  // Tiles cut short at two sides of the realm must not count against it.
  if (tiles * tile_columns <= max_wet_columns + max_wet_columns / 16) return;
  throw Error(fmt::format(
      "water or weather would cover {} columns, and the limit is {}; use a smaller region, a "
      "larger voxel_size, or no climate",
      tiles * tile_columns, max_wet_columns));
}

}  // namespace

TileId Tiles::at(int x, int z) const {
  if (x < 0 || z < 0 || !ids_) return absent;
  const auto found = ids_->find({z / chunk_side, x / chunk_side});
  return found == ids_->end() ? absent : found->second;
}

std::vector<TileId> Tiles::under(const Box& box) const {
  const Box chunks = chunks_under(box);
  std::vector<TileId> found;
  for (int z = chunks.low.z; z < chunks.high.z && !tiles_.empty(); ++z) {
    const auto last = ids_->lower_bound({z, chunks.high.x});
    for (auto entry = ids_->lower_bound({z, chunks.low.x}); entry != last; ++entry) {
      found.push_back(entry->second);
    }
  }
  return found;
}

std::vector<TileId> Tiles::cover(const Setting& setting, const Box& box) {
  const Box inside = box.clipped({{}, setting.terrain.size()});
  const Box chunks = chunks_under(inside);
  const std::int64_t area = std::int64_t{chunks.size().x} * chunks.size().z;
  const Page<Residency>& residency = setting.terrain.residency();
  std::vector<Place> missing;
  if (residency && residency->lists_resident && area > std::ssize(residency->listed)) {
    for (const auto [x, z] : residency->listed) {
      if (chunks.contains({x, 0, z}) && !has({z, x})) missing.emplace_back(z, x);
    }
  } else {
    check_room(area);
    list_missing(setting, chunks, missing);
  }
  make(setting, missing);
  return under(inside);
}

TileId Tiles::need(const Setting& setting, Int3 voxel) {
  if (const TileId id = at(voxel.x, voxel.z); id != absent) return id;
  cover(setting, {voxel, voxel + Int3{1, 1, 1}});
  return at(voxel.x, voxel.z);
}

void Tiles::list_missing(const Setting& setting, const Box& chunks,
                         std::vector<Place>& missing) const {
  for (int z = chunks.low.z; z < chunks.high.z; ++z) {
    for (int x = chunks.low.x; x < chunks.high.x; ++x) {
      if (!has({z, x}) && setting.terrain.resident(x, z)) missing.emplace_back(z, x);
    }
  }
}

TileSet Tiles::grow(const Setting& setting, const TileSet& set) {
  std::vector<Place> missing;
  set.for_each([&](TileId id) {
    if (surrounded_.contains(id)) return;
    const Int3 centre{tiles_[id].x / chunk_side, 0, tiles_[id].z / chunk_side};
    const Box round =
        Box{centre - Int3{1, 0, 1}, centre + Int3{2, 1, 2}}.clipped(chunks_of(setting));
    list_missing(setting, round, missing);
  });
  std::ranges::sort(missing);
  missing.erase(std::unique(missing.begin(), missing.end()), missing.end());
  make(setting, missing);
  surrounded_.insert(set);
  return with_neighbours(set);
}

TileSet Tiles::with_neighbours(const TileSet& set) const {
  TileSet grown = set;
  set.for_each([&](TileId id) {
    for (const TileId next : next_[id]) {
      if (next >= 0) grown.insert(next);
    }
  });
  return grown;
}

void Tiles::make(const Setting& setting, std::span<const Place> places) {
  if (places.empty()) return;
  check_room(count() + std::ssize(places));

  std::vector<Tile> made(places.size());
  setting.jobs.for_each(places.size(), [&](std::size_t item) {
    Tile& tile = made[item];
    tile.z = places[item].first * chunk_side;
    tile.x = places[item].second * chunk_side;
    tile.width = std::min(chunk_side, setting.terrain.size().x - tile.x);
    tile.depth = std::min(chunk_side, setting.terrain.size().z - tile.z);
    lay_bed(setting, tile);
  });

  if (!ids_) ids_ = make_page<std::map<Place, TileId>>();
  TileSet added;
  for (std::size_t item = 0; item < places.size(); ++item) {
    const TileId id = count();
    added.insert(id);
    ids_.write()[places[item]] = id;
    tiles_.push_back(std::move(made[item]));
    next_.emplace_back();
    for (const Side side : sides) {
      const Int3 chunk{places[item].second + side_dx[side], 0, places[item].first + side_dz[side]};
      const TileId next = chunks_of(setting).contains(chunk)
                              ? at(chunk.x * chunk_side, chunk.z * chunk_side)
                              : beyond;
      tiles_[id].next[side] = next_[id][side] = next;
    }
    point_neighbours(id, id);
  }
  with_neighbours(added).for_each([&](TileId id) { lay_cave_pipes(setting, *this, id); });
}

void Tiles::remove(TileId id) {
  const auto place_of = [&](TileId tile) {
    return Place(tiles_[tile].z / chunk_side, tiles_[tile].x / chunk_side);
  };
  point_neighbours(id, absent);
  ids_.write().erase(place_of(id));
  if (const TileId last = count() - 1; id != last) {
    point_neighbours(last, id);
    ids_.write()[place_of(last)] = id;
    tiles_[id] = std::move(tiles_[last]);
    next_[id] = next_[last];
  }
  tiles_.pop_back();
  next_.pop_back();
  forget_surroundings();
}

void Tiles::point_neighbours(TileId of, TileId to) {
  for (const Side side : sides) {
    const TileId next = next_[of][side];
    if (next >= 0) tiles_[next].next[opposite(side)] = next_[next][opposite(side)] = to;
  }
}

}  // namespace corrie
