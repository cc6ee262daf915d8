// Spans and cells, seen as voxels or from above. A layer's voxels sum to exactly what is stored.
#pragma once

#include <span>

#include "water/tiles.hpp"

namespace corrie {

enum class WaterLayer { water, vapour, cloud, ice, soaked };
// In metres of water, but for the flow, which is in m^3/s.
enum class WaterMap { depth, max_depth, flow, ice, cloud, soaked };

void view_layer(const Tiles& tiles, const Setting& setting, WaterLayer layer, const Box& box,
                std::span<Units> out);
void view_temperature(const Tiles& tiles, const Setting& setting, const Box& box,
                      std::span<float> out);
void view_map(const Tiles& tiles, const Setting& setting, WaterMap map, const Box& box,
              std::span<float> out);

}  // namespace corrie
