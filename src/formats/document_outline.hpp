// Where each key and value lies in the text of a TOML or JSON document, which its parser has
// already found sound. Offsets are in bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace corrie {

enum class Syntax : std::uint8_t { toml, json };

using KeyPath = std::vector<std::string>;  // from the root

// A run of keys: those in braces, those under a [header], or those before the first header.
struct TomlBlock {
  struct Entry {
    KeyPath path;
    std::size_t begin = 0, value = 0, end = 0;
    std::size_t comma = 0;  // the one after it, if it is in braces and not the last
  };

  KeyPath path;
  bool braced = false;
  std::size_t begin = 0, end = 0;  // with its braces; or from its header to its last value
  std::vector<Entry> entries;
};

// The items of arrays are passed over.
std::vector<TomlBlock> outline(std::string_view text, Syntax syntax);

// Where each item begins and ends, in the array whose bracket is at `begin`.
std::vector<std::pair<std::size_t, std::size_t>> array_items(std::string_view text, Syntax syntax,
                                                             std::size_t begin);

// Where the first key with more than so many parts is, or npos. This text need not be sound.
std::size_t find_long_toml_key(std::string_view text, std::size_t most_parts);

}  // namespace corrie
