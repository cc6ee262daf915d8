#include <fmt/format.h>

#include <limits>

#include "corrie/layers.hpp"
#include "spatial/lattice.hpp"
#include "water/tuning.hpp"
#include "world/realm_keys.hpp"

namespace corrie {
namespace {

template <class T, class Read>
std::vector<T> read_list(const Reader& list, const Read& read) {
  std::vector<T> all;
  for (const Reader& item : list.items()) all.push_back(static_cast<T>(read(item)));
  return all;
}

SpatialGrid read_grid(const Reader& table) {
  table.allow({"cell_size", "flat", "hysteresis", "tiers"});
  SpatialGrid grid;
  if (const auto key = table.find("cell_size")) grid.cell_size = key->positive();
  if (const auto key = table.find("flat")) grid.flat = key->boolean();
  if (const auto key = table.find("hysteresis")) grid.hysteresis = key->number(0);
  if (const auto key = table.find("tiers")) {
    grid.tiers = read_list<double>(*key, [](const Reader& item) { return item.number(0); });
  }
  return grid;
}

// JSON has no NaN, so a cell that is outside may have no height.
Heightfield read_heightfield(const Reader& table) {
  table.allow({"columns", "rows", "cell_size", "heights", "outside", "cover", "datum"});
  Heightfield field = {static_cast<std::int32_t>(table["columns"].integer(1, max_realm_size.x)),
                       static_cast<std::int32_t>(table["rows"].integer(1, max_realm_size.z))};
  if (const auto key = table.find("cell_size")) field.cell_size = key->positive();
  field.heights = read_list<double>(table["heights"], [](const Reader& item) {
    return item.value().is_null() ? std::numeric_limits<double>::quiet_NaN() : item.number();
  });
  if (const auto key = table.find("outside")) {
    field.outside =
        read_list<std::uint8_t>(*key, [](const Reader& item) { return item.integer(0, 255); });
  }
  if (const auto key = table.find("cover")) {
    field.cover = read_list<MaterialId>(*key, [](const Reader& item) {
      return item.integer(0, std::numeric_limits<MaterialId>::max());
    });
  }
  if (const auto key = table.find("datum")) field.datum = key->number();
  return field;
}

void read_weather(const Reader& table, OpenRealm& open) {
  if (const auto key = table.find("constants")) open.tune = read_tuning(*key, false);
  const auto climate = table.find("climate");
  if (!climate) return;
  for (auto& change : read_tuning(*climate, true).values)
    open.tune.values.push_back(std::move(change));
  if (!climate->find("preset")) return;
  RealmOptions& options = open.options;
  if (is_temperate(*climate) && !options.like.empty()) {
    climate->fail(R"(the "temperate" preset does not go with "like"; give it to the original)");
  }
  const double voxel =
      options.terrain ? options.terrain->cell_size : options.voxel_size.value_or(1);
  options.climate = is_temperate(*climate) ? Climate::temperate(voxel) : Climate();
}

}  // namespace

Names shared_realm_keys() {
  return {"size",    "voxel_size",  "tick_rate", "edges",   "seed",
          "bounds",  "grid",        "constants", "climate", "when_unobserved",
          "divisor", "sleep_after", "pinned",    "parent",  "tags"};
}

OpenRealm read_open_realm(const Reader& table) {
  OpenRealm open;
  RealmOptions& options = open.options;
  if (const auto key = table.find("name")) options.name = key->string();
  if (const auto key = table.find("like")) options.like = read_realm_name(*key);
  if (const auto key = table.find("size")) options.size = read_realm_size(*key);
  if (const auto key = table.find("voxel_size")) options.voxel_size = key->positive();
  if (const auto key = table.find("heightfield")) {
    options.terrain = std::make_shared<const Heightfield>(read_heightfield(*key));
  }
  if (const auto key = table.find("tick_rate")) options.tick_rate = key->positive();
  if (const auto key = table.find("edges")) options.edges = read_edges(*key);
  if (const auto key = table.find("seed")) options.seed = read_seed(*key);
  if (const auto key = table.find("pinned")) options.pinned = key->boolean();
  if (const auto key = table.find("parent")) options.parent = read_realm_name(*key);
  read_space(table, options.bounds, options.grid);
  read_weather(table, open);

  SetRealm policy = read_set_realm(table);
  options.when_unobserved = policy.when_unobserved.value_or(options.when_unobserved);
  options.divisor = policy.divisor.value_or(options.divisor);
  options.sleep_after = policy.sleep_after.value_or(options.sleep_after);
  if (policy.tags) options.tags = std::move(*policy.tags);
  if (policy.sleep_after && !policy.when_unobserved) {
    table["sleep_after"].fail(R"("sleep_after" needs when_unobserved = "sleep")");
  }
  return open;
}

SetRealm read_set_realm(const Reader& table) {
  SetRealm set;
  if (const auto key = table.find("when_unobserved")) {
    set.when_unobserved = static_cast<Unobserved>(key->choice({"simulate", "sleep"}));
  }
  if (const auto key = table.find("divisor"))
    set.divisor = key->integer(1, RealmOptions::max_divisor);
  if (const auto key = table.find("sleep_after")) {
    set.sleep_after = key->integer(0, std::numeric_limits<std::uint32_t>::max());
  }
  if (const auto key = table.find("tags")) {
    set.tags = read_list<std::string>(*key, [](const Reader& item) { return item.string(); });
  }
  return set;
}

void read_space(const Reader& table, std::optional<Bounds>& bounds,
                std::optional<SpatialGrid>& grid) {
  const auto check = [&](const Reader& key) {
    try {
      check_grid(bounds, grid.value_or(SpatialGrid()));
    } catch (const Error& error) {
      key.fail(fmt::format("in {}, {}", table.name(), error.what()));
    }
  };
  if (const auto key = table.find("grid")) {
    grid = read_grid(*key);
    check(*key);
  }
  if (const auto key = table.find("bounds")) {
    const std::vector<Reader> corners = key->items(2);
    bounds = {corners[0].vec3(), corners[1].vec3()};
    check(*key);
  }
}

Int3 read_realm_size(const Reader& key) {
  const Int3 size = key.int3();
  if (!Box{{}, max_realm_size}.contains(size - Int3{1, 1, 1})) {
    key.must_be(fmt::format("from [1, 1, 1] to {}", to_json(max_realm_size)));
  }
  return size;
}

std::string_view name_of(Edges edges) {
  return edges == Edges::open ? "open" : "closed";
}

std::string_view name_of(RealmState state) {
  constexpr std::array names = {"active", "simulated", "dormant", "closing"};
  return names.at(static_cast<std::size_t>(state));
}

Edges read_edges(const Reader& key) {
  return static_cast<Edges>(key.choice({name_of(Edges::closed), name_of(Edges::open)}));
}

std::string read_realm_name(const Reader& key) {
  if (key.value().get_if<std::int64_t>() == nullptr) return key.string();
  return fmt::format("#{}", key.integer(0));
}

std::uint64_t read_seed(const Reader& key) {
  return static_cast<std::uint64_t>(key.integer());
}

Names tunable_keys(bool of_climate) {
  Names names;
  for (const Tunable& tunable : tunables()) {
    if (tunable.is_of_climate() == of_climate) names.push_back(tunable.name);
  }
  if (of_climate) names.emplace_back("preset");
  return names;
}

Tune read_tuning(const Reader& table, bool of_climate) {
  table.allow(tunable_keys(of_climate));
  Value numbers = table.value();
  std::erase_if(*numbers.get_if<Value::Table>(), [](const Value::Member& member) {
    return member.key == "preset" || member.value.is_null();
  });
  return Tune::from(numbers);
}

bool is_temperate(const Reader& climate) {
  const auto preset = climate.find("preset");
  return preset && preset->choice({"none", "temperate"}) == 1;
}

}  // namespace corrie
