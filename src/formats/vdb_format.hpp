// What the grids of a .vdb mean: a level set is solid below zero, a fog volume is vapour or solid
// above zero, and a grid that Corrie wrote is the layer that it came from.
#pragma once

#include <filesystem>
#include <span>

#include "formats/model_file.hpp"

namespace corrie {

class RealmView;

// Units of vapour in a voxel of fog whose density is 1: ten times what air holds by default.
inline constexpr float vapour_in_fog = 1000;

// Its errors and warnings do not name the file.
ImportedModel read_vdb(const std::filesystem::path& file, const ModelOptions& options);

// A grid for each layer, under that layer's name.
void write_vdb(const RealmView& realm, std::span<const Layer> layers,
               const std::filesystem::path& file);

}  // namespace corrie
