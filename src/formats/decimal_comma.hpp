#pragma once

#include <algorithm>
#include <string_view>

namespace corrie {

// The end of a message about a line that is not valid TOML or JSON: advice if one of its keys is
// given a number such as 9,81, and otherwise nothing.
inline std::string_view decimal_comma_advice(std::string_view text, int line) {
  const auto skip_to = [&](std::size_t at) { text.remove_prefix(std::min(at, text.size())); };
  for (; line > 1 && !text.empty(); --line) skip_to(text.substr(0, text.find('\n')).size() + 1);
  text = text.substr(0, text.find('\n'));
  const auto skip_digits = [&] {
    const std::size_t before = text.size();
    skip_to(text.find_first_not_of("0123456789"));
    return text.size() < before;
  };
  while (!text.empty()) {
    skip_to(text.find_first_of("=:"));
    skip_to(text.find_first_not_of(" \t+-", 1));
    if (!skip_digits() || !text.starts_with(',')) continue;
    skip_to(1);
    if (skip_digits()) return "; write a number with a decimal point, and no comma";
  }
  return "";
}

}  // namespace corrie
