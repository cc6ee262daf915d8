// Whether a command about voxels, water or constants makes sense, decided before anything is
// changed. The answer depends only on what a realm keeps for life.
#pragma once

#include <string_view>

#include "core/function_ref.hpp"
#include "corrie/commands.hpp"
#include "voxel/terrain.hpp"

namespace corrie {

inline constexpr Units max_rate = 1000 * full_voxel;

// Throws an Error that cites the line of the key at fault, if the command has lines.
void check(const Command& command, const Terrain& terrain);
[[noreturn]] void refuse_key(const Command& command, std::string_view key,
                             std::string_view message);

// Gives the errors of some work the command's place, since the parts that carry it out know none.
void citing(const SourcePlace& place, const Action& action, FunctionRef<void()> work);

SourcePlace place_of(const Command& command);

// As in a scene.
std::string_view op_of(const Action& action);

}  // namespace corrie
