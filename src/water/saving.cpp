// A realm's water as pages. Loading lays dry tiles on the terrain and then fills them, so every
// array has the length that the kernels expect, or the load fails.
#include "water/saving.hpp"

#include <set>

#include "core/maths.hpp"
#include "voxel/names.hpp"
#include "water/air_shape.hpp"
#include "water/water.hpp"

namespace corrie {
namespace {

// A tile's membership of each is one bit of a byte, in this order.
constexpr std::array tile_sets = {&Cycle::unsettled, &Cycle::stirred, &Cycle::disturbed,
                                  &Cycle::weathered};

// Each lists the arrays of a page by name, for saving and for loading.
void each_array(std::type_identity<Liquid> /*kind*/, auto& liquid, const auto& visit) {
  visit("floor", liquid.floor);
  visit("level", liquid.level);
  visit("heat", liquid.heat);
  visit("drag", liquid.drag);
  visit("deepest", liquid.deepest);
  visit("flux", liquid.flux);
}
void each_array(std::type_identity<Stores> /*kind*/, auto& stores, const auto& visit) {
  visit("ice", stores.ice);
  visit("soaked", stores.soaked);
}
void each_array(std::type_identity<Air> /*kind*/, auto& air, const auto& visit) {
  visit("vapour", air.vapour);
  visit("cloud", air.cloud);
  visit("room", air.room);
  visit("heat", air.heat);
}

template <class T>
Value save_arrays(std::string_view kind, const Page<T>& part, Saver& saver) {
  if (!part) return {};
  return saver.keep(kind, part.hash(), [&] {
    Value page;
    each_array(std::type_identity<T>(), *part,
               [&](const char* key, const auto& items) { page[key] = pack(items); });
    return page;
  });
}

template <class T>
void load_arrays(const Reader& link, T& part, const Loader& loader) {
  loader.load(link, [&](const Reader& page) {
    each_array(std::type_identity<T>(), part,
               [&](const char* key, auto& items) { unpack(page[key], items); });
  });
}

void check_liquid(const Tile& tile, const Liquid& dry) {
  const Liquid& liquid = *tile.liquid;
  for (int span = 0; span < tile.spans(); ++span) {
    const bool exists = dry.floor[span] != wall;
    require_sound(tile.ice(span) >= 0 && tile.soaked(span) >= 0 &&
                      liquid.floor[span] == std::int64_t{dry.floor[span]} + tile.ice(span) &&
                      liquid.level[span] >= liquid.floor[span] && liquid.level[span] <= wall &&
                      (exists || liquid.level[span] == wall),
                  "the water of a column");
  }
}

void check_air(const Air& air, const AirShape& shape) {
  for (int node = 0; node < shape.nodes(); ++node) {
    require_sound(shape.open[node] != 0 || (air.vapour[node] == 0 && air.cloud[node] == 0),
                  "the vapour of a cell");
  }
}

void save_tiles(const Cycle& cycle, Value& page, Saver& saver) {
  std::vector<StackKey> keys;
  std::vector<std::uint8_t> sets;
  Value::Array tiles;
  for (TileId id = 0; id < cycle.tiles.count(); ++id) {
    const Tile& tile = cycle.tiles[id];
    keys.push_back(StackKey::of({tile.x, 0, tile.z}));
    tiles.push_back(save_tile(tile, saver));
    sets.push_back(0);
    for (std::size_t bit = 0; bit < tile_sets.size(); ++bit) {
      if ((cycle.*tile_sets[bit]).contains(id)) sets.back() |= 1U << bit;
    }
  }
  page["keys"] = pack(keys);
  page["sets"] = pack(sets);
  page["tiles"] = std::move(tiles);
}

std::vector<Tiles::Place> read_places(const Reader& keys, const Terrain& terrain) {
  const Int3 size = terrain.size();
  const Box chunks = {{}, {divide_up(size.x, chunk_side), 1, divide_up(size.z, chunk_side)}};
  std::vector<Tiles::Place> places;
  std::set<StackKey> seen;
  for (const StackKey key : unpack<StackKey>(keys)) {
    require_sound(chunks.contains({key.x, 0, key.z}) && terrain.resident(key.x, key.z) &&
                      seen.insert(key).second,
                  "the place of a tile of water");
    places.emplace_back(key.z, key.x);
  }
  return places;
}

void load_tiles(const Reader& page, Cycle& cycle, const Loader& loader, const Setting& setting) {
  const std::vector<Tiles::Place> places = read_places(page["keys"], setting.terrain);
  std::vector<std::uint8_t> sets(places.size());
  unpack(page["sets"], sets);
  std::vector<Value> tiles;
  std::vector<TileId> airy;
  for (const Reader& link : page["tiles"].items(places.size())) {
    tiles.push_back(loader.fetch(unpack_bits(link)));
    if (Reader(tiles.back(), "a tile").find("air")) airy.push_back(std::ssize(tiles) - 1);
  }
  cycle.tiles.make(setting, places);
  give_air(setting, cycle.tiles, airy);
  for (TileId id = 0; id < cycle.tiles.count(); ++id) {
    load_tile(Reader(tiles[id], "a tile"), cycle.tiles[id], loader);
    for (std::size_t bit = 0; bit < tile_sets.size(); ++bit) {
      if ((sets[id] >> bit & 1) != 0) (cycle.*tile_sets[bit]).insert(id);
    }
    require_sound(!cycle.weathered.contains(id) || cycle.tiles[id].air, "the weather of a tile");
  }
}

void save_sources(const Sources& all, Value& page) {
  Value::Array sources;
  for (const Source& source : all.sources()) {
    sources.push_back({{"name", source.name},
                       {"from", source.from ? Value(*source.from) : Value()},
                       {"to", source.to ? Value(*source.to) : Value()},
                       {"rate", source.rate}});
  }
  Value::Array showers;
  for (const Shower& shower : all.showers()) {
    Value& keys = showers.emplace_back(keys_of(shower.region));
    keys["rate"] = shower.rate;
    keys["start"] = shower.start;
    keys["ticks"] = shower.ticks;
  }
  page["sources"] = std::move(sources);
  page["showers"] = std::move(showers);
}

Sources load_sources(const Reader& page, const Box& bounds) {
  Sources all;
  for (const Reader& source : page["sources"].items()) {
    const auto end = [&](std::string_view key) -> std::optional<Int3> {
      const auto at = source.find(key);
      require_sound(!at || bounds.contains(at->int3()), "the place of a spring or a sink");
      return at ? std::optional(at->int3()) : std::nullopt;
    };
    all.set({source["name"].string(), end("from"), end("to"),
             static_cast<Units>(source["rate"].integer(1, highest_level))});
  }
  for (const Reader& shower : page["showers"].items()) {
    all.add({find_region(shower).value_or(Region()), shower["rate"].number(0),
             unpack_bits(shower["start"]), unpack_bits(shower["ticks"])});
  }
  return all;
}

}  // namespace

Hash contents_hash(const Tile& tile) {
  const std::array pages{tile.liquid.hash(), tile.stores.hash(), tile.air.hash(),
                         tile.drops.hash()};
  return Hasher().add(pages, tile.exchange).result();
}

Value save_tile(const Tile& tile, Saver& saver) {
  return saver.keep("tile", contents_hash(tile), [&]() -> Value {
    return {{"liquid", save_arrays("liquid", tile.liquid, saver)},
            {"flowing", tile.liquid->flowing},
            {"stores", save_arrays("stores", tile.stores, saver)},
            {"air", save_arrays("air", tile.air, saver)},
            {"drops", tile.drops ? pack(tile.drops->falling) : Value()},
            {"exchange", pack(std::array{tile.exchange})}};
  });
}

void load_tile(const Reader& page, Tile& tile, const Loader& loader) {
  const Page<Liquid> dry = tile.liquid;
  load_arrays(page["liquid"], tile.liquid.write(), loader);
  tile.liquid.write().flowing = page["flowing"].boolean();
  if (const auto link = page.find("stores")) load_arrays(*link, tile.write_stores(), loader);
  check_liquid(tile, *dry);

  if (const auto link = page.find("air")) {
    load_arrays(*link, tile.air.write(), loader);
    check_air(*tile.air, *tile.shape);
  }
  if (const auto drops = page.find("drops")) {
    tile.drops = make_page<Drops>(Drops{unpack<Drop>(*drops)});
    for (const Drop& drop : tile.drops->falling) {
      require_sound(drop.column >= 0 && drop.column < tile.columns() && drop.height >= 0 &&
                        tile.span_at(drop.column, drop.height),
                    "a drop of rain");
    }
  }
  std::array<Exchange, 1> exchange;
  unpack(page["exchange"], exchange);
  tile.exchange = exchange[0];
}

Value Water::save(Saver& saver) const {
  return saver.keep([&] {
    Value page = {{"liquid_steps", cycle_.liquid_steps},
                  {"calm_in", cycle_.calm_in},
                  {"warm", cycle_.warm},
                  {"weather", cycle_.weather},
                  {"caves", cycle_.tiles.has_caves()},
                  {"buried", pack(std::array{cycle_.buried, cycle_.buried_heat})}};
    if (stored_) page["stored"] = pack(std::array{*stored_});
    save_tiles(cycle_, page, saver);
    save_sources(sources_, page);
    return page;
  });
}

Water Water::load(const Reader& link, Loader& loader, const Setting& setting) {
  const auto read = [&](const Reader& page) {
    Water water;
    Cycle& cycle = water.cycle_;
    cycle.liquid_steps = page["liquid_steps"].integer(0);
    cycle.calm_in = static_cast<int>(page["calm_in"].integer(0, Reader::far));
    cycle.warm = page["warm"].boolean();
    cycle.weather = page["weather"].boolean();
    if (page["caves"].boolean()) cycle.tiles.note_caves();
    std::array<Total, 2> buried{};
    unpack(page["buried"], buried);
    cycle.buried = buried[0];
    cycle.buried_heat = buried[1];
    std::array<Holdings, 1> stored;
    if (const auto packed = page.find("stored")) unpack(*packed, stored);
    water.set_stored(stored[0]);
    load_tiles(page, cycle, loader, setting);
    water.sources_ = load_sources(page, setting.terrain.bounds());
    return water;
  };
  return loader.share(link, read, Hasher().add(setting.terrain.hash(), setting.edges).result());
}

}  // namespace corrie
