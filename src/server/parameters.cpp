#include "server/parameters.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "corrie/error.hpp"
#include "formats/strings.hpp"

namespace corrie::serve {
namespace {

Names split(std::string_view text, std::string_view marks) {
  Names parts;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find_first_of(marks, start), text.size());
    parts.push_back(text.substr(start, end - start));
    start = end + 1;
  }
  return parts;
}

std::string unescaped(std::string_view text, bool plus_is_space) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '%') {
      plain += text[at] == '+' && plus_is_space ? ' ' : text[at];
      continue;
    }
    const std::string_view digits = text.substr(at + 1, 2);
    std::uint8_t byte = 0;
    if (std::from_chars(digits.begin(), digits.end(), byte, 16).ptr - digits.begin() != 2) {
      throw Error("in a URL, % must be followed by two hexadecimal digits");
    }
    plain += static_cast<char>(byte);
    at += 2;
  }
  return plain;
}

std::string escaped(std::string_view text, std::string_view kept) {
  std::string safe;
  for (const char letter : text) {
    const bool plain = (letter >= '0' && letter <= '9') || (letter >= 'a' && letter <= 'z') ||
                       (letter >= 'A' && letter <= 'Z') || kept.find(letter) != std::string::npos;
    safe +=
        plain ? std::string(1, letter) : fmt::format("%{:02X}", static_cast<std::uint8_t>(letter));
  }
  return safe;
}

}  // namespace

Parameters::Parameters(std::string_view target) : path_(target.substr(0, target.find('?'))) {
  for (const std::string_view pair :
       split(target.substr(std::min(path_.size() + 1, target.size())), "&")) {
    if (pair.empty()) continue;
    const std::string_view name = pair.substr(0, pair.find('='));
    const std::string key = unescaped(name, true);
    const std::string_view value = pair.substr(std::min(name.size() + 1, pair.size()));
    if (!query_.emplace(key, unescaped(value, true)).second)
      throw Error(quote(key) + " is given twice");
  }
}

bool Parameters::match(std::string_view pattern) {
  const Names wanted = split(pattern, "/");
  const Names given = split(path_, "/");
  const auto fits = [](std::string_view part, std::string_view text) {
    return part.starts_with('{') ? !text.empty() : part == text;
  };
  if (!std::ranges::equal(wanted, given, fits)) return false;
  for (std::size_t at = 0; at < wanted.size(); ++at) {
    if (!wanted[at].starts_with('{')) continue;
    in_path_[std::string(wanted[at].substr(1, wanted[at].size() - 2))] =
        unescaped(given[at], false);
  }
  return true;
}

void Parameters::allow(const Names& keys) const {
  for (const auto& [key, value] : query_) {
    if (std::ranges::count(keys, key) > 0) continue;
    throw Error(fmt::format("unknown parameter {}{}", quote(key), suggestion(key, keys)));
  }
}

std::optional<std::string> Parameters::find(const std::string& key) const {
  for (const auto* const among : {&in_path_, &query_}) {
    if (const auto found = among->find(key); found != among->end()) return found->second;
  }
  return std::nullopt;
}

std::string Parameters::text(const std::string& key, const std::string& otherwise) const {
  return find(key).value_or(otherwise);
}

std::size_t Parameters::choice(const std::string& key, const Names& names) const {
  const std::string given = text(key, std::string(names.front()));
  const auto found = std::ranges::find(names, given);
  if (found != names.end()) return found - names.begin();
  throw Error(fmt::format("{} must be {}, not {}", key, alternatives(names), quote(given)));
}

std::optional<std::uint64_t> Parameters::whole(const std::string& key, std::uint64_t low,
                                               std::uint64_t high) const {
  const auto given = find(key);
  if (!given) return std::nullopt;
  std::uint64_t number = 0;
  const char* const end = given->data() + given->size();
  const auto [stop, failure] = std::from_chars(given->data(), end, number);
  if (failure == std::errc() && stop == end && number >= low && number <= high) return number;
  throw Error(fmt::format("{} must be a whole number from {} to {}, not {}", key, low, high,
                          quote(*given)));
}

std::vector<double> Parameters::numbers(const std::string& key, std::size_t count) const {
  const auto given = find(key);
  if (!given) return {};
  std::vector<double> all;
  for (const std::string_view part : split(*given, ",x"))
    all.push_back(parse_number(part).value_or(NAN));
  const auto finite = [](double number) { return std::isfinite(number); };
  if (all.size() == count && std::ranges::all_of(all, finite)) return all;
  throw Error(fmt::format("{} must be {}, not {}", key,
                          count == 1 ? "a number" : fmt::format("{} numbers", count),
                          quote(*given)));
}

std::vector<std::string> Parameters::list(const std::string& key) const {
  const std::string given = text(key);
  const Names parts = given.empty() ? Names() : split(given, ",");
  return {parts.begin(), parts.end()};
}

std::string Parameters::with(const std::string& key, const std::string& value) const {
  std::map<std::string, std::string> query = query_;
  query[key] = value;
  std::string target = escaped(path_, "/%-._");
  char mark = '?';
  for (const auto& [name, given] : query) {
    target += std::exchange(mark, '&') + name + '=' + escaped(given, ",-._");
  }
  return target;
}

}  // namespace corrie::serve
