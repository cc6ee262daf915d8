#include "parts.hpp"

namespace corrie::bench {

std::vector<Row> run_suite() {
  std::vector<Row> rows;
  measure_cuts(rows);
  return rows;
}

}  // namespace corrie::bench
