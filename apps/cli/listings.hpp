// What `corrie query` and `corrie flavours list` print.
#pragma once

#include <string>

#include "arguments.hpp"
#include "corrie/world.hpp"

namespace corrie::cli {

std::string list_entities(const World& world, const RunRequest& request);
std::string list_flavours(const World& world, const RunRequest& request);

}  // namespace corrie::cli
