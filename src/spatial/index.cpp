#include "spatial/index.hpp"

#include <algorithm>
#include <span>

#include "core/inside.hpp"

namespace corrie {
namespace {

using detail::SpatialIndex;
using PartPtr = std::shared_ptr<const SpatialIndex::Part>;

// Fewer would make each search visit more parts, and more would make each change sort more rows.
constexpr std::size_t chunks_a_part = 8;

// The rows that one part is for.
struct Rows {
  const detail::Tables* tables;
  const detail::Archetype* archetype;
  std::span<const std::uint32_t> chunks;
  std::uint16_t column;

  [[nodiscard]] bool made(const PartPtr& part) const {
    return std::ranges::equal(chunks, part->sources,
                              [&](std::uint32_t number, const SpatialIndex::Source& source) {
                                const detail::Chunk& chunk = tables->chunk(number);
                                return chunk.ids.shares_with(source.ids) &&
                                       chunk.columns[column].shares_with(source.positions);
                              });
  }

  [[nodiscard]] PartPtr sorted(const Lattice& lattice) const {
    std::vector<SpatialIndex::Source> sources;
    std::vector<Point> points;
    points.reserve((chunks.size() - 1) * detail::chunk_rows + tables->chunk(chunks.back()).rows);
    for (const std::uint32_t number : chunks) {
      const detail::Chunk& chunk = tables->chunk(number);
      const auto* const positions =
          static_cast<const Position*>(chunk.columns[column]->values.at(0));
      for (std::uint32_t row = 0; row < chunk.rows; ++row) {
        points.push_back({chunk.ids->at[row], positions[row]});
      }
      sources.push_back({chunk.ids, chunk.columns[column]});
    }
    return std::make_shared<const SpatialIndex::Part>(SpatialIndex::Part{
        archetype->components, std::move(sources), CellList(std::move(points), lattice)});
  }
};

std::vector<Rows> divide(const detail::Store& store, RealmIndex realm) {
  const std::uint32_t position = store.component(*type_of<Position>()).id;
  std::vector<Rows> all;
  for (const detail::Table& table : store.tables.in(realm)) {
    const std::uint16_t column = table.archetype->column_of(position);
    if (column == detail::Archetype::absent) continue;
    for (std::span rest = table.chunks; !rest.empty();
         rest = rest.subspan(all.back().chunks.size())) {
      all.push_back({&store.tables, table.archetype,
                     rest.first(std::min(rest.size(), chunks_a_part)), column});
    }
  }
  return all;
}

SpatialIndex refreshed(const SpatialIndex* old, const detail::Store& store, RealmIndex realm,
                       const Lattice& lattice) {
  const std::vector<Rows> rows = divide(store, realm);
  SpatialIndex index = {lattice, store.schema, std::vector<PartPtr>(rows.size())};
  std::vector<std::size_t> stale;
  for (std::size_t at = 0; at < rows.size(); ++at) {
    if (old != nullptr && old->lattice == lattice) {
      const auto kept = std::ranges::find_if(
          old->parts, [&](const PartPtr& part) { return rows[at].made(part); });
      if (kept != old->parts.end()) index.parts[at] = *kept;
    }
    if (!index.parts[at]) stale.push_back(at);
  }
  store.jobs.for_each(stale.size(), [&](std::size_t item) {
    index.parts[stale[item]] = rows[stale[item]].sorted(lattice);
  });
  return index;
}

}  // namespace

Space SpaceCache::space(const Entities& entities, RealmIndex realm, const Lattice& lattice) {
  std::unique_lock lock(mutex_);
  const std::shared_ptr<const SpatialIndex> old = indexes_[realm];
  lock.unlock();
  const auto index = std::make_shared<const SpatialIndex>(
      refreshed(old.get(), store_of(entities), realm, lattice));
  lock.lock();
  indexes_[realm] = index;
  return detail::Inside::make<Space>(index);
}

void SpaceCache::forget(RealmIndex realm) {
  const std::scoped_lock lock(mutex_);
  indexes_.erase(realm);
}

}  // namespace corrie
