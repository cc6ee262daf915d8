// The members of Constants and Climate, by name, with the values that each may take.
#pragma once

#include <span>
#include <string_view>
#include <variant>

#include "corrie/constants.hpp"

namespace corrie {

struct Tunable {
  std::string_view name, unit;
  double low, high;
  std::variant<double Constants::*, bool Constants::*, double Climate::*> member;
  bool hashed_at_default = true;  // not so for one that some saves were made without
};

std::span<const Tunable> tunables();

}  // namespace corrie
