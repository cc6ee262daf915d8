#pragma once

#include <set>

#include "formats/gltf_accessors.hpp"
#include "mesh/model.hpp"

namespace corrie {

// Of the default scene. Images are as yet undecoded. Throws Error, without the file's name.
mesh::Model model_of(const tinygltf::Model& file, std::set<std::string>& warnings);

}  // namespace corrie
