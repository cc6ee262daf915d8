// Turns the parameters of a query's function into the terms that it asks for, and a run of rows
// into its arguments. Like all of corrie::detail, it is no part of the interface.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <type_traits>
#include <utility>

#include "corrie/describe.hpp"

namespace corrie {

class Deferred;
template <class T>
class Editable;

}  // namespace corrie

namespace corrie::detail {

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

}  // namespace corrie::detail
