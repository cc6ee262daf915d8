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
// the archetypes present; a change filter passes over unchanged rows in bulk. A query borrows its
// entities, and what it hands a function is good only until that returns.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "corrie/describe.hpp"
#include "corrie/detail/inside.hpp"
#include "corrie/detail/parameters.hpp"
#include "corrie/realms.hpp"

namespace corrie {

class Entities;

// A component that a function changes only now and then. It is good for that one call.
template <class T>
class Editable {
 public:
  const T& operator*() const { return *value_; }
  const T* operator->() const { return value_; }
  T& write() const {
    detail::touch(*stamps_, row_, now_);
    return *value_;
  }

 private:
  friend struct detail::Parameter<Editable>;

  Editable(const detail::Cell& cell, std::size_t row, detail::Stamp now)
      : value_(static_cast<T*>(cell.first) + row),
        stamps_(cell.stamps),
        row_(cell.row + row),
        now_(now) {}

  T* value_;
  detail::Stamps* stamps_;
  std::size_t row_;
  detail::Stamp now_;
};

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
    walk_rows(Signature::terms(), &Signature::template by_row<Body>, &body);
  }
  template <class Body>
  void each_span(const Body& body) const {
    using Signature = detail::SignatureOf<Body>;
    walk(Signature::terms(), &Signature::template by_span<Body>, &body);
  }
  [[nodiscard]] std::size_t count() const;

 private:
  friend class Entities;
  friend class Tick;
  friend struct detail::Inside;
  class Walk;

  // What each() is made of, for callers that learn their types as they run.
  using Visitor = void (*)(const void* context, const detail::Run& run);
  void walk(std::span<const detail::Term> terms, Visitor visit, const void* context) const;

  Query(const Entities& entities, Entities* writable, detail::Turn* turn);
  Query& filter(const Type& type, detail::Use use);
  // For a visitor that does not mind how short its runs are.
  void walk_rows(std::span<const detail::Term> terms, Visitor visit, const void* context) const;
  void land(Deferred later) const;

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
