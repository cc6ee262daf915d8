// Finds where a structure carries more than it can.
//
// The terrain is taken as posts: vertical runs of solid. One that holds an anchor is footed. Any
// other hangs, and passes its weight and its moment sideways, along the shortest ways to a footed
// one. A voxel's load capacity is in kg to the square metre, and bounds two stresses:
//
//   a span bends:     6 M / (w h^2), where a post meets those that it hangs from
//   a pillar crushes: the weight through a level cross-section, over its area
//
// So a beam of density d and depth h can stand out sqrt(capacity h / (3 d)), and bridge twice that.
// An arch counts as a beam. Cost grows with the structure, and ground further than 16 columns from
// it, absent columns and all past 65,536 posts are taken to hold.
#pragma once

#include <vector>

#include "voxel/terrain.hpp"

namespace corrie {

// The voxels that give way first in the structures that reach the box. Once they are gone, more
// may.
std::vector<Int3> overloaded(const Terrain& terrain, const Box& near);

}  // namespace corrie
