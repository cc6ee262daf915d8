#pragma once

#include "corrie/commands.hpp"

namespace corrie {

// A sound command as a scene would write it. Command::from reads it back with the same meaning.
Value to_value(const Command& command);

}  // namespace corrie
