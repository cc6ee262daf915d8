#include <algorithm>
#include <cmath>

#include "water/tuning.hpp"
#include "world/realm_keys.hpp"
#include "world/settings.hpp"

namespace corrie {
namespace {

template <class T>
Value list_of(const std::vector<T>& items) {
  return Value::Array(items.begin(), items.end());
}

Value keys_of(Unobserved policy) {
  return policy == Unobserved::sleep ? "sleep" : "simulate";
}

Value seed_key(std::uint64_t seed) {
  return static_cast<std::int64_t>(seed);
}

Value keys_of(const Heightfield& field) {
  Value::Array heights;
  heights.reserve(field.heights.size());
  for (const double height : field.heights) {
    heights.push_back(std::isfinite(height) ? Value(height) : Value());
  }
  Value keys = {{"columns", field.columns}, {"rows", field.rows}, {"cell_size", field.cell_size}};
  keys["heights"] = std::move(heights);
  if (!field.outside.empty()) keys["outside"] = list_of(field.outside);
  if (!field.cover.empty()) keys["cover"] = list_of(field.cover);
  if (field.datum) keys["datum"] = *field.datum;
  return keys;
}

// Those that the options or the tuning give, always in the same order.
void add_settings(const OpenRealm& open, Value& keys) {
  const RealmOptions& options = open.options;
  const Settings settings =
      Settings{options.constants.value_or(Constants()), options.climate.value_or(Climate())}.tuned(
          open.tune);
  for (const Tunable& key : tunables()) {
    const auto is_this = [&](const auto& change) { return change.first == key.name; };
    const bool of_climate = key.is_of_climate();
    const bool given = of_climate ? options.climate.has_value() : options.constants.has_value();
    if (!given && std::ranges::none_of(open.tune.values, is_this)) continue;
    keys[of_climate ? "climate" : "constants"][key.name] =
        key.written(key.value_in(settings.constants, settings.climate));
  }
}

struct Write {
  Value& keys;

  void operator()(const Teleport& c) const {
    const auto* const id = std::get_if<Entity>(&c.entity);
    keys["entity"] = id != nullptr ? Value(id->id()) : Value(std::get<std::string>(c.entity));
    keys["to"] = c.to;
    if (c.position) keys["position"] = *c.position;
  }

  void operator()(const OpenRealm& c) const {
    const RealmOptions& options = c.options;
    if (!options.name.empty()) keys["name"] = options.name;
    if (!options.like.empty()) keys["like"] = options.like;
    if (options.size != Int3{}) keys["size"] = options.size;
    if (options.voxel_size) keys["voxel_size"] = *options.voxel_size;
    if (options.terrain) keys["heightfield"] = keys_of(*options.terrain);
    if (options.tick_rate) keys["tick_rate"] = *options.tick_rate;
    if (options.edges) keys["edges"] = name_of(*options.edges);
    if (options.seed) keys["seed"] = seed_key(*options.seed);
    if (options.bounds) keys["bounds"] = bounds_keys(*options.bounds);
    if (options.grid) keys["grid"] = grid_keys(*options.grid);
    if (options.pinned) keys["pinned"] = true;
    if (!options.parent.empty()) keys["parent"] = options.parent;
    add_settings(c, keys);
    (*this)(SetRealm{options.when_unobserved, options.divisor, options.sleep_after, options.tags});
  }

  void operator()(const SetRealm& c) const {
    if (c.when_unobserved) keys["when_unobserved"] = keys_of(*c.when_unobserved);
    if (c.divisor) keys["divisor"] = *c.divisor;
    if (c.sleep_after) keys["sleep_after"] = *c.sleep_after;
    if (c.tags) keys["tags"] = list_of(*c.tags);
  }

  void operator()(const ResetRealm& c) const {
    if (!c.like.empty()) keys["like"] = c.like;
    if (c.seed) keys["seed"] = seed_key(*c.seed);
  }

  void operator()(const Reseed& c) const {
    keys["seed"] = seed_key(c.seed);
    if (c.all) keys["all"] = true;
  }

  void operator()(const auto& /*command*/) const {}
};

}  // namespace

Value realm_keys(const Action& action) {
  Value keys = Value::table();
  std::visit(Write{keys}, action);
  return keys;
}

Value grid_keys(const SpatialGrid& grid) {
  return {{"cell_size", grid.cell_size},
          {"flat", grid.flat},
          {"hysteresis", grid.hysteresis},
          {"tiers", list_of(grid.tiers)}};
}

Value bounds_keys(const Bounds& bounds) {
  return Value::array({Value(bounds.low), Value(bounds.high)});
}

}  // namespace corrie
