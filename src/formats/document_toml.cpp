#include <toml++/toml.h>

#include <algorithm>
#include <memory>
#include <sstream>

#include "core/reader.hpp"
#include "formats/decimal_comma.hpp"
#include "formats/document.hpp"
#include "formats/document_outline.hpp"

namespace corrie {
namespace {

SourcePlace moved_to(SourcePlace place, const toml::source_region& region) {
  place.line = static_cast<int>(region.begin.line);
  return place;
}

Value convert(const toml::node& node, const SourcePlace& place, std::size_t depth);

// toml++ keeps keys in alphabetical order, and a Value in the order written.
Value convert_table(const toml::table& table, const SourcePlace& place, std::size_t depth) {
  std::vector<std::pair<const toml::key*, const toml::node*>> entries;
  for (const auto& [key, node] : table) entries.emplace_back(&key, &node);
  std::ranges::stable_sort(entries, [](const auto& a, const auto& b) {
    return a.first->source().begin < b.first->source().begin;
  });
  Value::Table members;
  for (const auto& [key, node] : entries) {
    members.push_back(
        {std::string(key->str()), convert(*node, moved_to(place, key->source()), depth + 1)});
  }
  return members;
}

Value convert_array(const toml::array& array, const SourcePlace& place, std::size_t depth) {
  Value::Array items;
  for (const toml::node& item : array) {
    items.push_back(convert(item, moved_to(place, item.source()), depth + 1));
  }
  return items;
}

Value convert(const toml::node& node, const SourcePlace& place, std::size_t depth) {
  if (depth > max_document_depth) fail_at(place, "tables and arrays are nested too deeply");
  Value value = node.visit([&]<class Node>(const Node& typed) -> Value {
    if constexpr (toml::is_table<Node>) {
      return convert_table(typed, place, depth);
    } else if constexpr (toml::is_array<Node>) {
      return convert_array(typed, place, depth);
    } else if constexpr (std::is_constructible_v<Value, decltype(typed.get())>) {
      return typed.get();
    } else {
      return (std::ostringstream() << typed.get()).str();  // a date or a time
    }
  });
  value.set_place(place);
  return value;
}

}  // namespace

Value parse_toml(std::string_view text, const std::string& name) {
  const SourcePlace file = {std::make_shared<std::string>(name)};
  // toml++ bounds the nesting of values, but not that of keys, which would overflow its stack.
  if (const std::size_t at = find_long_toml_key(text, max_document_depth); at != text.npos) {
    fail_at({file.file, static_cast<int>(std::ranges::count(text.substr(0, at), '\n')) + 1},
            "tables and arrays are nested too deeply");
  }
  try {
    return convert(toml::parse(text), file, 0);
  } catch (const toml::parse_error& error) {
    std::string cause(error.description());
    if (cause.starts_with("Error ")) cause.erase(0, cause.find(": ") + 2);
    const SourcePlace place = moved_to(file, error.source());
    fail_at(place, "not valid TOML: " + cause.append(decimal_comma_advice(text, place.line)));
  }
}

}  // namespace corrie
