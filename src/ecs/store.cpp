#include "ecs/store.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/text.hpp"
#include "corrie/error.hpp"

namespace corrie::detail {

RealmState& Store::realm(RealmIndex index) {
  if (index >= realms.size()) realms.resize(std::size_t{index} + 1);
  return realms[index];
}

const Definition& Store::event(const Type& type) const {
  const Definition& definition = (*schema)[type];
  if (definition.role != Role::event) refuse_role(definition, "an event");
  return definition;
}

void Store::refuse_role(const Definition& definition, std::string_view wanted) {
  constexpr std::array roles = {"a component", "a component", "an invariant", "an event"};
  throw Error(fmt::format("{} is {}, not {}", quote(definition.name()),
                          roles.at(static_cast<std::size_t>(definition.role)), wanted));
}

SparseSet::Found<Column> Store::find_writable(Entity entity, const Definition& component) {
  if (component.role == Role::sparse) return sparse[component.id].find_writable(entity);
  const std::optional<Location> at = tables.ids().find(entity);
  if (!at) return {};
  const std::uint16_t column = tables.chunk(at->chunk).archetype->column_of(component.id);
  if (column == Archetype::absent) return {};
  return {&tables.writable(at->chunk, column), at->row};
}

void Store::require_writable(const Definition& component) const {
  if (shared_out) {
    throw Error(fmt::format("a parallel query can write {} only through its own parameters",
                            quote(component.name())));
  }
  if (std::ranges::count(being_read, component.id) == 0) return;
  throw Error(fmt::format("{} is being read by a query; to write it, take it there as an Editable",
                          quote(component.name())));
}

void* Store::write(Entity entity, const Definition& component, Stamp stamp) {
  const auto [column, row] = find_writable(entity, component);
  if (column == nullptr) return nullptr;
  column->stamps.set(row, stamp);
  return column->values.at(row);
}

}  // namespace corrie::detail
