// Rows of values as text. A null is an empty cell.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "corrie/value.hpp"

namespace corrie::cli {

// As in RFC 4180. Text that a spreadsheet would take for a formula gets a ' before it.
std::string csv_line(std::span<const Value> cells);

// Columns that line up in a terminal, with numbers to the right.
class AlignedTable {
 public:
  explicit AlignedTable(const std::vector<std::string>& headings);

  void add(std::span<const Value> cells);
  [[nodiscard]] std::string text() const;

 private:
  struct Column {
    std::size_t width = 0;
    bool numeric = false;
  };

  std::vector<Column> columns_;
  std::vector<std::string> cells_;  // row by row
};

}  // namespace corrie::cli
