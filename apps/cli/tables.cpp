#include "tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/text.hpp"
#include "formats/strings.hpp"

namespace corrie::cli {
namespace {

std::string csv_cell(const Value& value) {
  if (value.is_null()) return {};
  if (const auto* number = value.get_if<double>()) return fmt::format("{}", *number);
  const auto* const words = value.get_if<std::string>();
  std::string text = words != nullptr ? *words : to_json(value);
  if (words != nullptr && text.find_first_of("=+-@\t\r") == 0) text.insert(text.begin(), '\'');
  if (text.find_first_of(",\"\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

// Text that would break the line, or steer the terminal, is shown in quotes with escapes.
std::string shown(const Value& value) {
  if (value.is_null()) return "-";
  if (const auto* number = value.get_if<double>()) return fmt::format("{:.10g}", *number);
  const auto* const text = value.get_if<std::string>();
  if (text == nullptr) return to_json(value);
  const bool plain = !text->empty() && decode_utf8(*text).find(U'\uFFFD') == std::u32string::npos;
  return plain ? *text : quote(*text);
}

// In a terminal's cells. fmt knows which characters take two, and tells only by how it pads.
std::size_t width_of(const std::string& text) {
  const std::size_t ample = 2 * text.size();
  return ample - (fmt::formatted_size("{:{}}", text, ample) - text.size());
}

}  // namespace

std::string csv_line(std::span<const Value> cells) {
  std::string line;
  const char* comma = "";
  for (const Value& cell : cells) line.append(std::exchange(comma, ",")).append(csv_cell(cell));
  return line + '\n';
}

AlignedTable::AlignedTable(const std::vector<std::string>& headings) : columns_(headings.size()) {
  add(Value::Array(headings.begin(), headings.end()));
}

void AlignedTable::add(std::span<const Value> cells) {
  for (std::size_t at = 0; at < columns_.size(); ++at) {
    Column& column = columns_[at];
    column.width = std::max(column.width, width_of(cells_.emplace_back(shown(cells[at]))));
    if (cells[at].get_if<double>() || cells[at].get_if<std::int64_t>()) column.numeric = true;
  }
}

std::string AlignedTable::text() const {
  std::string all;
  for (std::size_t at = 0; at < cells_.size(); ++at) {
    const Column& column = columns_[at % columns_.size()];
    const bool last = (at + 1) % columns_.size() == 0;
    const std::size_t padding = column.width - width_of(cells_[at]);
    all.append(column.numeric ? padding : 0, ' ').append(cells_[at]);
    all.append(last ? 1 : 2 + (column.numeric ? 0 : padding), last ? '\n' : ' ');
  }
  return all;
}

}  // namespace corrie::cli
