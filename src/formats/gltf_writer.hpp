#pragma once

#include <filesystem>

#include "corrie/realms.hpp"

namespace corrie {

class World;

// The terrain's surface in metres, as it is drawn, with a primitive for each material.
void write_glb(const World& world, RealmId realm, const std::filesystem::path& file);

}  // namespace corrie
