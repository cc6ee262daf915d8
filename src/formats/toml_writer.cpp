#include "formats/toml_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"

namespace corrie {
namespace {

// As in JSON, except that TOML also forbids a bare DEL.
std::string toml_string(std::string_view text) {
  std::string quoted = quote(text);
  for (std::size_t at = 0; (at = quoted.find('\x7f', at)) != std::string::npos;) {
    quoted.replace(at, 1, "\\u007f");
  }
  return quoted;
}

bool is_bare(std::string_view key) {
  return !key.empty() && std::ranges::all_of(key, [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
           c == '-';
  });
}

std::vector<std::string> assignments(const Value::Table& members) {
  std::vector<std::string> all;
  for (const Value::Member& member : members) {
    if (member.value.is_null()) continue;
    all.push_back(toml_key({&member.key, 1}) + " = " + toml_value(member.value));
  }
  return all;
}

}  // namespace

std::string toml_key(std::span<const std::string> path) {
  std::vector<std::string> keys;
  for (const std::string& key : path) keys.push_back(is_bare(key) ? key : toml_string(key));
  return fmt::format("{}", fmt::join(keys, "."));
}

std::string toml_value(const Value& value) {
  if (const auto* text = value.get_if<std::string>()) return toml_string(*text);
  if (const auto* number = value.get_if<double>(); number != nullptr && !std::isfinite(*number)) {
    return fmt::format("{}", *number);
  }
  if (const auto* items = value.get_if<Value::Array>()) {
    std::vector<std::string> all;
    for (const Value& item : *items) all.push_back(toml_value(item));
    return fmt::format("[{}]", fmt::join(all, ", "));
  }
  if (const auto* members = value.get_if<Value::Table>()) {
    const std::vector<std::string> all = assignments(*members);
    return all.empty() ? "{}" : fmt::format("{{ {} }}", fmt::join(all, ", "));
  }
  return to_json(value);
}

std::string toml_section(std::span<const std::string> path, const Value& table) {
  std::string text = fmt::format("[{}]\n", toml_key(path));
  for (const std::string& line : assignments(*table.get_if<Value::Table>())) text += line + "\n";
  return text;
}

}  // namespace corrie
