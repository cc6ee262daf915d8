#include "ecs/snapshot.hpp"

#include <fmt/format.h>

#include <cstring>

#include "core/binary.hpp"
#include "core/description.hpp"
#include "ecs/adoption.hpp"
#include "ecs/snapshot_index.hpp"
#include "ecs/store.hpp"

namespace corrie {
namespace {

using detail::Column;

void require(bool sound) {
  if (!sound) throw Error("the stored entities are damaged");
}

template <class T>
void put(const T& value, std::string& bytes) {
  encode(*type_of<T>(), &value, 1, bytes);
}

template <class T>
T take(std::string_view& bytes) {
  T value{};
  decode(*type_of<T>(), &value, 1, bytes);
  return value;
}

Hash hash_of(std::string_view bytes) {
  return Hasher().add_all(bytes).result();
}

// Empty for the flavour of an entity, which is no record, and which every schema has.
std::string description_bytes(const Type& type) {
  std::string bytes;
  if (type.kind == Type::Kind::record) encode(description_of(type), bytes);
  return bytes;
}

// A kind as it was stored, and as it is now.
struct Match {
  TypePtr stored, current;
  std::uint32_t id = 0;

  [[nodiscard]] AnyVector converted(AnyVector values) const {
    if (stored == current) return values;
    AnyVector fresh(current);
    fresh.append(nullptr, values.size());
    try {
      for (std::size_t row = 0; row < values.size(); ++row) {
        convert(*stored, values.at(row), *current, fresh.at(row));
      }
    } catch (const Error& error) {
      throw Error(fmt::format("{} has changed since it was stored: {}", quote(current->name),
                              error.what()));
    }
    return fresh;
  }
};

TypePtr type_described_by(const stored::Kind& kind) {
  std::string_view bytes = kind.description;
  const Value description = decode_value(bytes);
  return read_stored_description(kind.name, Reader(description, quote(kind.name)));
}

Match match(const stored::Kind& kind, Schema& schema) {
  const Definition* const known = schema.find(kind.name);
  const auto role = static_cast<Role>(kind.role);
  if (known != nullptr && known->role != role) {
    throw Error(fmt::format("{} was stored with another role than it has now", quote(kind.name)));
  }
  if (known != nullptr && description_bytes(*known->type) == kind.description) {
    return {known->type, known->type, known->id};
  }
  const TypePtr type = type_described_by(kind);
  if (known == nullptr) schema.define(type, role);
  return {type, schema[kind.name].type, schema[kind.name].id};
}

// A save lists first what was built in when it was made. Any other kind was its owner's, and is not
// to be taken for a later built-in of the same name.
void refuse_namesakes(const std::vector<stored::Kind>& kinds) {
  const Schema built_in;
  const auto own = std::ranges::mismatch(kinds, built_in.definitions(), {}, &stored::Kind::name,
                                         &Definition::name);
  for (const stored::Kind& kind : std::span(own.in1, kinds.end())) {
    if (built_in.find(kind.name) == nullptr) continue;
    throw Error(fmt::format(
        "it has a component of its own named {}, and that name is now built in; open it with the "
        "version of Corrie that saved it",
        quote(kind.name)));
  }
}

// The program's own rules stand for what it defines. Stored ones are added for what it lacks.
std::vector<Match> match_all(const std::vector<stored::Kind>& kinds, Schema& schema) {
  refuse_namesakes(kinds);
  const std::size_t own = schema.definitions().size();
  std::vector<Match> matches;
  matches.reserve(kinds.size());
  for (const stored::Kind& kind : kinds) matches.push_back(match(kind, schema));
  for (std::size_t at = 0; at < kinds.size(); ++at) {
    const auto restore = [&](const std::vector<std::uint32_t>& others, auto rule) {
      for (const std::uint32_t other : others) {
        if (matches[at].id < own && matches.at(other).id < own) continue;
        (schema.*rule)(kinds[at].name, kinds.at(other).name);
      }
    };
    restore(kinds[at].implies, &Schema::imply);
    restore(kinds[at].always_with, &Schema::always_together);
    restore(kinds[at].never_with, &Schema::never_together);
  }
  return matches;
}

Hash keep_ids(Hash name, std::span<const Entity> ids, KeepPage keep) {
  keep(name,
       [&] { return std::string(reinterpret_cast<const char*>(ids.data()), ids.size_bytes()); });
  return name;
}

std::vector<Entity> fetch_ids(Hash name, FetchPage fetch) {
  const std::string page = fetch(name);
  require(hash_of(page) == name && !page.empty());
  std::vector<Entity> ids(page.size() / sizeof(Entity));
  std::string_view bytes = page;
  decode(*type_of<Entity>(), ids.data(), ids.size(), bytes);
  return ids;
}

Hash keep_column(const Page<Column>& column, KeepPage keep) {
  keep(column.hash(), [&] {
    std::string bytes;
    put(column->stamps.runs(), bytes);
    encode(column->values.type(), column->values.at(0), column->values.size(), bytes);
    return bytes;
  });
  return column.hash();
}

Column fetch_column(Hash name, std::size_t rows, const Match& kind, FetchPage fetch) {
  const std::string page = fetch(name);
  std::string_view bytes = page;
  const auto runs = take<std::vector<std::uint64_t>>(bytes);
  require(runs.size() % 2 == 1);
  Column column(kind.stored);
  for (std::size_t at = 0, row = 0; at < runs.size(); at += 2) {
    const std::size_t end = at + 1 < runs.size() ? runs[at + 1] : rows;
    require(end > row && end <= rows);
    column.stamps.push(runs[at], end - row);
    row = end;
  }
  column.values.append(nullptr, rows);
  decode(*kind.stored, column.values.at(0), rows, bytes);
  Hasher hasher;
  column.hash_into(hasher);
  require(hasher.result() == name && bytes.empty());
  column.values = kind.converted(std::move(column.values));
  return column;
}

void save_realms(const detail::Store& store, stored::Index& index) {
  for (const detail::RealmRecord& realm : store.realms) {
    stored::Realm& kept = index.realms.emplace_back(stored::Realm{realm.seed, realm.births});
    realm.events.for_each([&](const Type& type, const void* event, detail::Stamp sent) {
      kept.events.push_back({(*store.schema)[type].id, sent});
      encode(type, event, 1, kept.events.back().value);
    });
  }
}

void load_realms(const stored::Index& index, const std::vector<Match>& kinds,
                 detail::Store& store) {
  for (const stored::Realm& kept : index.realms) {
    detail::RealmRecord& realm =
        store.realms.emplace_back(detail::RealmRecord{kept.seed, kept.births});
    for (const stored::Event& event : kept.events) {
      const Match& kind = kinds.at(event.kind);
      AnyVector value(kind.stored);
      value.append(nullptr);
      std::string_view bytes = event.value;
      decode(*kind.stored, value.at(0), 1, bytes);
      realm.events.send(store.event(*kind.current), kind.converted(std::move(value)).at(0),
                        event.stamp);
    }
  }
}

stored::Index read_index(std::string_view bytes) {
  const auto checksum = take<Hash>(bytes);
  require(checksum == hash_of(bytes));
  return take<stored::Index>(bytes);
}

}  // namespace

// The parts that reach into the pages of the id table, the tables and the sparse sets.
class detail::Snapshot {
 public:
  static void save(const IdTable& ids, stored::Index& index, KeepPage keep) {
    index.used_slots = ids.used_;
    index.first_free_slot = ids.first_free_;
    for (const Page<IdTable::Slots>& page : ids.pages_) {
      index.slots.push_back(page.hash());
      keep(page.hash(), [&] {
        std::string bytes;
        put(page->state(), bytes);
        return bytes;
      });
    }
  }

  static void save(const Tables& tables, stored::Index& index, KeepPage keep) {
    save(tables.ids(), index, keep);
    for (RealmIndex realm = 0; realm < tables.realm_count(); ++realm) {
      for (const Table& table : tables.in(realm)) {
        for (const std::uint32_t number : table.chunks) {
          const Chunk& chunk = tables.chunk(number);
          stored::Rows rows = {chunk.realm, keep_ids(chunk.ids.hash(), chunk.ids->at, keep),
                               table.archetype->components};
          for (const auto& column : chunk.columns)
            rows.columns.push_back(keep_column(column, keep));
          index.chunks.push_back(std::move(rows));
        }
      }
    }
  }

  static void save(const SparseSet& set, std::uint32_t kind, stored::Index& index, KeepPage keep) {
    for (const SparseSet::Part& part : set.parts_) {
      if (!part.members || part.members->owners.empty()) continue;
      index.sparse.push_back({.ids = keep_ids(part.members.hash(), part.members->owners, keep),
                              .kinds = {kind},
                              .columns = {keep_column(part.column, keep)}});
    }
  }

  static void load_slots(Tables& tables, const stored::Index& index, FetchPage fetch) {
    IdTable& ids = tables.ids_;
    ids.used_ = index.used_slots;
    ids.first_free_ = index.first_free_slot;
    for (const Hash name : index.slots) {
      const std::string page = fetch(name);
      require(hash_of(page) == name && page.size() == sizeof(IdTable::Slots::at));
      std::memcpy(ids.pages_.emplace_back(std::in_place).write().at.data(), page.data(),
                  page.size());
    }
  }

  // Makes it the only free id.
  static void offer(Tables& tables, Entity entity) {
    IdTable& ids = tables.ids_;
    const std::uint32_t index = entity.index();
    require(index != 0 && index < UINT32_MAX - 2);
    if (index / IdTable::page_slots >= ids.pages_.size()) {
      ids.pages_.resize(index / IdTable::page_slots + 1, make_page<IdTable::Slots>());
    }
    require(ids.slot(index) >> 63 == 0);
    ids.used_ = std::max(ids.used_, index + 1);
    ids.set(index, entity.generation() << location_bits);
    ids.first_free_ = index;
  }

  static void load_chunk(Store& store, const stored::Rows& rows, const std::vector<Match>& kinds,
                         FetchPage fetch) {
    Tables& tables = store.tables;
    std::vector<std::uint32_t> components;
    std::uint64_t key = 0;
    for (const std::uint32_t kind : rows.kinds) {
      components.push_back(kinds.at(kind).id);
      key += store.schema->definitions()[components.back()].key;
    }
    const Archetype* archetype = tables.find(key);
    if (archetype == nullptr) archetype = &tables.add(components, *store.schema);

    const std::uint32_t number = tables.chunk_with_room(rows.realm, *archetype);
    Chunk& chunk = tables.chunks_[number];
    const std::vector<Entity>& ids = chunk.ids.write().at = fetch_ids(rows.ids, fetch);
    require(chunk.rows == 0 && ids.size() <= chunk_rows);
    for (std::size_t at = 0; at < components.size(); ++at) {
      chunk.columns[archetype->column_of(components[at])].write() =
          fetch_column(rows.columns.at(at), ids.size(), kinds[rows.kinds[at]], fetch);
    }
    for (const Entity entity : ids) {
      require(tables.ids_.find(entity).has_value());
      tables.ids_.move(entity, {number, chunk.rows++});
    }
    tables.size_ += ids.size();
  }
};

std::string save_entities(const Entities& entities, KeepPage keep) {
  const detail::Store& store = store_of(entities);
  stored::Index index = {store.now};
  for (const Definition& kind : store.schema->definitions()) {
    index.kinds.push_back({kind.name(), static_cast<std::uint8_t>(kind.role),
                           description_bytes(*kind.type), kind.implies, kind.always_with,
                           kind.never_with});
  }
  detail::Snapshot::save(store.tables, index, keep);
  for (const std::uint32_t id : store.sparse_ids) {
    detail::Snapshot::save(store.sparse[id], id, index, keep);
  }
  save_realms(store, index);
  for (const auto& [name, entity] : store.names->entities) index.names.push_back({entity, name});

  std::string body;
  put(index, body);
  std::string bytes;
  put(hash_of(body), bytes);
  return bytes + body;
}

Entities load_entities(std::string_view index, FetchPage fetch, const Schema& schema, int threads) {
  const stored::Index kept = read_index(index);
  Schema whole = schema;
  const std::vector<Match> kinds = match_all(kept.kinds, whole);

  Entities entities(whole, threads);
  detail::Store& store = store_of(entities);
  store.now = kept.now;
  detail::Snapshot::load_slots(store.tables, kept, fetch);
  for (const stored::Rows& rows : kept.chunks) {
    detail::Snapshot::load_chunk(store, rows, kinds, fetch);
  }
  for (const stored::Rows& rows : kept.sparse) {
    const Match& kind = kinds.at(rows.kinds.at(0));
    const std::vector<Entity> owners = fetch_ids(rows.ids, fetch);
    const Column column = fetch_column(rows.columns.at(0), owners.size(), kind, fetch);
    for (std::size_t row = 0; row < owners.size(); ++row) {
      void* const room = store.sparse[kind.id].make_room(owners[row], column.stamps[row]);
      kind.current->copy(*kind.current, room, column.values.at(row));
    }
  }
  load_realms(kept, kinds, store);
  for (const stored::Name& name : kept.names) entities.rename(name.entity, name.name);
  return entities;
}

void adopt(Entities& entities, Entity entity, std::span<const Entities::Part> parts) {
  detail::Snapshot::offer(store_of(entities).tables, entity);
  entities.spawn_into({&entity, 1}, 0, parts);
}

StoredTypes stored_types(std::string_view index) {
  StoredTypes types;
  for (const stored::Kind& kind : read_index(index).kinds) {
    if (!kind.description.empty()) types.emplace(kind.name, type_described_by(kind));
  }
  return types;
}

}  // namespace corrie
