// Reads one realm of a world, as it is at each call. A World converts to the view of its main
// realm.
//
// A view is a pointer and an id, and costs nothing to make. It borrows its world, and once its
// realm has been closed every call but id() throws Error. A reference or a span that it returns is
// good until the world next changes.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "corrie/constants.hpp"
#include "corrie/layers.hpp"
#include "corrie/ledger.hpp"
#include "corrie/materials.hpp"
#include "corrie/physics.hpp"
#include "corrie/query.hpp"
#include "corrie/realms.hpp"
#include "corrie/space.hpp"

namespace corrie {

class Flavours;
class Realm;
class World;

// How many of a species are alive.
struct Headcount {
  FlavourId flavour;
  std::string name;
  std::int64_t count = 0;
};

// Of the 32x32 columns of chunks in realms that stream. All are zero if none does.
struct ColumnCounts {
  std::size_t loaded = 0;
  std::size_t stored = 0;  // those that are not loaded, and could not be made again
  std::size_t budget = 0;

  friend bool operator==(const ColumnCounts&, const ColumnCounts&) = default;
};

struct Summary {
  std::uint64_t tick = 0;
  std::uint64_t hash = 0;
  bool at_rest = false;
  double seconds = 0;  // of real time, spent in ticks
  Int3 size;
  WaterLedger water;
  EnergyLedger energy;
  std::int64_t solid_voxels = 0;  // those that hold any solid
  std::size_t entities = 0;
  RealmCounts realms;
  BiomassLedger biomass;
  std::vector<Headcount> populations;
  std::size_t bodies = 0;  // those that can move; a robot is one
  ColumnCounts columns;
  std::int64_t body_voxels = 0;  // of pieces
};

class RealmView {
 public:
  RealmView(const World& world, RealmId id = main_realm) : world_(&world), id_(id) {}

  [[nodiscard]] RealmId id() const { return id_; }
  [[nodiscard]] const std::string& name() const;
  [[nodiscard]] std::span<const std::string> tags() const;
  [[nodiscard]] std::optional<RealmId> parent() const;
  [[nodiscard]] RealmState state() const;
  [[nodiscard]] std::uint32_t pins() const;
  [[nodiscard]] std::uint32_t divisor() const;  // the one in force, which a pin makes 1

  // How many ticks it has run. It falls behind the world's while the realm is dormant.
  [[nodiscard]] std::uint64_t tick() const;
  [[nodiscard]] double tick_rate() const;
  [[nodiscard]] std::uint64_t seed() const;
  [[nodiscard]] const Constants& constants() const;
  [[nodiscard]] const Climate& climate() const;
  [[nodiscard]] WaterLedger water_ledger() const;
  [[nodiscard]] EnergyLedger energy_ledger() const;
  [[nodiscard]] BiomassLedger biomass_ledger() const;
  // Of every flavour that is a plant or a creature.
  [[nodiscard]] std::vector<Headcount> populations() const;
  [[nodiscard]] const Flavours& flavours() const;
  // Whether another tick would move none of its water, no loose voxel and no body.
  [[nodiscard]] bool at_rest() const;
  // Its tick, hash, seconds and counts of realms are the whole world's.
  [[nodiscard]] Summary summary() const;

  [[nodiscard]] const std::optional<Bounds>& entity_bounds() const;
  [[nodiscard]] const SpatialGrid& grid() const;
  // These cost what the realm holds, whatever the others do. A system uses its Tick instead.
  [[nodiscard]] std::size_t entity_count() const;
  [[nodiscard]] Query query() const;
  [[nodiscard]] Space space() const;  // sorts only the rows that changed since the last one
  [[nodiscard]] Occupancy occupancy() const;
  [[nodiscard]] std::vector<ArchetypeOccupancy> occupancy_by_archetype() const;

  // Each meets the terrain and the colliders, as the last tick or command left them. A ray does not
  // hit what it starts inside. An overlap gives each collider's deepest point, at a negative
  // distance.
  [[nodiscard]] std::optional<Hit> raycast(Vec3 from, Vec3 direction, double distance,
                                           const HitFilter& filter = {}) const;
  [[nodiscard]] std::optional<Hit> sweep(const Collider& collider, Vec3 from, Rotation rotation,
                                         Vec3 direction, double distance,
                                         const HitFilter& filter = {}) const;
  [[nodiscard]] std::vector<Hit> overlap(const Collider& collider, Vec3 position,
                                         Rotation rotation = {},
                                         const HitFilter& filter = {}) const;

  // As in World. A realm without voxels has a size of zero.
  [[nodiscard]] Int3 size() const;
  [[nodiscard]] Box bounds() const { return {{}, size()}; }
  [[nodiscard]] double voxel_size() const;
  [[nodiscard]] double datum() const;
  [[nodiscard]] Edges edges() const;
  [[nodiscard]] const Materials& materials() const;
  [[nodiscard]] Voxel voxel(Int3 at) const;
  template <class T = std::int32_t>
    requires std::same_as<T, std::int32_t> || std::same_as<T, float>
  [[nodiscard]] VoxelArray<T> layer(Layer which, const Box& box) const;
  void for_each(Layer which, const Box& box, const std::function<void(Int3, double)>& visit) const;
  [[nodiscard]] ColumnMap map(MapLayer which) const { return map(which, bounds()); }
  [[nodiscard]] ColumnMap map(MapLayer which, const Box& box) const;
  [[nodiscard]] std::size_t memory(Layer which) const;

  // See SetStreaming. The reads above reach every voxel, loaded or not.
  [[nodiscard]] bool streams() const;
  [[nodiscard]] bool loaded(Int3 at) const;
  [[nodiscard]] ColumnCounts columns() const;

 private:
  friend class LifeView;

  [[nodiscard]] const Realm& realm() const;

  const World* world_;
  RealmId id_;
};

}  // namespace corrie
