// Visits the entities that have some components. The function's parameters say which:
//
//   query.without<Asleep>().each([](Position& at, const Velocity& speed, const Health* health) {});
//
//   const T&, T    must have T                const T*   may have T; null if it does not
//   T&             must, and counts as a change to every row visited; T* likewise
//   Editable<T>    must, and counts as a change only where write() is called
//   Entity         the row's id               Deferred&  for changes that must wait
//
// each_span() takes whole runs of rows, as std::span<T> or std::span<const T> (in a std::optional
// if it may be absent), std::span<const Entity> and Deferred&.
//
// The order of rows depends on the world's state alone. The cost is that of the rows visited and
// the archetypes present; a change filter passes over unchanged rows in bulk.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <type_traits>
#include <utility>

#include "corrie/describe.hpp"
#include "corrie/realms.hpp"

namespace corrie {

class Deferred;
class Entities;

namespace detail {

class Stamps;
struct Turn;

// When a row last changed: a tick's number, and below it the step within that tick.
using Stamp = std::uint64_t;

void touch(Stamps& stamps, std::size_t row, Stamp now);

enum class Use : std::uint8_t { ids, later, read, write, edit, with, without, changed };

struct Term {
  const Type* type = nullptr;
  Use use = Use::ids;
  bool optional = false;
};

// Where one term's values are, for a run of rows.
struct Cell {
  void* first = nullptr;
  Stamps* stamps = nullptr;
  std::size_t row = 0;
};

struct Run {
  const Cell* cells = nullptr;
  std::size_t count = 0;
  Stamp now = 0;
};

}  // namespace detail

// A component that a function changes only now and then.
template <class T>
class Editable {
 public:
  Editable(const detail::Cell& cell, std::size_t row, detail::Stamp now)
      : value_(static_cast<T*>(cell.first) + row),
        stamps_(cell.stamps),
        row_(cell.row + row),
        now_(now) {}

  const T& operator*() const { return *value_; }
  const T* operator->() const { return value_; }
  T& write() const {
    detail::touch(*stamps_, row_, now_);
    return *value_;
  }

 private:
  T* value_;
  detail::Stamps* stamps_;
  std::size_t row_;
  detail::Stamp now_;
};

namespace detail {

template <class T>
Term term_of(bool optional) {
  if constexpr (std::is_same_v<T, const Entity>) {
    return {};
  } else {
    return {type_of<std::remove_const_t<T>>().get(), std::is_const_v<T> ? Use::read : Use::write,
            optional};
  }
}

// For each kind of parameter: the term that it asks for, and its argument for a row or a run.
template <class T>
struct Parameter : Parameter<const T&> {};

template <class T>
struct Parameter<T&> {
  static Term term() { return term_of<T>(false); }
  static T& at(const Cell& cell, std::size_t row, Stamp /*now*/) {
    return static_cast<T*>(cell.first)[row];
  }
};

template <class T>
struct Parameter<T*> {
  static Term term() { return term_of<T>(true); }
  static T* at(const Cell& cell, std::size_t row, Stamp /*now*/) {
    return cell.first == nullptr ? nullptr : static_cast<T*>(cell.first) + row;
  }
};

template <class T>
struct Parameter<Editable<T>> {
  static Term term() { return {type_of<T>().get(), Use::edit}; }
  static Editable<T> at(const Cell& cell, std::size_t row, Stamp now) { return {cell, row, now}; }
};

template <class T>
struct Parameter<std::span<T>> {
  static Term term() { return term_of<T>(false); }
  static std::span<T> all(const Cell& cell, std::size_t count) {
    return {static_cast<T*>(cell.first), count};
  }
};

template <class T>
struct Parameter<std::optional<std::span<T>>> {
  static Term term() { return term_of<T>(true); }
  static std::optional<std::span<T>> all(const Cell& cell, std::size_t count) {
    if (cell.first == nullptr) return std::nullopt;
    return std::span<T>(static_cast<T*>(cell.first), count);
  }
};

template <>
struct Parameter<Deferred&> {
  static Term term() { return {nullptr, Use::later}; }
  static Deferred& at(const Cell& cell, std::size_t /*row*/, Stamp /*now*/) { return all(cell, 0); }
  static Deferred& all(const Cell& cell, std::size_t /*count*/) {
    return *static_cast<Deferred*>(cell.first);
  }
};

template <class... Parameters>
struct Signature {
  static std::array<Term, sizeof...(Parameters)> terms() {
    return {Parameter<Parameters>::term()...};
  }

  // The function and the cells are copied so that the compiler can see that no write to a
  // component changes them, and keep them in registers.
  template <class Body>
  static void by_row(const void* function, const Run& run) {
    using Local = std::conditional_t<std::is_trivially_copyable_v<Body> && sizeof(Body) <= 64,
                                     const Body, const Body&>;
    [&]<std::size_t... Index>(std::index_sequence<Index...>) {
      Local body = *static_cast<const Body*>(function);
      [[maybe_unused]] const std::array<Cell, sizeof...(Index)> cells = {run.cells[Index]...};
      [[maybe_unused]] const Stamp now = run.now;
      for (std::size_t row = 0, count = run.count; row < count; ++row) {
        body(Parameter<Parameters>::at(cells[Index], row, now)...);
      }
    }(std::index_sequence_for<Parameters...>());
  }

  template <class Body>
  static void by_span(const void* function, const Run& run) {
    [&]<std::size_t... Index>(std::index_sequence<Index...>) {
      (*static_cast<const Body*>(function))(
          Parameter<Parameters>::all(run.cells[Index], run.count)...);
    }(std::index_sequence_for<Parameters...>());
  }
};

template <class Result, class Body, class... Parameters>
Signature<Parameters...> signature(Result (Body::*)(Parameters...) const);

// Fails for a lambda that is `mutable`, or has an `auto` parameter.
template <class Body>
using SignatureOf = decltype(signature(&Body::operator()));

}  // namespace detail

class Query {
 public:
  static constexpr std::size_t max_terms = 24;  // filters and parameters together

  template <class... T>
  Query& with() {
    return (filter(*type_of<T>(), detail::Use::with), ...);
  }
  template <class... T>
  Query& without() {
    return (filter(*type_of<T>(), detail::Use::without), ...);
  }
  // Rows that have all of these, and where one at least was added or written: in a system, by
  // anything else since that system last ran; elsewhere, since the last tick began.
  template <class... T>
  Query& changed() {
    return (filter(*type_of<T>(), detail::Use::changed), ...);
  }
  // The same, for types that are known only as the program runs.
  Query& with(const Type& type) { return filter(type, detail::Use::with); }
  Query& without(const Type& type) { return filter(type, detail::Use::without); }

  // Makes changed() mean "since the world's clock showed `tick`".
  Query& since(std::uint64_t tick);
  // A system's query is of its own realm. Any other is of all realms, until it is narrowed. In a
  // world, a realm that is not open is an Error.
  Query& in(RealmIndex realm);
  Query& in(RealmId realm);
  // Shares the rows among threads if there are at least so many. The function may then change
  // only what its parameters give it, and the result is that of a serial run.
  Query& parallel(std::size_t least_rows = 16'384);

  template <class Body>
  void each(const Body& body) const {
    using Signature = detail::SignatureOf<Body>;
    walk(Signature::terms(), &Signature::template by_row<Body>, &body);
  }
  template <class Body>
  void each_span(const Body& body) const {
    using Signature = detail::SignatureOf<Body>;
    walk(Signature::terms(), &Signature::template by_span<Body>, &body);
  }
  [[nodiscard]] std::size_t count() const;

  // What each() is made of, for callers that learn their types as they run.
  using Visitor = void (*)(const void* context, const detail::Run& run);
  void walk(std::span<const detail::Term> terms, Visitor visit, const void* context) const;

 private:
  friend class Entities;
  friend class Tick;
  class Walk;

  Query(const Entities& entities, Entities* writable, detail::Turn* turn);
  Query& filter(const Type& type, detail::Use use);

  const Entities* entities_;
  Entities* writable_;
  detail::Turn* turn_;
  detail::Stamp since_;
  std::optional<RealmIndex> realm_;
  std::optional<std::size_t> least_parallel_rows_;
  std::size_t filter_count_ = 0;
  std::array<detail::Term, max_terms> filters_;
};

}  // namespace corrie
