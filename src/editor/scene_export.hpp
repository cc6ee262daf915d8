// A world as a scene whose first tick is this moment, for an author to go on with in text.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "corrie/world.hpp"

namespace corrie::editor {

// Writes a .toml, and beside it a .vdb of the solid and the water of each realm, under a name that
// is free. The air, ice, heat and the water's speed are left out. `models` is the folder from which
// the world's glTF files were named. Returns warnings, and throws Error for a realm that streams.
std::vector<std::string> write_scene(const World& world, const std::filesystem::path& file,
                                     const std::filesystem::path& models);

}  // namespace corrie::editor
