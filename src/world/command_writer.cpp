#include "world/command_writer.hpp"

#include <algorithm>

#include "voxel/names.hpp"
#include "water/tuning.hpp"
#include "world/checks.hpp"
#include "world/entity_commands.hpp"
#include "world/placing.hpp"
#include "world/realm_keys.hpp"

namespace corrie {
namespace {

template <class T>
Value or_null(const std::optional<T>& value) {
  if (!value.has_value()) return {};
  if constexpr (std::is_enum_v<T>) {
    return name_of(*value);
  } else {
    return *value;
  }
}

Value in_region(const Region& region, const Value::Table& more) {
  Value keys = keys_of(region);
  for (const auto& [key, value] : more) keys[key] = value;
  return keys;
}

Value keys(const Fill& c) {
  return in_region(c.region, {{"material", c.material}});
}
Value keys(const SetVoxels& c) {
  return in_region(c.region, {{"solid", or_null(c.solid)},
                              {"biomass", or_null(c.biomass)},
                              {"mass", or_null(c.mass)},
                              {"min_speed", or_null(c.min_speed)},
                              {"max_speed", or_null(c.max_speed)},
                              {"load_capacity", or_null(c.load_capacity)},
                              {"direction", or_null(c.direction)},
                              {"stackable", or_null(c.stackable)},
                              {"state", or_null(c.state)},
                              {"gradient", or_null(c.gradient)}});
}
Value keys(const Explode& c) {
  return {{"centre", c.centre}, {"radius", c.radius}, {"speed", c.speed}};
}
Value keys(const PlaceModel& c) {
  return keys_of(c);
}
Value keys(const OneOf<Pour, Humidify> auto& c) {
  return in_region(c.region, {{"amount", c.amount}});
}
Value keys(const PourDepth& c) {
  return {{"depth", c.depth}};
}
Value keys(const Drain& c) {
  return keys_of(c.region);
}
Value keys(const Rain& c) {
  const Value::Table fall = {{"mm_per_hour", c.mm_per_hour}, {"duration", c.duration}};
  return c.region ? in_region(*c.region, fall) : Value(fall);
}
Value keys(const OneOf<Spring, Sink> auto& c) {
  return {{"at", c.at}, {"rate", c.rate}, {"name", c.name}};
}
Value keys(const Pump& c) {
  return {{"at", c.at}, {"to", c.to}, {"rate", c.rate}, {"name", c.name}};
}
Value keys(const Heat& c) {
  return in_region(c.region, {{"value", c.value}});
}
Value keys(const Tune& c) {
  Value::Table values;
  for (const auto& [name, value] : c.values) {
    const Tunable& tunable = *std::ranges::find(tunables(), name, &Tunable::name);
    values.push_back({name, tunable.written(value)});
  }
  return {{"values", std::move(values)}};
}
Value keys(const SetEdges& c) {
  return {{"edges", name_of(c.edges)}};
}
Value keys(const SetStreaming& c) {
  return {{"radius", or_null(c.radius)},
          {"budget", or_null(c.budget)},
          {"generate", c.generate.empty() ? Value() : Value(c.generate)}};
}
Value keys(const Call& c) {
  return {{"name", c.name}, {"values", c.values}};
}

}  // namespace

Value to_value(const Command& command) {
  Value given = std::visit(
      [&]<class T>(const T& action) {
        if constexpr (EntityAction<T>) {
          return entity_keys(command.action);
        } else if constexpr (RealmAction<T>) {
          return realm_keys(command.action);
        } else {
          return keys(action);
        }
      },
      command.action);
  if (const auto* set = std::get_if<Set>(&command.action); set != nullptr && !set->flavour) {
    given["keep_values"] = {};
  }
  Value table = {{"op", op_of(command.action)}};
  for (auto& [key, value] : *given.get_if<Value::Table>()) {
    if (!value.is_null()) table[key] = std::move(value);
  }
  if (command.tick) table["tick"] = *command.tick;
  if (command.realm != "main" && !std::holds_alternative<OpenRealm>(command.action))
    table["realm"] = command.realm;
  return table;
}

}  // namespace corrie
