// The world as a table: a row for each entity, with its components and its flavour's invariants.
//
//   const corrie::EntityTable hurt(world, {.with = {"position"}, .where = "health.current < 10"});
//   for (std::size_t at = 0; at < hurt.size(); ++at) std::cout << to_json(hurt.row(at)) << '\n';
//
// It shares the entities as they were when it was made, and no later change reaches it. To make
// one costs a visit to each entity, and a row is turned into Values only when it is asked for.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "corrie/entities.hpp"
#include "corrie/flavours.hpp"
#include "corrie/value.hpp"

namespace corrie {

class World;

struct EntityFilter {
  std::vector<std::string> with;  // components and invariants that a row must have
  std::string where;              // a condition that it must meet
  std::string realm;              // by default, every realm
};

class EntityTable {
 public:
  explicit EntityTable(const World& world, const EntityFilter& selection = {});

  // Rows are in order of id.
  [[nodiscard]] std::size_t size() const { return rows_.size(); }
  [[nodiscard]] Entity entity(std::size_t row) const { return rows_.at(row); }
  // {"id": 7, "name": "a", "flavour": "crate", "realm": "main", "position": [0.0, 1.0, 0.0]}
  [[nodiscard]] Value row(std::size_t row) const;

  // The same laid flat, with a column for each field that any row has, such as "position.x".
  [[nodiscard]] std::vector<std::string> columns() const;
  [[nodiscard]] std::vector<Value> cells(std::size_t row) const;  // null where it has none

 private:
  Entities entities_;
  Flavours flavours_;
  std::map<RealmIndex, std::string> realm_names_;
  std::vector<Entity> rows_;
  std::vector<const Definition*> shown_;  // in a schema that copies of the table share
};

struct EventRow {
  std::string type;  // as the schema names it
  Value fields;
};

// Those sent in a realm during the last tick and since, by type and then in the order sent.
std::vector<EventRow> recent_events(const World& world, RealmIndex realm = 0);

}  // namespace corrie
