#include "world/founding.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "corrie/error.hpp"
#include "world/realm_keys.hpp"

namespace corrie {
namespace {

// All that a realm keeps for life, under the keys that a scene would give.
Value shape_of(Int3 size, std::optional<double> voxel_size, const std::optional<Bounds>& bounds,
               const std::optional<SpatialGrid>& grid) {
  Value shape = grid ? grid_keys(*grid) : Value::table();
  if (size != Int3{}) shape["size"] = size;
  if (voxel_size) shape["voxel_size"] = *voxel_size;
  if (bounds) shape["bounds"] = bounds_keys(*bounds);
  return shape;
}

Value shape_of(const RealmSlot& slot) {
  const Terrain& terrain = slot.realm->terrain();
  Value shape =
      shape_of(terrain.size(), terrain.voxel_size(), slot.charter->bounds, slot.charter->grid);
  for (const char* key : {"size", "bounds"}) static_cast<void>(shape[key]);  // null if it has none
  return shape;
}

void require_shape(const RealmSlot& slot, const Value& wanted, std::string_view where) {
  const Value own = shape_of(slot);
  const auto shown = [](const Value& value) { return value.is_null() ? "none" : to_json(value); };
  for (const auto& [key, value] : *wanted.get_if<Value::Table>()) {
    if (*own.find(key) == value) continue;
    throw Error(fmt::format("the {} of realm {} is {} for good, and {} it is {}", quote(key),
                            quote(slot.charter->name), shown(*own.find(key)), where, shown(value)));
  }
}

Page<Settings> settings_for(const OpenRealm& command, const Page<Settings>& basis) {
  const RealmOptions& options = command.options;
  const Climate usual = options.like.empty() ? Climate() : basis->climate;
  const Settings settings =
      Settings{options.constants.value_or(basis->constants), options.climate.value_or(usual)}.tuned(
          command.tune);
  settings.check();
  const bool same = settings.constants == basis->constants && settings.climate == basis->climate;
  return same ? basis : make_page<Settings>(settings);
}

Terrain terrain_for(const RealmOptions& options, const Terrain& main, const Jobs& jobs) {
  const bool sized = options.size != Int3{};
  if (options.terrain) {
    return terrain_from(*options.terrain, sized ? std::optional(options.size) : std::nullopt,
                        options.voxel_size, main.materials(), jobs);
  }
  return main.blank(sized || options.bounds ? options.size : default_realm_size,
                    options.voxel_size.value_or(1));
}

}  // namespace

void check_options(const RealmOptions& options) {
  if (options.name.starts_with('#')) {
    throw Error(
        fmt::format(R"(a realm cannot be named {}: "#" begins an id)", quote(options.name)));
  }
  if (options.divisor < 1 || options.divisor > RealmOptions::max_divisor) {
    throw Error(fmt::format(R"("divisor" must be from 1 to {}, not {})", RealmOptions::max_divisor,
                            options.divisor));
  }
  if (std::ranges::count(options.tags, "") > 0) throw Error("a tag cannot be empty");
  check_grid(options.bounds, options.grid.value_or(SpatialGrid()));
  if (options.like.empty()) return;
  if (options.size != Int3{} || options.voxel_size || options.terrain || options.tick_rate ||
      options.edges || options.bounds || options.grid) {
    throw Error(R"(a realm that is "like" another takes its size, voxel_size, terrain, tick_rate, )"
                "edges, bounds and grid from that one; leave them out");
  }
}

Charter charter_for(const RealmOptions& options, const Realms& realms) {
  Charter charter = {.name = options.name,
                     .tags = in_order(options.tags),
                     .when_unobserved = options.when_unobserved,
                     .divisor = options.divisor,
                     .sleep_after = options.sleep_after,
                     .bounds = options.bounds,
                     .grid = options.grid.value_or(SpatialGrid())};
  if (!options.parent.empty()) {
    charter.parent = realms.id_of(realms.named(options.parent));
    require_not_closing(realms.at(*charter.parent));
  }
  if (!options.like.empty()) {
    charter.model = realms.id_of(realms.named(options.like));
    charter.bounds = realms.at(*charter.model).charter->bounds;
    charter.grid = realms.at(*charter.model).charter->grid;
  }
  return charter;
}

Page<Realm> land_for(const OpenRealm& command, const Page<Realm>& basis, const Jobs& jobs) {
  const RealmOptions& options = command.options;
  const std::uint64_t seed = options.seed.value_or(basis->seed());
  Page<Settings> settings = settings_for(command, basis->settings());
  if (options.like.empty()) {
    return make_page<Realm>(terrain_for(options, basis->terrain(), jobs), std::move(settings),
                            options.edges.value_or(Edges::closed),
                            options.tick_rate.value_or(basis->tick_rate()), seed);
  }
  Page<Realm> copy = basis;
  if (seed != basis->seed()) copy.write().set_seed(seed);
  if (!settings.shares_with(basis->settings())) copy.write().set_settings(std::move(settings));
  return copy;
}

Terrain terrain_from(const Heightfield& ground, std::optional<Int3> size,
                     std::optional<double> voxel_size, const Materials& materials,
                     const Jobs& jobs) {
  if (voxel_size && *voxel_size != ground.cell_size) {
    throw Error(
        fmt::format("voxel_size is {}, and the terrain's cells are {} m: they must be equal",
                    *voxel_size, ground.cell_size));
  }
  return Terrain::from(ground, size, materials, jobs);
}

void require_agreement(const Realms& realms, RealmIndex index, const RealmOptions& options) {
  const RealmSlot& slot = realms[index];
  const Charter asked = charter_for(options, realms);
  if (asked.model) require_same_shape(slot, realms.at(*asked.model));
  const auto voxel_size = options.terrain ? options.terrain->cell_size : options.voxel_size;
  require_shape(slot, shape_of(options.size, voxel_size, options.bounds, options.grid), "here");
  if (options.tick_rate && *options.tick_rate != slot.realm->tick_rate()) {
    throw Error(fmt::format(R"(the "tick_rate" of realm {} is {} for good, and here it is {})",
                            quote(options.name), slot.realm->tick_rate(), *options.tick_rate));
  }
  if (asked.parent && asked.parent != slot.charter->parent) {
    throw Error(fmt::format(R"(realm {} is open already, and its "parent" is not {})",
                            quote(options.name), quote(options.parent)));
  }
}

void require_same_shape(const RealmSlot& slot, const RealmSlot& model) {
  require_shape(slot, shape_of(model), "in realm " + quote(model.charter->name));
}

void require_not_closing(const RealmSlot& slot) {
  if (slot.pace.closing) throw Error(fmt::format("realm {} is closing", quote(slot.charter->name)));
}

std::vector<std::string> in_order(std::vector<std::string> tags) {
  std::ranges::sort(tags);
  tags.erase(std::unique(tags.begin(), tags.end()), tags.end());
  return tags;
}

}  // namespace corrie
