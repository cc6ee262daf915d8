// A world's summary, for scripts and for people.
#pragma once

#include <string>

#include "corrie/world.hpp"
#include "formats/summary_json.hpp"

namespace corrie::cli {

// Whether ledgers that cover all its realms add up voxels of different sizes.
bool mixes_voxel_sizes(const World& world);

// Water is in cubic metres, which needs the voxel's size.
// Where it covers realms of `mixed` voxel sizes, its water has no volume in cubic metres.
std::string summary_text(const Summary& summary, double voxel_size, bool mixed);

}  // namespace corrie::cli
