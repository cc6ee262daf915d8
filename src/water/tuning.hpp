// The members of Constants and Climate, by name, with the values that each may take.
#pragma once

#include <span>
#include <string_view>
#include <variant>

#include "corrie/constants.hpp"
#include "corrie/value.hpp"

namespace corrie {

struct Tunable {
  std::string_view name, unit;
  double low, high;
  std::variant<double Constants::*, bool Constants::*, double Climate::*> member;
  bool hashed_at_default = true;  // not so for one that some saves were made without

  [[nodiscard]] bool is_switch() const { return std::holds_alternative<bool Constants::*>(member); }
  [[nodiscard]] bool is_of_climate() const {
    return std::holds_alternative<double Climate::*>(member);
  }
  // A switch is 0 or 1.
  [[nodiscard]] double value_in(const Constants& constants, const Climate& climate) const {
    if (is_switch()) return constants.*std::get<bool Constants::*>(member) ? 1 : 0;
    if (is_of_climate()) return climate.*std::get<double Climate::*>(member);
    return constants.*std::get<double Constants::*>(member);
  }
  // As a scene writes that value.
  [[nodiscard]] Value written(double value) const {
    return is_switch() ? Value(value != 0) : value;
  }
};

std::span<const Tunable> tunables();

}  // namespace corrie
