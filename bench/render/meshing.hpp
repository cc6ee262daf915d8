#pragma once

#include "corrie/heightfield.hpp"
#include "row.hpp"

namespace corrie::bench {

// 512 columns square of real mountains, or of the built-in valley where shared/data is absent.
Heightfield mountains();

std::vector<Row> measure_meshing(const Heightfield& ground);

}  // namespace corrie::bench
