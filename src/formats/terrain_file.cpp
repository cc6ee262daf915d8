#include "formats/terrain_file.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "formats/raster_reader.hpp"
#include "formats/strings.hpp"

namespace corrie {

bool is_terrain_file(const std::filesystem::path& file) {
  const std::string extension = extension_of(file);
  return extension == ".tif" || extension == ".tiff" || extension == ".png" ||
         extension == ".asc" || extension == ".hgt";
}

TerrainFileInfo describe_terrain_file(const std::filesystem::path& file) {
  const auto reader = open_raster(file, RasterUse::heights);
  const RasterHeader& header = reader->header();
  if (!header.cell_size_problem.empty()) reader->fail(header.cell_size_problem);

  TerrainFileInfo info{.format = header.format, .columns = header.columns, .rows = header.rows};
  info.min = std::numeric_limits<double>::infinity();
  info.max = -info.min;
  double sum = 0;
  reader->read([&](int, int, std::span<const double> cells) {
    double part = 0;  // summed apart, to lose fewer digits
    for (const double cell : cells) {
      if (std::isnan(cell)) {
        ++info.nodata_cells;
        continue;
      }
      info.min = std::min(info.min, cell);
      info.max = std::max(info.max, cell);
      part += cell;
    }
    sum += part;
  });

  info.warnings = header.warnings;
  const std::int64_t valid = std::int64_t{info.columns} * info.rows - info.nodata_cells;
  if (valid > 0) {
    info.mean = sum / static_cast<double>(valid);
  } else {
    info.min = info.max = info.mean = no_data;
    info.warnings.push_back(reader->message("every cell is no-data"));
  }
  if (header.georeference) info.cell_size = header.georeference->ground_cell_size(header.rows);
  if (!header.cell_size_guess.empty()) info.warnings.push_back(header.cell_size_guess);
  return info;
}

}  // namespace corrie
