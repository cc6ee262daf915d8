#pragma once

#include "arguments.hpp"
#include "core/function_ref.hpp"
#include "corrie/world.hpp"

namespace corrie::cli {

// Hosts what `build` makes of the request until a signal says to stop, and returns the summary.
std::string host(const RunRequest& request, FunctionRef<World(const RunRequest&)> build);

}  // namespace corrie::cli
