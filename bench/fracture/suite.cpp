#include "parts.hpp"

namespace corrie::bench {

std::vector<Row> run_suite() {
  std::vector<Row> rows;
  measure_walk(rows);  // first, so that no other part adds to its peak
  measure_cuts(rows);
  measure_pieces(rows);
  return rows;
}

}  // namespace corrie::bench
