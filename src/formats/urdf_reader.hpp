#pragma once

#include "core/reader.hpp"
#include "corrie/scene.hpp"

namespace corrie {

// What `corrie info` says of a URDF file. Its meshes are not read.
Value describe_urdf(const std::filesystem::path& file);

// A scene's command, with the file that a spawn's `urdf` names read into its values. To `confine`
// is to refuse meshes that lie outside the folder.
Value with_robot(const Reader& command, const std::filesystem::path& folder, bool confine = false);

}  // namespace corrie
