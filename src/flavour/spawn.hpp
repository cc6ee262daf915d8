// Entities made and changed from flavours and written values. All is read and checked before
// anything is changed, so an Error leaves the entities as they were.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "corrie/flavours.hpp"
#include "flavour/parts.hpp"

namespace corrie {

// Components by name, each with the fields that are to differ.
class Overrides {
 public:
  // Checks the names; an invariant is refused. It borrows the table.
  Overrides(const Reader& table, const Schema& schema, Symbols symbols);

  // Lays them over the parts, or just those that have a constructor.
  void lay_over(Parts& parts, bool constructed_only = false) const;
  [[nodiscard]] bool has(std::uint32_t id) const;
  [[nodiscard]] const SourcePlace& place() const { return place_; }

 private:
  std::vector<std::pair<const Definition*, Reader>> given_;
  Symbols symbols_;
  SourcePlace place_;
};

// The flavour may be null.
Entity spawn(Entities& entities, const Flavours& flavours, RealmIndex realm, FlavourId flavour,
             const Overrides& values);

struct Amendment {
  std::optional<FlavourId> flavour;  // null takes its flavour away
  bool keep_values = true;
  std::vector<std::uint32_t> removed;  // ids in the schema
};

// A change of flavour swaps the old flavour's components for the new one's, and leaves the entity
// its place and any others. Then components are removed, and then `values` are set.
void amend(Entities& entities, const Flavours& flavours, Entity entity, const Amendment& amendment,
           const Overrides& values);

}  // namespace corrie
