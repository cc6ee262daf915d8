// TOML and JSON, read into values that know their file and line. Every failure is an Error.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

#include "corrie/value.hpp"

namespace corrie {

inline constexpr std::size_t max_document_bytes = 64 << 20;
inline constexpr std::size_t max_document_depth = 64;

// By its extension, in any case: .toml or .json.
bool is_document(const std::filesystem::path& file);

// The text of a file that is UTF-8, or UTF-16 or UTF-32 with a byte-order mark.
class DocumentText {
 public:
  explicit DocumentText(const std::filesystem::path& file);

  // The text, saved in the way that the file was.
  [[nodiscard]] std::string bytes() const;

  std::string text;  // in UTF-8, with no mark

 private:
  std::string_view mark_;
  const char* encoding_ = nullptr;
  bool lone_returns_ = false;
};

Value read_document(const std::filesystem::path& file);

// The text is UTF-8, and `name` stands for it in places and errors.
Value parse_toml(std::string_view text, const std::string& name);
Value parse_json(std::string_view text, const std::string& name);

// "world.size=[8, 8, 8]" gives {"world": {"size": [8, 8, 8]}}, with `name` as its place. The value
// is TOML, but text needs no quotes.
Value parse_setting(std::string_view setting, const std::string& name);

// Tables merge key by key. Anything else replaces what was there.
void overlay(Value& base, const Value& changes);

}  // namespace corrie
