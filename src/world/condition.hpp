// A condition on a row, such as `flavour == "cow" and health.current < health.max / 2`.
// Names and types are checked as it is parsed, so a slip is an Error and never an empty answer.
//
//   or       := and {("or" | "||") and}           sum     := product {("+" | "-") product}
//   and      := not {("and" | "&&") not}          product := unary {("*" | "/") unary}
//   not      := ("not" | "!") not | compared      unary   := "-" unary | "(" or ")" | atom
//   compared := sum [("==" | "<" | ...) sum]      atom    := number | text | true | false | path
#pragma once

#include <functional>
#include <string_view>

#include "world/rows.hpp"

namespace corrie {

using Condition = std::function<bool(Entity)>;

// Every row meets one that is blank. It borrows the entities and the flavours.
Condition parse_condition(std::string_view text, const Rows& rows);

}  // namespace corrie
