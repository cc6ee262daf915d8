// The values that make up a flavour, or an entity that is about to be spawned or changed, and the
// schema's rules about which of them go together.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/fields.hpp"
#include "core/reader.hpp"
#include "corrie/schema.hpp"

namespace corrie {

// Its value never changes, so flavours that agree on it share it.
struct Part {
  std::uint32_t id = 0;  // in the schema
  TypePtr type;
  std::shared_ptr<const void> value;
  bool invariant = false;
  bool implied = false;

  std::shared_ptr<const void> cache;  // inferred from the value
  const void* cache_tag = nullptr;

  Part(const Definition& definition, std::shared_ptr<const void> held)
      : id(definition.id),
        type(definition.type),
        value(std::move(held)),
        invariant(definition.role == Role::invariant) {}
};

// In order of id.
class Parts {
 public:
  [[nodiscard]] const Part* find(std::uint32_t id) const;
  void put(Part part);
  void erase(std::uint32_t id);

  // Lays the given fields over that part's value, or else over its type's default.
  void read(const Definition& definition, const Reader& given, const Symbols& symbols);
  // Adds what is implied, and throws an Error about `subject` if a guard is broken.
  void complete(const Schema& schema, const SourcePlace& place, std::string_view subject);

  [[nodiscard]] auto begin() const { return all_.begin(); }
  [[nodiscard]] auto end() const { return all_.end(); }
  [[nodiscard]] auto begin() { return all_.begin(); }
  [[nodiscard]] auto end() { return all_.end(); }

 private:
  std::vector<Part> all_;
};

// The names of the components and invariants that can be given a value.
Names part_names(const Schema& schema);

// For hashing: those fields of a value that `given` names, in one form however they were written.
// References become numbers.
Value given_fields(const Type& type, const void* value, const Value& given);

}  // namespace corrie
