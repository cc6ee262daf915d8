// The components of one realm, reached without a query, so that realms can run side by side.
// A pointer is good until that component is next written, or any entity comes or goes.
#pragma once

#include "corrie/flavours.hpp"
#include "corrie/life.hpp"
#include "ecs/store.hpp"

namespace corrie {

// A chunk of rows, by its number.
using ChunkNumber = std::uint32_t;

template <class T>
class RealmColumn {
 public:
  RealmColumn(const detail::Store& store, RealmIndex realm)
      : store_(&store), realm_(realm), id_((*store.schema)[*type_of<T>()].id) {}

  // Null if the rows have no T, or the entity is not in this realm.
  [[nodiscard]] const T* in(ChunkNumber rows) const {
    const detail::Column* const column = column_in(rows);
    return column != nullptr ? static_cast<const T*>(column->values.at(0)) : nullptr;
  }
  [[nodiscard]] const T* operator[](Entity entity) const {
    const std::optional<detail::Location> at = locate(entity);
    const T* const first = at ? in(at->chunk) : nullptr;
    return at && first != nullptr ? first + at->row : nullptr;
  }

  // These count as changes. The store is the one that it was made from.
  T* write(detail::Store& store, ChunkNumber rows, std::size_t begin, std::size_t end) const {
    const std::uint16_t index = index_in(rows);
    if (index == detail::Archetype::absent) return nullptr;
    detail::Column& column = store.tables.writable(rows, index);
    column.stamps.set(begin, end, store.now);
    return static_cast<T*>(column.values.at(0));
  }
  T* write(detail::Store& store, Entity entity) const {
    const std::optional<detail::Location> at = locate(entity);
    T* const first = at ? write(store, at->chunk, at->row, at->row + 1) : nullptr;
    return at && first != nullptr ? first + at->row : nullptr;
  }

  // Calls visit(rows, ids) for the realm's chunks that have a T.
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (const detail::Table& table : store_->tables.in(realm_)) {
      if (table.archetype->column_of(id_) == detail::Archetype::absent) continue;
      for (const ChunkNumber rows : table.chunks) {
        visit(rows, std::span<const Entity>(store_->tables.chunk(rows).ids->at));
      }
    }
  }
  [[nodiscard]] std::size_t count() const {
    std::size_t total = 0;
    for_each([&](ChunkNumber /*rows*/, std::span<const Entity> ids) { total += ids.size(); });
    return total;
  }
  [[nodiscard]] bool changed(ChunkNumber rows, detail::Stamp since) const {
    const detail::Column* const column = column_in(rows);
    return column != nullptr && column->stamps.next_changed(0, since) < column->values.size();
  }

 private:
  [[nodiscard]] std::uint16_t index_in(ChunkNumber rows) const {
    return store_->tables.chunk(rows).archetype->column_of(id_);
  }
  [[nodiscard]] const detail::Column* column_in(ChunkNumber rows) const {
    const std::uint16_t index = index_in(rows);
    return index != detail::Archetype::absent ? &*store_->tables.chunk(rows).columns[index]
                                              : nullptr;
  }
  [[nodiscard]] std::optional<detail::Location> locate(Entity entity) const {
    const std::optional<detail::Location> at = store_->tables.ids().find(entity);
    return at && store_->tables.chunk(at->chunk).realm == realm_ ? at : std::nullopt;
  }

  const detail::Store* store_;
  RealmIndex realm_;
  std::uint32_t id_;
};

template <class... T>
class RealmColumns : RealmColumn<T>... {
 public:
  RealmColumns(const Entities& entities, RealmIndex realm)
      : RealmColumn<T>(store_of(entities), realm)... {}

  template <class One>
  [[nodiscard]] const RealmColumn<One>& of() const {
    return *this;
  }
  template <class One>
  [[nodiscard]] const One* get(Entity entity) const {
    return of<One>()[entity];
  }
};

using LifeColumns =
    RealmColumns<FlavourId, Position, Velocity, Health, Mover, Transit, Intent, Grain, Statuses,
                 TileEffect, Tissue, Growth, Traits, Vitals, Remains>;

// A row of a column that its chunk may lack.
template <class T>
T* row_of(T* column, std::size_t row) {
  return column != nullptr ? column + row : nullptr;
}

}  // namespace corrie
