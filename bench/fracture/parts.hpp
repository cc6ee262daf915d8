// The parts of the suite, each of which adds its rows.
#pragma once

#include <vector>

#include "row.hpp"

namespace corrie::bench {

void measure_cuts(std::vector<Row>& rows);
void measure_walk(std::vector<Row>& rows);
void measure_pieces(std::vector<Row>& rows);

}  // namespace corrie::bench
