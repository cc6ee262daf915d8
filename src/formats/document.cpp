#include "formats/document.hpp"

#include <fmt/core.h>
#include <iconv.h>

#include <algorithm>
#include <array>

#include "core/reader.hpp"
#include "formats/input_file.hpp"
#include "formats/strings.hpp"

namespace corrie {
namespace {

using namespace std::string_view_literals;

[[noreturn]] void fail(const std::filesystem::path& file, std::string_view cause) {
  throw Error(fmt::format("{}: {}", file.string(), cause));
}

std::optional<std::string> recode(std::string bytes, const char* encoding, const char* wanted) {
  std::string text(4 * bytes.size(), '\0');
  char* from = bytes.data();
  char* to = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  iconv_t converter = iconv_open(wanted, encoding);
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  if (unread > 0) return std::nullopt;
  text.resize(text.size() - room);
  return text;
}

constexpr std::array<std::pair<std::string_view, const char*>, 5> byte_order_marks = {{
    {"\xff\xfe\0\0"sv, "UTF-32LE"},
    {"\0\0\xfe\xff"sv, "UTF-32BE"},
    {"\xff\xfe", "UTF-16LE"},
    {"\xfe\xff", "UTF-16BE"},
    {"\xef\xbb\xbf", nullptr},
}};

std::string_view trimmed(std::string_view text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  return text;
}

Value parse_loosely(std::string_view text, const std::string& name) {
  try {
    return parse_toml(fmt::format("value = {}", text), name)["value"];
  } catch (const Error&) {
    if (text.find_first_of("[{\"'") == 0) {
      throw Error(name + R"(: the value must be TOML, such as [1, 2], "text" or { key = 1 })");
    }
    const std::optional<double> number = parse_number(text);  // TOML refuses ".5" and "5."
    return number ? Value(*number) : Value(text);
  }
}

void place_all(Value& value, const SourcePlace& place) {
  value.set_place(place);
  if (auto* items = value.get_if<Value::Array>()) {
    for (Value& item : *items) place_all(item, place);
  } else if (auto* members = value.get_if<Value::Table>()) {
    for (Value::Member& member : *members) place_all(member.value, place);
  }
}

}  // namespace

bool is_document(const std::filesystem::path& file) {
  return extension_of(file) == ".toml" || extension_of(file) == ".json";
}

DocumentText::DocumentText(const std::filesystem::path& file)
    : text(read_bytes(file, max_document_bytes)) {
  const auto* const found = std::ranges::find_if(
      byte_order_marks, [&](const auto& known) { return text.starts_with(known.first); });
  if (found != byte_order_marks.end()) {
    std::tie(mark_, encoding_) = *found;
    text.erase(0, mark_.size());
  }
  if (encoding_ != nullptr) {
    std::optional<std::string> utf8 = recode(std::move(text), encoding_, "UTF-8");
    if (!utf8) fail(file, fmt::format("is not sound {:.6} text; save it as UTF-8", encoding_));
    text = *std::move(utf8);
  }
  if (text.find('\0') != std::string::npos) {
    fail(file, "is not text, or is UTF-16 without a byte-order mark; save it as UTF-8");
  }
  lone_returns_ = text.find('\n') == std::string::npos && text.find('\r') != std::string::npos;
  if (lone_returns_) std::ranges::replace(text, '\r', '\n');
}

std::string DocumentText::bytes() const {
  std::string all = text;
  if (lone_returns_) std::ranges::replace(all, '\n', '\r');
  if (encoding_ != nullptr) all = recode(std::move(all), "UTF-8", encoding_).value();
  return std::string(mark_) + all;
}

Value read_document(const std::filesystem::path& file) {
  const auto parse = extension_of(file) == ".json" ? parse_json : parse_toml;
  return parse(DocumentText(file).text, file.string());
}

Value parse_setting(std::string_view setting, const std::string& name) {
  const std::size_t equals = setting.find('=');
  if (equals == std::string_view::npos) throw Error(name + ": a setting must be KEY=VALUE");
  std::string_view path = trimmed(setting.substr(0, equals));
  if (static_cast<std::size_t>(std::ranges::count(path, '.')) >= max_document_depth) {
    throw Error(name + ": the key has too many parts");
  }
  Value root;
  Value* table = &root;
  for (std::size_t dot = path.find('.'); dot != std::string_view::npos; dot = path.find('.')) {
    table = &(*table)[path.substr(0, dot)];
    path.remove_prefix(dot + 1);
  }
  (*table)[path] = parse_loosely(trimmed(setting.substr(equals + 1)), name);
  place_all(root, {std::make_shared<std::string>(name)});
  return root;
}

void overlay(Value& base, const Value& changes) {
  const auto* members = changes.get_if<Value::Table>();
  if (members == nullptr || base.get_if<Value::Table>() == nullptr) {
    base = changes;
    return;
  }
  for (const Value::Member& member : *members) overlay(base[member.key], member.value);
}

}  // namespace corrie
