// Components for tests.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "corrie/entities.hpp"
#include "corrie/error.hpp"
#include "ecs/scheduler.hpp"

namespace corrie::samples {

template <char Name>
struct Number {
  std::int64_t value = 0;

  static auto describe() {
    return Record<Number>({Name}, Form::single).field("value", &Number::value);
  }
};
using A = Number<'a'>;
using B = Number<'b'>;
using Rare = Number<'r'>;  // sparse
using Ping = Number<'p'>;  // an event

template <char Name>
struct Words {
  std::vector<std::string> all;

  static auto describe() { return Record<Words>({Name}).field("all", &Words::all); }
};
using Diary = Words<'d'>;
using Note = Words<'n'>;  // sparse

inline Entities sample_entities(int threads = 1) {
  Schema schema;
  schema.define<A>();
  schema.define<B>();
  schema.define<Diary>();
  schema.define<Rare>(Role::sparse);
  schema.define<Note>(Role::sparse);
  schema.define<Ping>(Role::event);
  return Entities(schema, threads);
}

inline void step(Entities& entities, const Scheduler& scheduler = {}) {
  Deferred later;
  scheduler.run(entities, {.seconds = 0.05}, later);
  fence(entities, later);
}

template <class Action>
std::string error_of(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace corrie::samples
