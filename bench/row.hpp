// A speed or size target, and what one run measured for it.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace corrie::bench {

struct Row {
  std::string name;
  std::string peer;              // what `theirs` was measured on, or the bound that it states
  std::optional<double> ours;    // absent if it could not be measured
  std::optional<double> theirs;  // absent with the peer
  std::string unit;              // of both
  std::optional<double> ratio;
  std::optional<double> target;  // absent if the row is only for information
  bool met = false;
  bool ceiling = false;  // the target is the most that the ratio may be, and not the least
};

// Two costs, such as times or sizes.
struct Costs {
  std::string name, peer;
  std::optional<double> ours, theirs;
  std::string unit;
};

// "At least 200 times faster": the ratio is theirs / ours.
Row times_less(Costs costs, double at_least);
// "At most 12 times the memory": the ratio is ours / theirs.
Row times_more(Costs costs, double at_most);
// The ratio is ours / theirs, and there is no target to miss.
Row compared(Costs costs);

std::string to_json(std::span<const Row> rows);
std::string to_table(std::span<const Row> rows);

// Each suite defines this, and main() prints the rows. Anything else belongs on standard error.
std::vector<Row> run_suite();

}  // namespace corrie::bench
