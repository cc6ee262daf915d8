// From a terrain file to the ground of a world. The result is the same to the bit on every
// processor. It costs eight bytes for each cell of the crop, and eight for each column.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "corrie/heightfield.hpp"
#include "formats/georeference.hpp"

namespace corrie {

// As many as can hold water.
inline constexpr std::int64_t max_terrain_columns = 1 << 26;

// The file's cells from `low` up to, but not including, `high`, each as [column, row].
struct Crop {
  std::array<int, 2> low{}, high{};
};

// The keys of a scene's [terrain], and its world.voxel_size. Their values are checked here.
struct TerrainOptions {
  std::optional<double> voxel_size;  // metres; by default, the shorter side of a cell
  double vertical_scale = 1;
  std::optional<Crop> crop;
  std::optional<std::array<double, 2>> cell_size;     // [x, z] in metres, whatever the file says
  std::optional<std::array<double, 2>> height_range;  // metres at an image's black and white

  // A raster of land cover over the same ground, and the material that each of its values stands
  // for. With no legend, a value is a material's id.
  std::filesystem::path materials;
  std::map<int, std::string> legend;
};

struct ImportedTerrain {
  Heightfield heightfield;
  Georeference georeference;          // of the world's columns
  std::vector<std::string> warnings;  // and guesses, for the caller to print
};

// `materials` are those of the world to be built, which land cover refers to.
ImportedTerrain import_terrain(const std::filesystem::path& file,
                               const TerrainOptions& options = {}, const Materials& materials = {});

}  // namespace corrie
