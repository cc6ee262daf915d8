// The rows of all entities. Each realm has a table for each archetype in it, and a table is a list
// of chunks, all full but the last. A chunk's columns start at one row and double as they fill.
//
// Tables and columns are ordered by keys that come from the components' names. The order of a walk
// is then a function of the rows alone, whatever was defined first or has come and gone.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

#include "core/page.hpp"
#include "corrie/schema.hpp"
#include "ecs/column.hpp"
#include "ecs/id_table.hpp"
#include "ecs/realm_hashes.hpp"

namespace corrie::detail {

struct Archetype {
  static constexpr std::uint16_t absent = 0xffff;

  std::uint64_t key = 0;                  // the sum of its components' keys
  std::vector<std::uint32_t> components;  // ids in the schema, one for each column
  std::vector<TypePtr> types;
  std::vector<std::uint16_t> columns;  // by id in the schema

  [[nodiscard]] std::uint16_t column_of(std::uint32_t component) const {
    return component < columns.size() ? columns[component] : absent;
  }
};

struct Chunk {
  struct Ids {
    std::vector<Entity> at;

    void hash_into(Hasher& hasher) const { hasher.add_all(at); }
  };

  const Archetype* archetype = nullptr;  // null if the chunk is not in use
  RealmIndex realm = 0;
  std::uint32_t rows = 0;
  Page<Ids> ids;
  // Each is a page of its own, so that systems can write different ones at once.
  std::vector<Page<Column>> columns;
};

struct Table {
  const Archetype* archetype = nullptr;
  std::vector<std::uint32_t> chunks;  // never empty
};

class Tables {
 public:
  [[nodiscard]] const IdTable& ids() const { return ids_; }
  [[nodiscard]] std::span<const Chunk> chunks() const { return chunks_; }
  [[nodiscard]] const Chunk& chunk(std::uint32_t number) const { return chunks_[number]; }
  [[nodiscard]] Column& writable(std::uint32_t chunk, std::size_t column) {
    hashes_.forget(chunks_[chunk].realm);
    return chunks_[chunk].columns[column].write();
  }
  [[nodiscard]] std::size_t realm_count() const { return realms_.size(); }
  [[nodiscard]] std::span<const Table> in(RealmIndex realm) const {
    return realm < realms_.size() && realms_[realm] ? *realms_[realm] : std::span<const Table>();
  }
  [[nodiscard]] std::size_t size() const { return size_; }

  // The archetype with this key, if there has been one.
  [[nodiscard]] const Archetype* find(std::uint64_t key) const;
  const Archetype& add(std::vector<std::uint32_t> components, const Schema& schema);

  // `values` has one for each column; null stands for the default.
  void spawn(std::span<Entity> made, RealmIndex realm, const Archetype& archetype,
             std::span<const void* const> values, Stamp now);
  void destroy(Entity entity, Location at);
  // Keeps the components that both archetypes have. The new one may have one more, whose raw
  // memory is returned.
  void* move(Entity entity, Location from, RealmIndex realm, const Archetype& archetype, Stamp now);

  // The rows of the realms from `first` up to, but not including, `end`.
  void hash_into(Hasher& hasher, std::size_t first, std::size_t end) const;
  [[nodiscard]] RealmHashes& hashes() { return hashes_; }
  [[nodiscard]] const RealmHashes& hashes() const { return hashes_; }

 private:
  friend class Snapshot;

  using Archetypes = std::unordered_map<std::uint64_t, std::shared_ptr<const Archetype>>;

  std::vector<Table>::iterator place_of(RealmIndex realm, const Archetype& archetype);
  std::uint32_t chunk_with_room(RealmIndex realm, const Archetype& archetype);
  void erase(Location at);

  IdTable ids_;
  std::vector<Chunk> chunks_;
  std::vector<std::uint32_t> free_chunks_;
  std::vector<Page<std::vector<Table>>> realms_;  // empty for a realm that has had no rows
  Page<Archetypes> archetypes_ = make_page<Archetypes>();
  std::size_t size_ = 0;
  RealmHashes hashes_;  // a cache
};

}  // namespace corrie::detail
