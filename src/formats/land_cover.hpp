// A raster of classes, laid over terrain as the material on top of each column.
#pragma once

#include "corrie/materials.hpp"
#include "formats/raster_reader.hpp"
#include "formats/terrain_import.hpp"

namespace corrie {

// Fills in terrain.heightfield.cover. Where both files have a georeference they are matched by
// position. Otherwise the cover is stretched over the whole of the terrain's file, whose place,
// given or made up, is `whole`.
void lay_land_cover(ImportedTerrain& terrain, const RasterHeader& terrain_file,
                    const Georeference& whole, const TerrainOptions& options,
                    const Materials& materials);

}  // namespace corrie
