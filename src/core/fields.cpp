#include "core/fields.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>
#include <limits>

namespace corrie {
namespace {

using Kind = Type::Kind;

template <class T>
T& as(void* value) {
  return *static_cast<T*>(value);
}

template <class T>
const T& as(const void* value) {
  return *static_cast<const T*>(value);
}

// Little-endian, as hash.cpp demands: a narrower integer is the first bytes of a wider one.
void store_integer(const Type& type, void* value, std::int64_t whole) {
  std::memcpy(value, &whole, type.size);
}

std::int64_t read_integer(const Type& type, const Reader& from, Range range) {
  const bool is_signed = type.kind == Kind::signed_integer;
  const std::size_t bits = std::min<std::size_t>(63, type.size * 8 - (is_signed ? 1 : 0));
  auto high = static_cast<std::int64_t>((std::uint64_t{1} << bits) - 1);
  std::int64_t low = is_signed ? -high - 1 : 0;
  const auto whole = [](double end) {
    return static_cast<std::int64_t>(std::clamp(end, -0x1p62, 0x1p62));
  };
  if (range.min > static_cast<double>(low)) low = whole(std::ceil(range.min));
  if (range.max < static_cast<double>(high)) high = whole(std::floor(range.max));
  return from.integer(low, high);
}

void read_real(const Type& type, void* value, const Reader& from, Range range) {
  const double number = from.number(range.min, range.max);
  if (type.size == sizeof(double)) {
    as<double>(value) = number;
    return;
  }
  constexpr double rounds_to_infinity = 0x1.ffffffp127;
  if (std::abs(number) >= rounds_to_infinity) from.must_be("a number that fits a 32-bit float");
  as<float>(value) = static_cast<float>(number);
}

// Each member amends the item that has its key, or adds one.
void read_keyed(const Type& type, void* value, const Reader& from, const Symbols& symbols,
                Range range) {
  for (const Reader& given : from.members()) {
    const std::size_t at = place_of_key(type, value, given.key());
    if (at == Items(type, value).count) type.resize(value, at + 1);
    void* item = const_cast<void*>(Items(type, value)[at]);
    read_fields(*type.element, item, given, symbols, range);
    as<std::string>(offset_by(item, type.element->fields[0].offset)) = given.key();
  }
}

// Two items with one key would not read back, so then it stays an array.
Value keyed_if_it_can_be(const Type& type, Value::Array array) {
  if (!is_keyed(type)) return array;
  Value table = Value::table();
  for (Value item : array) {
    Value::Table& members = *item.get_if<Value::Table>();
    const std::string key = *members[0].value.get_if<std::string>();
    if (table.find(key) != nullptr) return array;
    members.erase(members.begin());
    table[key] = std::move(item);
  }
  return table;
}

void read_items(const Type& type, void* value, const Reader& from, const Symbols& symbols,
                Range range) {
  if (is_keyed(type) && from.value().get_if<Value::Table>() != nullptr) {
    return read_keyed(type, value, from, symbols, range);
  }
  const bool fixed = type.kind == Kind::array;
  const std::vector<Reader> items = fixed ? from.items(type.count) : from.items();
  void* item = fixed ? value : reset_list(type, value, items.size());
  for (const Reader& given : items) {
    read_fields(*type.element, item, given, symbols, range);
    item = offset_by(item, type.element->size);
  }
}

void read_record(const Type& type, void* value, const Reader& from, const Symbols& symbols,
                 Range range) {
  const auto read = [&](const Field& field, const Reader& given) {
    read_fields(*field.type, offset_by(value, field.offset), given, symbols,
                {std::max(range.min, field.range.min), std::min(range.max, field.range.max)});
  };
  if (type.form == Form::single) {
    read(type.fields.front(), from);
  } else if (type.form == Form::list && from.value().get_if<Value::Table>() == nullptr) {
    const std::vector<Reader> items = from.items(type.fields.size());
    for (std::size_t at = 0; at < items.size(); ++at) read(type.fields[at], items[at]);
  } else if (type.fields.empty() && from.value().get_if<Value::Table>() == nullptr) {
    if (from.value() != Value(true)) from.must_be("true or {}");
  } else {
    Names names;
    for (const Field& field : type.fields) names.emplace_back(field.name);
    from.allow(names);
    for (const Field& field : type.fields) {
      if (const auto given = from.find(field.name)) read(field, *given);
    }
  }
}

// The double that is written as the float is: 0.1, not 0.10000000149011612.
double widen(float number) {
  const std::string digits = fmt::format("{}", number);
  double wide = number;
  std::from_chars(digits.data(), digits.data() + digits.size(), wide);
  return static_cast<float>(wide) == number ? wide : number;
}

Value record_to_value(const Type& type, const void* value, const Symbols& symbols) {
  Value::Table members;
  Value::Array items;
  for (const Field& field : type.fields) {
    Value item = to_value(*field.type, offset_by(value, field.offset), symbols);
    if (type.form == Form::single) return item;
    if (type.form == Form::list) {
      items.push_back(std::move(item));
    } else {
      members.push_back({field.name, std::move(item)});
    }
  }
  return type.form == Form::list ? Value(std::move(items)) : Value(std::move(members));
}

}  // namespace

Items::Items(const Type& type, const void* value)
    : first(value), count(type.count), stride(type.element->size) {
  if (type.kind == Kind::list) std::tie(first, count) = type.items(value);
}

bool is_keyed(const Type& type) {
  return type.kind == Kind::list && type.element->form == Form::keyed;
}

std::size_t place_of_key(const Type& type, const void* list, std::string_view key) {
  const Items items(type, list);
  const std::size_t offset = type.element->fields[0].offset;
  std::size_t at = 0;
  while (at < items.count && as<std::string>(offset_by(items[at], offset)) != key) ++at;
  return at;
}

void* reset_list(const Type& type, void* list, std::size_t count) {
  type.resize(list, 0);
  type.resize(list, count);
  return const_cast<void*>(type.items(list).first);
}

std::int64_t load_integer(const Type& type, const void* value) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, value, type.size);
  const std::size_t unused = type.kind == Kind::signed_integer ? 64 - type.size * 8 : 0;
  return static_cast<std::int64_t>(bits << unused) >> unused;
}

void read_fields(const Type& type, void* value, const Reader& from, const Symbols& symbols,
                 Range range) {
  switch (type.kind) {
    case Kind::boolean:
      as<bool>(value) = from.boolean();
      break;
    case Kind::signed_integer:
    case Kind::unsigned_integer:
      store_integer(type, value, read_integer(type, from, range));
      break;
    case Kind::real:
      read_real(type, value, from, range);
      break;
    case Kind::text:
      as<std::string>(value) = from.string();
      break;
    case Kind::choice: {
      const Names names(type.choices.begin(), type.choices.end());
      store_integer(type, value, static_cast<std::int64_t>(from.choice(names)));
      break;
    }
    case Kind::entity:
      if (from.value() != Value(0) && !symbols.entity) from.must_be("0, which is no entity");
      as<Entity>(value) = from.value() == Value(0) ? Entity() : symbols.entity(from);
      break;
    case Kind::flavour:
      if (!from.string().empty() && !symbols.flavour) from.must_be("\"\", which is no flavour");
      as<FlavourId>(value) = from.string().empty() ? FlavourId() : symbols.flavour(from);
      break;
    case Kind::array:
    case Kind::list:
      read_items(type, value, from, symbols, range);
      break;
    case Kind::record:
      read_record(type, value, from, symbols, range);
      break;
  }
}

Value to_value(const Type& type, const void* value, const Symbols& symbols) {
  switch (type.kind) {
    case Kind::boolean:
      return as<bool>(value);
    case Kind::signed_integer:
      return load_integer(type, value);
    case Kind::unsigned_integer:
      return static_cast<std::uint64_t>(load_integer(type, value));
    case Kind::real:
      return type.size == sizeof(double) ? as<double>(value) : widen(as<float>(value));
    case Kind::text:
      return as<std::string>(value);
    case Kind::choice: {
      const auto choice = static_cast<std::size_t>(load_integer(type, value));
      return choice < type.choices.size() ? Value(type.choices[choice]) : Value(choice);
    }
    case Kind::entity:
      return as<Entity>(value).id();
    case Kind::flavour: {
      const FlavourId id = as<FlavourId>(value);
      return id && symbols.flavour_name ? symbols.flavour_name(id) : "";
    }
    case Kind::array:
    case Kind::list: {
      const Items items(type, value);
      Value::Array array;
      for (std::size_t at = 0; at < items.count; ++at) {
        array.push_back(to_value(*type.element, items[at], symbols));
      }
      return keyed_if_it_can_be(type, std::move(array));
    }
    case Kind::record:
      break;
  }
  return record_to_value(type, value, symbols);
}

bool mentions(const Type& type, Kind kind) {
  return type.kind == kind || (type.element && mentions(*type.element, kind)) ||
         std::ranges::any_of(type.fields,
                             [&](const Field& field) { return mentions(*field.type, kind); });
}

void for_each_flavour_id(const Type& type, const void* value,
                         FunctionRef<void(const FlavourId&)> visit) {
  if (type.kind == Kind::flavour) visit(as<FlavourId>(value));
  if (type.element) {
    const Items items(type, value);
    for (std::size_t at = 0; at < items.count; ++at) {
      for_each_flavour_id(*type.element, items[at], visit);
    }
  }
  for (const Field& field : type.fields) {
    for_each_flavour_id(*field.type, offset_by(value, field.offset), visit);
  }
}

void detail::read_value(const Type& type, void* into, const Value& from) {
  const auto by_id = [](const Reader& id) {
    constexpr std::int64_t end = std::int64_t{1} << (Entity::index_bits + Entity::generation_bits);
    return Entity(static_cast<std::uint64_t>(id.integer(1, end - 1)));
  };
  if (!from.is_null()) read_fields(type, into, Reader(from, type.name), {.entity = by_id});
}

}  // namespace corrie
