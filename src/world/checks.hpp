// Whether a command makes sense, decided before anything is changed. The answer depends only on
// what no command alters, so one that is checked when it is given is still sound when it lands.
#pragma once

#include <cstdint>
#include <string_view>

#include "corrie/commands.hpp"
#include "voxel/terrain.hpp"

namespace corrie {

inline constexpr Units max_rate = 1000 * full_voxel;

// Throws an Error that cites the line of the key at fault, if the command has lines.
void check(const Command& command, const Terrain& terrain, std::uint64_t now);

Place place_of(const Command& command);

// As in a scene.
std::string_view op_of(const Action& action);

}  // namespace corrie
