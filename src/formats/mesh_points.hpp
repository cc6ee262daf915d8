#pragma once

#include <filesystem>
#include <vector>

#include "corrie/geometry.hpp"

namespace corrie {

// The vertices of an OBJ file, or of an STL file in text or in binary.
std::vector<Vec3> read_mesh_points(const std::filesystem::path& file);

}  // namespace corrie
