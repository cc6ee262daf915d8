#include "spatial/occupancy.hpp"

#include <algorithm>
#include <span>

#include "ecs/store.hpp"
#include "spatial/lattice.hpp"

namespace corrie {
namespace {

template <class T>
const T* column_in(const detail::Store& store, const detail::Chunk& chunk) {
  const std::uint16_t column = chunk.archetype->column_of(store.component(*type_of<T>()).id);
  if (column == detail::Archetype::absent) return nullptr;
  return static_cast<const T*>(chunk.columns[column]->values.at(0));
}

Occupancy count(const detail::Store& store, std::span<const detail::Table> tables,
                const std::optional<Bounds>& bounds, const SpatialGrid& grid) {
  const Lattice lattice(bounds, grid);
  Occupancy result;
  std::vector<Int3> homes;
  for (const detail::Table& table : tables) {
    for (const std::uint32_t number : table.chunks) {
      const detail::Chunk& chunk = store.tables.chunk(number);
      const auto* const positions = column_in<Position>(store, chunk);
      const auto* const cells = column_in<GridCell>(store, chunk);
      for (std::uint32_t row = 0; positions != nullptr && row < chunk.rows; ++row) {
        const Vec3 at = positions[row];
        result.extent = homes.empty() ? Bounds{at, at} : joined(result.extent, {at, at});
        if (bounds && !bounds->contains(at)) ++result.strays;
        homes.push_back(cells != nullptr
                            ? lattice.home_of(at, {cells[row].x, cells[row].y, cells[row].z})
                            : lattice.cell_of(at));
      }
    }
  }
  result.entities = homes.size();
  std::ranges::sort(homes);
  for (auto first = homes.begin(); first != homes.end(); ++result.cells) {
    const auto next = std::upper_bound(first, homes.end(), *first);
    result.fullest = std::max(result.fullest, static_cast<std::size_t>(next - first));
    first = next;
  }
  return result;
}

}  // namespace

Occupancy occupancy_of(const Entities& entities, RealmIndex realm,
                       const std::optional<Bounds>& bounds, const SpatialGrid& grid) {
  return count(store_of(entities), store_of(entities).tables.in(realm), bounds, grid);
}

std::vector<ArchetypeOccupancy> occupancy_of_archetypes(const Entities& entities, RealmIndex realm,
                                                        const std::optional<Bounds>& bounds,
                                                        const SpatialGrid& grid) {
  std::vector<ArchetypeOccupancy> all;
  for (const detail::Table& table : store_of(entities).tables.in(realm)) {
    ArchetypeOccupancy own = {count(store_of(entities), {&table, 1}, bounds, grid), {}};
    for (const TypePtr& type : table.archetype->types) own.components.push_back(type->name);
    std::ranges::sort(own.components);
    if (own.entities > 0) all.push_back(std::move(own));
  }
  std::ranges::sort(all, {}, &ArchetypeOccupancy::components);
  return all;
}

}  // namespace corrie
