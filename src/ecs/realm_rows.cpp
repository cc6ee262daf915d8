#include "ecs/realm_rows.hpp"

#include <ranges>
#include <unordered_map>

#include "core/fields.hpp"
#include "ecs/store.hpp"

namespace corrie {
namespace {

using Copies = std::unordered_map<std::uint64_t, Entity>;  // by the id of the original

void redirect(const Type& type, void* value, const Copies& copies) {
  if (type.kind == Type::Kind::entity) {
    auto& entity = *static_cast<Entity*>(value);
    if (const auto copy = copies.find(entity.id()); copy != copies.end()) entity = copy->second;
  }
  if (type.element) {
    const Items items(type, value);
    for (std::size_t at = 0; at < items.count; ++at) {
      redirect(*type.element, const_cast<void*>(items[at]), copies);
    }
  }
  for (const Field& field : type.fields)
    redirect(*field.type, offset_by(value, field.offset), copies);
}

Entity copy_one(Entities& entities, Entity original, RealmIndex to) {
  detail::Store& store = store_of(entities);
  const detail::Location at = *store.tables.ids().find(original);
  const detail::Chunk& chunk = store.tables.chunk(at.chunk);
  std::vector<const void*> values;
  values.reserve(chunk.columns.size());
  for (const auto& column : chunk.columns) values.push_back(column->values.at(at.row));
  Entity copy;
  store.tables.spawn({&copy, 1}, to, *chunk.archetype, values, store.now);
  for (const std::uint32_t id : store.sparse_ids) {
    const Type& type = *store.schema->definitions()[id].type;
    if (const void* const value = entities.get(original, type)) entities.add(copy, type, value);
  }
  return copy;
}

}  // namespace

std::vector<Entity> entities_in(const Entities& entities, RealmIndex realm) {
  std::vector<Entity> all;
  entities.query().in(realm).each_span(
      [&](std::span<const Entity> some) { all.insert(all.end(), some.begin(), some.end()); });
  return all;
}

// From the last row back, so that none has to move.
void destroy_all(Entities& entities, RealmIndex realm) {
  const std::vector<Entity> all = entities_in(entities, realm);
  for (const Entity entity : std::views::reverse(all)) entities.destroy(entity);
}

std::vector<Entity> copy_all(Entities& entities, RealmIndex from, RealmIndex to) {
  std::vector<Entity> made;
  Copies copies;
  for (const Entity original : entities_in(entities, from)) {
    made.push_back(copy_one(entities, original, to));
    copies.emplace(original.id(), made.back());
  }
  for (const Definition& definition : entities.schema().definitions()) {
    if (!definition.is_component() || !mentions(*definition.type, Type::Kind::entity)) continue;
    for (const Entity copy : made) {
      void* const value = entities.write(copy, *definition.type);
      if (value != nullptr) redirect(*definition.type, value, copies);
    }
  }
  return made;
}

}  // namespace corrie
