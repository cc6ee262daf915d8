#include "ecs/tables.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace corrie::detail {

const Archetype* Tables::find(std::uint64_t key) const {
  const auto found = archetypes_->find(key);
  return found == archetypes_->end() ? nullptr : found->second.get();
}

const Archetype& Tables::add(std::vector<std::uint32_t> components, const Schema& schema) {
  const std::span<const Definition> definitions = schema.definitions();
  std::ranges::sort(components, {}, [&](std::uint32_t id) { return definitions[id].key; });
  const auto archetype = std::make_shared<Archetype>();
  archetype->columns.assign(definitions.size(), Archetype::absent);
  for (const std::uint32_t id : components) {
    archetype->key += definitions[id].key;
    archetype->columns[id] = static_cast<std::uint16_t>(archetype->types.size());
    archetype->types.push_back(definitions[id].type);
  }
  archetype->components = std::move(components);
  return *archetypes_.write().emplace(archetype->key, archetype).first->second;
}

void Tables::spawn(std::span<Entity> made, RealmIndex realm, const Archetype& archetype,
                   std::span<const void* const> values, Stamp now) {
  ids_.require_room(made.size());
  while (!made.empty()) {
    const std::uint32_t number = chunk_with_room(realm, archetype);
    Chunk& chunk = chunks_[number];
    const std::span<Entity> some = made.first(std::min(made.size(), chunk_rows - chunk.rows));
    ids_.create(some, {number, chunk.rows});
    std::vector<Entity>& ids = chunk.ids.write().at;
    ids.reserve(std::bit_ceil(ids.size() + some.size()));
    ids.insert(ids.end(), some.begin(), some.end());
    for (std::size_t at = 0; at < values.size(); ++at) {
      Column& column = chunk.columns[at].write();
      column.values.append(values[at], some.size());
      column.stamps.push(now, some.size());
    }
    chunk.rows += static_cast<std::uint32_t>(some.size());
    size_ += some.size();
    made = made.subspan(some.size());
  }
}

void Tables::destroy(Entity entity, Location at) {
  erase(at);
  ids_.release(entity);
  --size_;
}

void* Tables::move(Entity entity, Location from, RealmIndex realm, const Archetype& archetype,
                   Stamp now) {
  const std::uint32_t number = chunk_with_room(realm, archetype);
  Chunk& chunk = chunks_[number];
  const Chunk& source = chunks_[from.chunk];
  void* room = nullptr;
  for (std::size_t at = 0; at < chunk.columns.size(); ++at) {
    Column& column = chunk.columns[at].write();
    const std::uint16_t kept = source.archetype->column_of(archetype.components[at]);
    if (kept == Archetype::absent) {
      room = column.values.append_raw();
      column.stamps.push(now);
    } else {
      const Column& old = *source.columns[kept];
      column.values.append(old.values.at(from.row));
      column.stamps.push(realm == source.realm ? old.stamps[from.row] : now);
    }
  }
  chunk.ids.write().at.push_back(entity);
  const Location to = {number, chunk.rows++};
  erase(from);
  ids_.move(entity, to);
  return room;
}

void Tables::hash_into(Hasher& hasher, std::size_t first, std::size_t end) const {
  for (std::size_t realm = first; realm < std::min(end, realms_.size()); ++realm) {
    for (const Table& table : in(static_cast<RealmIndex>(realm))) {
      hasher.add(std::uint64_t{realm}, table.archetype->key);
      for (const std::uint32_t number : table.chunks) {
        hasher.add(chunks_[number].ids.hash());
        for (const Page<Column>& column : chunks_[number].columns) hasher.add(column.hash());
      }
    }
  }
}

std::vector<Table>::iterator Tables::place_of(RealmIndex realm, const Archetype& archetype) {
  return std::ranges::lower_bound(realms_[realm].write(), archetype.key, {},
                                  [](const Table& table) { return table.archetype->key; });
}

std::uint32_t Tables::chunk_with_room(RealmIndex realm, const Archetype& archetype) {
  hashes_.forget(realm);
  if (realm >= realms_.size()) realms_.resize(std::size_t{realm} + 1);
  if (!realms_[realm]) realms_[realm] = make_page<std::vector<Table>>();
  auto table = place_of(realm, archetype);
  if (table == realms_[realm]->end() || table->archetype != &archetype) {
    table = realms_[realm].write().insert(table, {&archetype, {}});
  } else if (chunks_[table->chunks.back()].rows < chunk_rows) {
    return table->chunks.back();
  }
  if (free_chunks_.empty()) {
    free_chunks_.push_back(static_cast<std::uint32_t>(chunks_.size()));
    chunks_.emplace_back();
  }
  table->chunks.push_back(free_chunks_.back());
  free_chunks_.pop_back();
  Chunk& chunk =
      chunks_[table->chunks.back()] = {&archetype, realm, 0, make_page<Chunk::Ids>(), {}};
  chunk.columns.reserve(archetype.types.size());
  for (const TypePtr& type : archetype.types) chunk.columns.push_back(make_page<Column>(type));
  return table->chunks.back();
}

// The table's last row fills the hole, so that every chunk but the last stays full.
void Tables::erase(Location at) {
  Chunk& chunk = chunks_[at.chunk];
  const RealmIndex realm = chunk.realm;
  hashes_.forget(realm);
  const auto table = place_of(realm, *chunk.archetype);
  Chunk& last = chunks_[table->chunks.back()];
  for (std::size_t column = 0; column < chunk.columns.size(); ++column) {
    Column& hole = chunk.columns[column].write();
    hole.replace_with_last_of(at.row, last.columns[column].write());
  }
  const Entity moved = last.ids->at.back();
  chunk.ids.write().at[at.row] = moved;
  last.ids.write().at.pop_back();
  ids_.move(moved, at);
  if (--last.rows > 0) return;
  last = {};
  free_chunks_.push_back(table->chunks.back());
  table->chunks.pop_back();
  if (table->chunks.empty()) realms_[realm].write().erase(table);
}

}  // namespace corrie::detail
