// MagicaVoxel's .vox: a tree of chunks, each an id, two lengths, its content and its children.
// Its axes have Z up, so the voxel (x, y, z) of a file is Corrie's (x, z, -1 - y).
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "corrie/model.hpp"

namespace corrie {

class RealmView;

inline constexpr int vox_model_side = 256;
inline constexpr int vox_colours = 255;
// The key of a MATL chunk under which Corrie keeps a material's name.
inline constexpr std::string_view vox_name_key = "_corrie";

// The first frame of each instance that is not hidden. Its errors do not name the file.
Model read_vox(std::string_view bytes);

// Every voxel that holds any solid. Returns a line for the user if colours had to be merged.
std::string write_vox(const RealmView& realm, const std::filesystem::path& file);

}  // namespace corrie
