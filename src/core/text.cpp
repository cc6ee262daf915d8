#include "core/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <numeric>

namespace corrie {
namespace {

// The bytes in the character that `text` starts with, or 0 if it is malformed (RFC 3629, part 4).
std::size_t utf8_length(std::string_view text) {
  const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(text[at]); };
  const unsigned lead = byte(0);
  if (lead < 0x80) return 1;
  const std::size_t length = lead < 0xe0 ? 2 : (lead < 0xf0 ? 3 : 4);
  if (lead < 0xc2 || lead > 0xf4 || text.size() < length) return 0;
  const unsigned low = lead == 0xe0 ? 0xa0 : (lead == 0xf0 ? 0x90 : 0x80);
  const unsigned high = lead == 0xed ? 0x9f : (lead == 0xf4 ? 0x8f : 0xbf);
  if (byte(1) < low || byte(1) > high) return 0;
  for (std::size_t at = 2; at < length; ++at) {
    if ((byte(at) & 0xc0) != 0x80) return 0;
  }
  return length;
}

bool same_letter(char a, char b) {
  const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
  return lower(a) == lower(b);
}

// Letters added, dropped, changed or swapped with a neighbour, whatever their case.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> old(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(old);
    old.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t change = same_letter(a[i - 1], b[j - 1]) ? 0 : 1;
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + change});
      if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1])) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string quote(std::string_view text) {
  std::string quoted = "\"";
  while (!text.empty()) {
    const std::size_t length = utf8_length(text);
    const char first = text.front();
    if (length == 0) {
      quoted += "\\ufffd";
    } else if (first == '"' || first == '\\') {
      quoted += {'\\', first};
    } else if (length == 1 && first < ' ') {
      quoted += first == '\n' ? "\\n" : fmt::format("\\u{:04x}", int{first});
    } else {
      quoted += text.substr(0, length);
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return quoted + '"';
}

std::string alternatives(std::span<const std::string_view> names) {
  std::string list;
  for (std::size_t at = 0; at < names.size(); ++at) {
    if (at > 0) list += at + 1 < names.size() ? ", " : " or ";
    list += quote(names[at]);
  }
  return list;
}

std::string suggestion(std::string_view unknown, std::span<const std::string_view> known) {
  if (known.empty()) return {};
  // A name cut short or run on, such as "rain" for "rain_height", counts as one slip.
  const auto distance = [&](std::string_view name) {
    const bool overlaps = std::min(name.size(), unknown.size()) >= 4 &&
                          (name.starts_with(unknown) || unknown.starts_with(name));
    return overlaps ? 1 : edit_distance(unknown, name);
  };
  const std::string_view nearest = *std::ranges::min_element(known, {}, distance);
  std::string text = fmt::format("; did you mean {}?", quote(nearest));
  constexpr std::size_t longest_list = 24;
  if (2 * distance(nearest) > unknown.size() && known.size() > 1 && known.size() <= longest_list) {
    text += fmt::format(" It can be {}", alternatives(known));
  }
  return text;
}

}  // namespace corrie
