// A map as a raster file. Columns outside the world become the format's own kind of no-data.
#pragma once

#include <filesystem>
#include <string>

#include "corrie/layers.hpp"
#include "formats/georeference.hpp"

namespace corrie {

void write_geotiff(const ColumnMap& map, const Georeference& place,
                   const std::filesystem::path& file);

// With a .prj file beside it, if the coordinate system is known.
void write_ascii_grid(const ColumnMap& map, const Georeference& place,
                      const std::filesystem::path& file);

// Sixteen bits of grey, up to the map's greatest value from zero or from its least. Returns the
// values of black and white in words, which the file holds too.
std::string write_grey_png(const ColumnMap& map, bool from_zero, std::string_view unit,
                           const std::filesystem::path& file);

}  // namespace corrie
