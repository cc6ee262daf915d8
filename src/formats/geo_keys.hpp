// The GeoTIFF keys that name a coordinate system, read and written.
#pragma once

#include <optional>
#include <string>

#include "formats/georeference.hpp"

namespace corrie {

class TiffFile;

struct GeoKeyFindings {
  std::optional<CoordinateSystem> system;  // absent when the keys name no horizontal unit
  double metres_per_height = 0;            // zero when they name no vertical one
  bool pixel_is_point = false;             // positions are of cells' centres, not their corners
  std::string problem;                     // if set, the file cannot be used
};

GeoKeyFindings read_geo_keys(const TiffFile& tiff);

// The keys that the system came with, or else new ones. Either way positions are of cells' corners,
// and no key claims that heights are in anything but metres. Returns whether it succeeded.
bool write_geo_keys(const TiffFile& tiff, const CoordinateSystem& system);

}  // namespace corrie
