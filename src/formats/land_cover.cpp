#include "formats/land_cover.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "formats/plane.hpp"

namespace corrie {
namespace {

Georeference place_cover(const RasterReader& cover, const RasterHeader& terrain_file,
                         const Georeference& whole) {
  const RasterHeader& header = cover.header();
  if (header.georeference && terrain_file.georeference) {
    const CoordinateSystem& ours = header.georeference->system;
    const CoordinateSystem& theirs = terrain_file.georeference->system;
    if (ours.epsg != 0 && theirs.epsg != 0 && ours.epsg != theirs.epsg) {
      cover.fail(fmt::format(
          "it is in EPSG:{}, and the terrain in EPSG:{}; bring it to the terrain's with gdalwarp",
          ours.epsg, theirs.epsg));
    }
    return *header.georeference;
  }
  const double across = 1.0 * terrain_file.columns / header.columns;
  const double down = 1.0 * terrain_file.rows / header.rows;
  if (std::abs(across / down - 1) > 0.02) {
    cover.fail(fmt::format("its {} x {} cells are not the shape of the terrain's {} x {}",
                           header.columns, header.rows, terrain_file.columns, terrain_file.rows));
  }
  return {whole.west, whole.north, whole.step_x * across, whole.step_y * down};
}

// Air stands for the usual soil.
Plane<MaterialId> read_cover(RasterReader& reader, const TerrainOptions& options,
                             const Materials& materials, std::vector<std::string>& warnings) {
  std::map<double, MaterialId> legend;
  for (const auto& [value, name] : options.legend) legend[value] = materials.id(name);
  std::set<double> unlisted;
  const auto material_of = [&](double value) -> MaterialId {
    if (std::isnan(value)) return material::air;
    if (value != std::floor(value)) reader.fail(fmt::format("{} is not a class of cover", value));
    if (const auto found = legend.find(value); found != legend.end()) return found->second;
    if (!legend.empty()) {
      if (unlisted.size() < 10) unlisted.insert(value);
      return material::air;
    }
    if (value < 0 || value >= static_cast<double>(materials.size())) {
      reader.fail(fmt::format(
          "{0} is not a material's id; say what it stands for, as in terrain.legend = {{ {0} = "
          "\"rock\" }}",
          value));
    }
    return static_cast<MaterialId>(value);
  };

  Plane<MaterialId> cover(reader.header().columns, reader.header().rows);
  reader.read([&](int row, int column, std::span<const double> cells) {
    for (const double cell : cells) cover(column++, row) = material_of(cell);
  });
  warnings.insert(warnings.end(), reader.header().warnings.begin(), reader.header().warnings.end());
  if (!unlisted.empty()) {
    warnings.push_back(reader.message(fmt::format(
        "values that terrain.legend lacks are left as soil: {}", fmt::join(unlisted, ", "))));
  }
  return cover;
}

}  // namespace

void lay_land_cover(ImportedTerrain& terrain, const RasterHeader& terrain_file,
                    const Georeference& whole, const TerrainOptions& options,
                    const Materials& materials) {
  const auto reader = open_raster(options.materials, RasterUse::classes);
  const Georeference from = place_cover(*reader, terrain_file, whole);
  const Plane<MaterialId> cover = read_cover(*reader, options, materials, terrain.warnings);

  Heightfield& field = terrain.heightfield;
  const Georeference& to = terrain.georeference;
  std::size_t missed = 0;
  field.cover.reserve(field.heights.size());
  for (int z = 0; z < field.rows; ++z) {
    const double row = (from.north - to.north + (z + 0.5) * to.step_y) / from.step_y;
    for (int x = 0; x < field.columns; ++x) {
      const double column = (to.west - from.west + (x + 0.5) * to.step_x) / from.step_x;
      const bool within = column >= 0 && column <= cover.columns && row >= 0 && row <= cover.rows;
      missed += within ? 0 : 1;
      field.cover.push_back(within ? cover(std::min(static_cast<int>(column), cover.columns - 1),
                                           std::min(static_cast<int>(row), cover.rows - 1))
                                   : material::air);
    }
  }
  if (missed == field.cover.size()) reader->fail("it covers none of the terrain");
  if (missed > 0) {
    terrain.warnings.push_back(
        reader->message(fmt::format("{} columns lie beyond it, and are left as soil", missed)));
  }
}

}  // namespace corrie
