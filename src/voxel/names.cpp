#include "voxel/names.hpp"

#include <array>

#include "corrie/layers.hpp"

namespace corrie {

std::string_view name_of(Layer layer) {
  constexpr std::array names = {"material", "solid",     "biomass",   "flags",        "water",
                                "vapour",   "cloud",     "ice",       "soaked",       "heat",
                                "mass",     "min_speed", "max_speed", "load_capacity"};
  static_assert(names.size() == static_cast<std::size_t>(Layer::load_capacity) + 1);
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
  return static_cast<Direction>(
      word.choice({"none", "east", "west", "up", "down", "south", "north"}));
}

MatterState read_state(const Reader& word) {
  return static_cast<MatterState>(word.choice({"gas", "liquid", "solid"}));
}

}  // namespace corrie
