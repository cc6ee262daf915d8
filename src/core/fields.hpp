// Described values to and from Value, the form that scenes, commands and tables share.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <string>

#include "core/any_vector.hpp"
#include "core/function_ref.hpp"
#include "core/reader.hpp"
#include "corrie/describe.hpp"
#include "corrie/value.hpp"

namespace corrie {

// How references are written. Null ones are always 0 (an entity) and "" (a flavour), and no other
// can be read or written without the function for it.
struct Symbols {
  std::function<Entity(const Reader&)> entity;
  std::function<FlavourId(const Reader&)> flavour;
  std::function<std::string(FlavourId)> flavour_name;
};

// Overwrites the fields that are given and leaves the others; a list is replaced whole. After an
// error the value may be partly written, so read into a copy.
void read_fields(const Type& type, void* value, const Reader& from, const Symbols& symbols = {},
                 Range range = {});

Value to_value(const Type& type, const void* value, const Symbols& symbols = {});

inline bool is_number(const Type& type) {
  using enum Type::Kind;
  return type.kind == signed_integer || type.kind == unsigned_integer || type.kind == real;
}

// Whole or not, and finite or not. Zero if it is no number.
inline double number_in(const Value& value) {
  if (const auto* const real = value.get_if<double>()) return *real;
  const auto* const whole = value.get_if<std::int64_t>();
  return whole != nullptr ? static_cast<double>(*whole) : 0;
}

// What both allow.
inline Range narrowed(Range a, Range b) {
  return {std::max(a.min, b.min), std::min(a.max, b.max)};
}

// Whether a value of this type can hold one of that kind, at any depth.
bool mentions(const Type& type, Type::Kind kind);

// Visits every FlavourId in a value.
void for_each_flavour_id(const Type& type, const void* value,
                         FunctionRef<void(const FlavourId&)> visit);

// The items of an array or a list.
struct Items {
  const void* first = nullptr;
  std::size_t count = 0;
  std::size_t stride = 0;

  Items(const Type& type, const void* value);
  const void* operator[](std::size_t index) const { return offset_by(first, index * stride); }
};

// Empties a list and refills it with defaults, and returns its first item.
void* reset_list(const Type& type, void* list, std::size_t count);

// The bits of an integer or a choice of any size, extended by its sign if it has one.
std::int64_t load_integer(const Type& type, const void* value);

// Whether it is a list of records that have Form::keyed.
bool is_keyed(const Type& type);
// Of the first item of such a list that has the key, or else the count of its items.
std::size_t place_of_key(const Type& type, const void* list, std::string_view key);

}  // namespace corrie
