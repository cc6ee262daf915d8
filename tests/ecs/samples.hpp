// Components for tests.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "core/error_of.hpp"
#include "corrie/entities.hpp"
#include "corrie/error.hpp"
#include "ecs/scheduler.hpp"
#include "ecs/snapshot.hpp"

namespace corrie::samples {

template <char Name>
struct Number {
  std::int64_t value = 0;

  static auto describe() {
    return Record<Number>(std::string{Name}, Form::single).field("value", &Number::value);
  }
};
using A = Number<'a'>;
using B = Number<'b'>;
using Rare = Number<'r'>;  // sparse
using Ping = Number<'p'>;  // an event

template <char Name>
struct Words {
  std::vector<std::string> all;

  static auto describe() { return Record<Words>(std::string{Name}).field("all", &Words::all); }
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

inline void step(Entities& entities, Scheduler& scheduler) {
  Deferred later;
  scheduler.run(entities, Visit{.seconds = 0.05}, later);
  fence(entities, later);
}

inline void step(Entities& entities) {
  Scheduler none;
  step(entities, none);
}

// Stands in for a save file.
struct Shelf {
  std::string index;
  std::map<Hash, std::string> pages;

  // Returns how many pages were new.
  std::size_t save(const Entities& entities) {
    const std::size_t before = pages.size();
    index = save_entities(entities, [&](Hash name, FunctionRef<std::string()> bytes) {
      if (!pages.contains(name)) pages[name] = bytes();
    });
    return pages.size() - before;
  }
  [[nodiscard]] Entities load(const Schema& schema) const {
    return load_entities(
        index, [&](Hash name) { return pages.at(name); }, schema);
  }
};

inline Entities reloaded(const Entities& entities) {
  Shelf shelf;
  shelf.save(entities);
  return shelf.load(entities.schema());
}

}  // namespace corrie::samples
