// A type is described once: its name, its fields and their ranges. That description is all that
// scenes, tables, hashes and the binary form know of it, so a member left out is not state.
//
//   struct Thirst {
//     double level = 0;
//     std::vector<std::string> drinks;
//
//     static auto describe() {
//       return corrie::Record<Thirst>("thirst")
//           .field("level", &Thirst::level, {.min = 0, .max = 1})
//           .field("drinks", &Thirst::drinks);
//     }
//   };
//
// A field is a bool, an integer, a float or double, a std::string, an Entity, a FlavourId, a Vec3,
// another described struct, or a std::array or std::vector of these. It may also be an enum that
// counts from zero, if a function `choices(Enum)` beside it returns the names of its values.
//
// A description is built once, when it is first needed, and lasts as long as the program.
#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <new>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "corrie/geometry.hpp"

namespace corrie {

// Names one entity for good: once that is destroyed, no other is ever given its id.
class Entity {
 public:
  static constexpr int index_bits = 32;
  static constexpr int generation_bits = 21;  // so that an id fits a double

  constexpr Entity() = default;  // null
  // A number that no entity could have gives null.
  constexpr explicit Entity(std::uint64_t id)
      : id_(id >> (index_bits + generation_bits) == 0 ? id : 0) {}

  [[nodiscard]] constexpr std::uint64_t id() const { return id_; }
  [[nodiscard]] constexpr std::uint32_t index() const { return static_cast<std::uint32_t>(id_); }
  [[nodiscard]] constexpr std::uint64_t generation() const { return id_ >> index_bits; }
  constexpr explicit operator bool() const { return id_ != 0; }
  friend constexpr bool operator==(Entity, Entity) = default;
  friend constexpr auto operator<=>(Entity, Entity) = default;

 private:
  std::uint64_t id_ = 0;
};

// Flavours are numbered from 1 with no gaps, so deleting one renumbers those after it. Ids held in
// described fields are kept up to date; others go stale.
struct FlavourId {
  std::uint32_t number = 0;

  constexpr explicit operator bool() const { return number != 0; }
  friend constexpr bool operator==(FlavourId, FlavourId) = default;
};

// The numbers that a field may be given, ends included.
struct Range {
  double min = std::numeric_limits<double>::lowest();
  double max = std::numeric_limits<double>::max();
};

// How a record is written: `{x = 1, y = 2}`, `[1, 2]` or, if it has a single field, `1`.
// A `keyed` one is a table whose first field is text. A list of those is written as one table with
// that text for its keys, and to set it is to amend or add the items that are named.
enum class Form : std::uint8_t { table, list, single, keyed };

class Value;
struct Type;
using TypePtr = std::shared_ptr<const Type>;

struct Field {
  std::string name;
  TypePtr type;
  std::size_t offset = 0;
  Range range;
  std::shared_ptr<const void> initial;  // only in a record that has no C++ type
};

// The layout of a value in memory. It comes from a C++ type, or from a description in a scene.
struct Type {
  enum class Kind : std::uint8_t {
    boolean,
    signed_integer,
    unsigned_integer,
    real,
    text,
    choice,
    entity,
    flavour,
    array,
    list,
    record
  };

  Kind kind = Kind::record;
  std::string name;
  std::size_t size = 1;
  std::size_t alignment = 1;
  bool trivial = true;  // is copied by its bytes, and needs no destructor

  std::vector<Field> fields;         // of a record
  Form form = Form::table;           // of a record
  TypePtr element;                   // of an array or a list
  std::size_t count = 0;             // of an array
  std::vector<std::string> choices;  // of a choice

  // The first three construct in raw memory. `relocate` also destroys its source.
  void (*construct)(const Type&, void* at) = nullptr;
  void (*copy)(const Type&, void* to, const void* from) = nullptr;
  void (*relocate)(const Type&, void* to, void* from) = nullptr;
  void (*destroy)(const Type&, void* at) = nullptr;

  // Of a list.
  std::pair<const void*, std::size_t> (*items)(const void* list) = nullptr;
  void (*resize)(void* list, std::size_t count) = nullptr;
};

template <class T>
const TypePtr& type_of();

namespace detail {

template <class T>
void copy(const Type& /*type*/, void* to, const void* from) {
  new (to) T(*static_cast<const T*>(from));
}

template <class T>
void destroy(const Type& /*type*/, void* at) {
  std::destroy_at(static_cast<T*>(at));
}

template <class T>
void relocate(const Type& type, void* to, void* from) {
  new (to) T(std::move(*static_cast<T*>(from)));
  destroy<T>(type, from);
}

template <class T>
Type native_type(Type::Kind kind, std::string_view name = {}) {
  return {
      .kind = kind,
      .name = std::string(name),
      .size = sizeof(T),
      .alignment = alignof(T),
      .trivial = std::is_trivially_copyable_v<T>,
      .construct = [](const Type&, void* at) { new (at) T{}; },
      .copy = copy<T>,
      .relocate = relocate<T>,
      .destroy = destroy<T>,
  };
}

}  // namespace detail

// Builds the description of a struct. Its defaults are those of `T{}`.
template <class T>
class Record {
 public:
  explicit Record(std::string_view name, Form form = Form::table)
      : type_(detail::native_type<T>(Type::Kind::record, name)) {
    type_.form = form;
  }

  template <class Member, class Base>
    requires std::is_base_of_v<Base, T>
  Record& field(std::string name, Member Base::*member, Range range = {}) {
    const T sample{};
    const auto offset = reinterpret_cast<const std::byte*>(&(sample.*member)) -
                        reinterpret_cast<const std::byte*>(&sample);
    type_.fields.push_back(
        {std::move(name), type_of<Member>(), static_cast<std::size_t>(offset), range, nullptr});
    return *this;
  }

  [[nodiscard]] const Type& type() const { return type_; }

 private:
  Type type_;
};

namespace detail {

// Describes a Vec3, or a struct derived from one, as [x, y, z].
template <class T>
Record<T> xyz(std::string_view name, Range range = {}) {
  return Record<T>(name, Form::list)
      .field("x", &T::x, range)
      .field("y", &T::y, range)
      .field("z", &T::z, range);
}

template <class T>
Type make_type(const T* /*tag*/) {
  using enum Type::Kind;
  if constexpr (std::is_same_v<T, bool>) {
    return native_type<T>(boolean);
  } else if constexpr (std::is_integral_v<T>) {
    return native_type<T>(std::is_signed_v<T> ? signed_integer : unsigned_integer);
  } else if constexpr (std::is_same_v<T, float> || std::is_same_v<T, double>) {
    return native_type<T>(real);
  } else if constexpr (std::is_same_v<T, std::string>) {
    return native_type<T>(text);
  } else if constexpr (std::is_same_v<T, Entity>) {
    return native_type<T>(entity);
  } else if constexpr (std::is_same_v<T, FlavourId>) {
    return native_type<T>(flavour, "flavour");
  } else if constexpr (std::is_same_v<T, Vec3>) {
    return xyz<T>("vec3").type();
  } else if constexpr (std::is_enum_v<T>) {
    Type type = native_type<T>(choice);
    for (const auto& name : choices(T{})) type.choices.emplace_back(name);
    return type;
  } else {
    static_assert(
        requires { T::describe(); }, "this type needs `static auto describe()`; see above");
    return T::describe().type();
  }
}

template <class T, std::size_t Count>
Type make_type(const std::array<T, Count>* /*tag*/) {
  Type type = native_type<std::array<T, Count>>(Type::Kind::array);
  type.element = type_of<T>();
  type.count = Count;
  return type;
}

template <class T>
Type make_type(const std::vector<T>* /*tag*/) {
  static_assert(!std::is_same_v<T, bool>, "std::vector<bool> holds no bools; use std::uint8_t");
  Type type = native_type<std::vector<T>>(Type::Kind::list);
  type.element = type_of<T>();
  type.items = [](const void* list) {
    const auto& all = *static_cast<const std::vector<T>*>(list);
    return std::pair<const void*, std::size_t>(all.data(), all.size());
  };
  type.resize = [](void* list, std::size_t count) {
    static_cast<std::vector<T>*>(list)->resize(count);
  };
  return type;
}

void read_value(const Type& type, void* into, const Value& from);

}  // namespace detail

// The one description of T. A type may not contain itself, even through a list.
template <class T>
const TypePtr& type_of() {
  static const TypePtr type =
      std::make_shared<const Type>(detail::make_type(static_cast<const T*>(nullptr)));
  return type;
}

// Reads a described type from a table, such as the values of a program's own command. A field that
// is left out has its default, and an entity is given by its id. Throws Error at an unknown key, a
// wrong type or a number out of range.
template <class T>
T from_value(const Value& value) {
  T read{};
  detail::read_value(*type_of<T>(), &read, value);
  return read;
}

}  // namespace corrie
