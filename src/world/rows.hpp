// What a table can show of an entity: its components, and the invariants of its flavour.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "corrie/flavours.hpp"
#include "flavour/catalogue.hpp"

namespace corrie {

struct Rows {
  const Entities& entities;
  const Flavours& flavours;
  const std::map<RealmIndex, std::string>& realm_names;

  // Null for an entity that has none, or whose FlavourId names none.
  [[nodiscard]] const detail::Flavour* flavour_of(Entity entity) const {
    const auto* const id = entities.get<FlavourId>(entity);
    return id != nullptr && *id && id->number <= flavours.size() ? &catalogue_of(flavours)[*id]
                                                                 : nullptr;
  }
  [[nodiscard]] std::string_view realm_name(Entity entity) const {
    return realm_names.at(entities.realm_of(entity));
  }

  // Null if the entity has none.
  [[nodiscard]] const void* find(Entity entity, const Definition& definition) const {
    if (definition.is_component()) return entities.get(entity, *definition.type);
    const detail::Flavour* const flavour = flavour_of(entity);
    const Part* const part = flavour != nullptr ? flavour->parts.find(definition.id) : nullptr;
    return part != nullptr ? part->value.get() : nullptr;
  }
};

}  // namespace corrie
