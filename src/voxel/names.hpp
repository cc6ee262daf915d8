// The words that scenes use for materials and their properties.
#pragma once

#include "core/reader.hpp"
#include "corrie/materials.hpp"

namespace corrie {

// The most that a density, and any other property, can be. Masses then fit in a float.
inline constexpr double max_density = 1e9;
inline constexpr double max_property = 1e18;

Names names_of(const Materials& materials);
Direction read_direction(const Reader& word);
MaterialType read_material_type(const Reader& word);
MatterState read_state(const Reader& word);
std::string_view name_of(Direction direction);
std::string_view name_of(MatterState state);

// As under [materials.NAME] in a scene, and under [materials]. Air never changes, and is left out.
Value keys_of(const Material& material);
Value keys_of(const Materials& materials);

// The keys of a region: "box", or "centre" and "radius".
std::optional<Region> find_region(const Reader& table);
Region read_region(const Reader& table);
Value keys_of(const Region& region);

}  // namespace corrie
