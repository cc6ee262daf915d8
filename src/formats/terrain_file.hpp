// Terrain files: GeoTIFF, PNG, ESRI ASCII grids and SRTM tiles. Every failure is an Error that
// names the file, and nothing here prints.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace corrie {

// By its extension, in any case: .tif, .tiff, .png, .asc or .hgt.
bool is_terrain_file(const std::filesystem::path& file);

// The file's own cells, with their values as stored.
struct TerrainFileInfo {
  std::string format;  // such as "GeoTIFF, 16-bit integers"
  int columns = 0, rows = 0;
  double min = 0, max = 0, mean = 0;  // NaN when every cell is no-data
  std::int64_t nodata_cells = 0;
  std::optional<std::array<double, 2>> cell_size;  // [x, z] in metres; an image has none
  std::vector<std::string> warnings;               // and guesses, for the caller to print
};

// Reads the whole file, but holds only a strip of it at a time.
TerrainFileInfo describe_terrain_file(const std::filesystem::path& file);

}  // namespace corrie
