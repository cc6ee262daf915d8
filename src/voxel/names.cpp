#include "voxel/names.hpp"

#include <array>

#include "corrie/layers.hpp"

namespace corrie {
namespace {

constexpr std::array directions = {"none", "east", "west", "up", "down", "south", "north"};
constexpr std::array material_types = {"terrain", "plant", "beast"};
constexpr std::array states = {"gas", "liquid", "solid"};

}  // namespace

std::string_view name_of(Layer layer) {
  constexpr std::array names = {"material", "solid",     "biomass",   "flags",         "water",
                                "vapour",   "cloud",     "ice",       "soaked",        "heat",
                                "mass",     "min_speed", "max_speed", "load_capacity", "light"};
  static_assert(names.size() == static_cast<std::size_t>(Layer::light) + 1);
  return names.at(static_cast<std::size_t>(layer));
}

std::string_view name_of(MapLayer layer) {
  constexpr std::array names = {"ground", "material", "depth", "max_depth",
                                "flow",   "ice",      "cloud", "soaked"};
  static_assert(names.size() == static_cast<std::size_t>(MapLayer::soaked) + 1);
  return names.at(static_cast<std::size_t>(layer));
}

Names names_of(const Materials& materials) {
  Names names;
  for (const Material& each : materials) names.emplace_back(each.name);
  return names;
}

Direction read_direction(const Reader& word) {
  return static_cast<Direction>(word.choice({directions.begin(), directions.end()}));
}

MaterialType read_material_type(const Reader& word) {
  return static_cast<MaterialType>(word.choice({material_types.begin(), material_types.end()}));
}

MatterState read_state(const Reader& word) {
  return static_cast<MatterState>(word.choice({states.begin(), states.end()}));
}

std::string_view name_of(Direction direction) {
  return directions.at(static_cast<std::size_t>(direction));
}

std::string_view name_of(MatterState state) {
  return states.at(static_cast<std::size_t>(state));
}

Value keys_of(const Material& material) {
  return {{"colour", Int3{material.colour[0], material.colour[1], material.colour[2]}},
          {"density", material.density},
          {"strength", material.strength},
          {"permeability", material.permeability},
          {"flammable", material.flammable},
          {"loose", material.loose},
          {"clear", material.clear},
          {"glow", material.glow},
          {"type", material_types.at(static_cast<std::size_t>(material.type))},
          {"subtypes", Value::array({material.subtypes[0], material.subtypes[1]})},
          {"biomass", material.biomass},
          {"min_speed", material.min_speed},
          {"max_speed", material.max_speed},
          {"load_capacity", material.load_capacity},
          {"direction", name_of(material.flags.direction)},
          {"stackable", material.flags.stackable},
          {"state", name_of(material.flags.state)},
          {"gradient", name_of(material.flags.gradient)}};
}

Value keys_of(const Materials& materials) {
  Value::Table table;
  for (const Material& each : materials) {
    if (&each != &materials[material::air]) table.push_back({each.name, keys_of(each)});
  }
  return table;
}

std::optional<Region> find_region(const Reader& table) {
  const bool has_ball = table.find("centre") || table.find("radius");
  if (const auto box = table.find("box")) {
    if (has_ball) box->fail(table.name() + R"( takes "box", or "centre" and "radius", not both)");
    return box->box();
  }
  if (!has_ball) return std::nullopt;
  return Ball{table["centre"].vec3(), table["radius"].number(0)};
}

Region read_region(const Reader& table) {
  if (const auto region = find_region(table)) return *region;
  table.fail(table.name() + R"( needs a region: "box", or "centre" and "radius")");
}

Value keys_of(const Region& region) {
  if (const auto& ball = region.ball()) return {{"centre", ball->centre}, {"radius", ball->radius}};
  return {{"box", region.bounds()}};
}

}  // namespace corrie
