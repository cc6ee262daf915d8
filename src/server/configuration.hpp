// ServerOptions from a file, and whether they make sense.
#pragma once

#include "corrie/server.hpp"

namespace corrie::serve {

// TOML or JSON, as docs/server.md describes it. Throws an Error that gives the line.
ServerOptions read_configuration(const std::filesystem::path& file);

// Throws Error for a number out of its range, or a name that the world does not have.
void check_options(const ServerOptions& options, const World& world);

}  // namespace corrie::serve
