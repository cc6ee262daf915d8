#include "corrie/value.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/text.hpp"

namespace corrie {
namespace {

void append_json(std::string& json, const Value& value) {
  const char* comma = "";
  if (const auto* flag = value.get_if<bool>()) {
    json += *flag ? "true" : "false";
  } else if (const auto* whole = value.get_if<std::int64_t>()) {
    json += std::to_string(*whole);
  } else if (const auto* number = value.get_if<double>(); number && std::isfinite(*number)) {
    const std::string digits = fmt::format("{}", *number);
    json += digits.find_first_of(".e") == std::string::npos ? digits + ".0" : digits;
  } else if (const auto* text = value.get_if<std::string>()) {
    json += quote(*text);
  } else if (const auto* items = value.get_if<Value::Array>()) {
    json += '[';
    for (const Value& item : *items) append_json(json += std::exchange(comma, ", "), item);
    json += ']';
  } else if (const auto* members = value.get_if<Value::Table>()) {
    json += '{';
    for (const Value::Member& member : *members) {
      json += std::exchange(comma, ", ") + quote(member.key) + ": ";
      append_json(json, member.value);
    }
    json += '}';
  } else {
    json += "null";
  }
}

}  // namespace

Value::Value() = default;
Value::Value(double number) : data_(number) {}
Value::Value(const char* text) : data_(std::string(text)) {}
Value::Value(std::string_view text) : data_(std::string(text)) {}
Value::Value(std::string text) : data_(std::move(text)) {}
Value::Value(Array items) : data_(std::move(items)) {}
Value::Value(Table members) : data_(std::move(members)) {}
Value::Value(std::initializer_list<Member> members) : data_(Table(members)) {}
Value::Value(Int3 at) : data_(Array{at.x, at.y, at.z}) {}
Value::Value(Vec3 at) : data_(Array{at.x, at.y, at.z}) {}
Value::Value(const Box& box) : data_(Array{box.low, box.high}) {}

Value Value::array() {
  return Array();
}

Value Value::array(Array items) {
  return items;
}

Value Value::table() {
  return Table();
}

const Value* Value::find(std::string_view key) const {
  if (const auto* members = get_if<Table>()) {
    for (const Member& member : *members) {
      if (member.key == key) return &member.value;
    }
  }
  return nullptr;
}

Value& Value::operator[](std::string_view key) {
  Table& members = get_if<Table>() ? std::get<Table>(data_) : data_.emplace<Table>();
  for (Member& member : members) {
    if (member.key == key) return member.value;
  }
  members.push_back({std::string(key), Value()});
  return members.back().value;
}

bool operator==(const Value& a, const Value& b) {
  return a.data_ == b.data_;
}

std::string to_string(const SourcePlace& place) {
  if (!place.file) return {};
  return place.line > 0 ? fmt::format("{}:{}", *place.file, place.line) : *place.file;
}

std::string to_json(const Value& value) {
  std::string json;
  append_json(json, value);
  return json;
}

}  // namespace corrie
