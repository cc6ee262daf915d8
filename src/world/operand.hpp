// A part of a condition: something that has a value for each row.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <variant>

#include "world/rows.hpp"

namespace corrie {

struct Operand {
  enum class Kind : std::uint8_t { truth, number, text, compound };
  // Empty for a row that lacks it.
  using Scalar = std::variant<std::monostate, bool, double, std::string>;

  Kind kind = Kind::truth;
  std::function<Scalar(Entity)> value;
  std::function<bool(Entity)> present;  // if it names a whole component or invariant
  std::optional<Names> choices;         // if it is text, and can only be one of these
  std::optional<std::string> literal;   // if it is text that was written out
};

// The name of a field, or the index of an item.
using PathStep = std::variant<std::string_view, std::size_t>;

// What `health.current` or `position[1]` stands for. Throws an Error if there is no such thing.
Operand field_operand(std::string_view root, std::span<const PathStep> steps, const Rows& rows);

}  // namespace corrie
