#include <fmt/format.h>

#include "corrie/ledger.hpp"

namespace corrie {

std::string to_string(Total total) {
  return fmt::format("{}", total);
}

}  // namespace corrie
