// The index of a snapshot. Its bytes are a checksum, and then the binary form of an Index.
// A kind is a place in `Index::kinds`, and a Hash names a page.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/hash.hpp"
#include "corrie/describe.hpp"

namespace corrie::stored {

// Describes a struct whose fields need no names, since only its binary form is used.
template <class T, class... Member>
Record<T> in_order(Member T::*... members) {
  Record<T> record("");
  (record.field("", members), ...);
  return record;
}

struct Kind {
  std::string name;
  std::uint8_t role = 0;
  std::string description;  // a Value, in binary
  std::vector<std::uint32_t> implies, always_with, never_with;

  static auto describe() {
    return in_order(&Kind::name, &Kind::role, &Kind::description, &Kind::implies,
                    &Kind::always_with, &Kind::never_with);
  }
};

// Some rows of a table, or of one sparse component. The page of a column holds its runs of stamps
// and then its values.
struct Rows {
  std::uint32_t realm = 0;
  Hash ids = 0;
  std::vector<std::uint32_t> kinds;
  std::vector<Hash> columns;

  static auto describe() {
    return in_order(&Rows::realm, &Rows::ids, &Rows::kinds, &Rows::columns);
  }
};

struct Event {
  std::uint32_t kind = 0;
  std::uint64_t stamp = 0;
  std::string value;

  static auto describe() { return in_order(&Event::kind, &Event::stamp, &Event::value); }
};

struct Realm {
  std::uint64_t seed = 0, births = 0;
  std::vector<Event> events;

  static auto describe() { return in_order(&Realm::seed, &Realm::births, &Realm::events); }
};

struct Name {
  Entity entity;
  std::string name;

  static auto describe() { return in_order(&Name::entity, &Name::name); }
};

struct Index {
  std::uint64_t now = 0;
  std::vector<Kind> kinds;
  std::uint32_t used_slots = 0, first_free_slot = 0;
  std::vector<Hash> slots;
  std::vector<Rows> chunks, sparse;
  std::vector<Realm> realms;
  std::vector<Name> names;

  static auto describe() {
    return in_order(&Index::now, &Index::kinds, &Index::used_slots, &Index::first_free_slot,
                    &Index::slots, &Index::chunks, &Index::sparse, &Index::realms, &Index::names);
  }
};

}  // namespace corrie::stored
