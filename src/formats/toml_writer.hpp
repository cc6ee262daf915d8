// Values as TOML. It has no null, so a table's null members are left out.
#pragma once

#include <span>
#include <string>

#include "corrie/value.hpp"

namespace corrie {

// Dotted, and quoted where it must be: flavours."old crate".health
std::string toml_key(std::span<const std::string> path);

// On one line.
std::string toml_value(const Value& value);

// A [header], and a line for each member of the table.
std::string toml_section(std::span<const std::string> path, const Value& table);

}  // namespace corrie
