// The commands that a program defines for itself.
#pragma once

#include <string>

#include "corrie/world.hpp"

namespace corrie {

// Throws unless there is a command of that name.
void require_defined(const OwnCommands& defined, const Call& call, const SourcePlace& place);

// If the program's function throws, all that it did is undone.
void carry_out(World& world, const Call& call, const std::string& realm, const SourcePlace& place);

}  // namespace corrie
