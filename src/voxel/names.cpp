#include "voxel/names.hpp"

#include <array>

#include "corrie/layers.hpp"

namespace corrie {
namespace {

constexpr std::array directions = {"none", "east", "west", "up", "down", "south", "north"};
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

MatterState read_state(const Reader& word) {
  return static_cast<MatterState>(word.choice({states.begin(), states.end()}));
}

std::string_view name_of(Direction direction) {
  return directions.at(static_cast<std::size_t>(direction));
}

std::string_view name_of(MatterState state) {
  return states.at(static_cast<std::size_t>(state));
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
