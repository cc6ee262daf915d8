#include "corrie/realm_view.hpp"

#include "corrie/error.hpp"
#include "life/census.hpp"
#include "life/life.hpp"
#include "spatial/occupancy.hpp"
#include "world/bodies.hpp"
#include "world/pieces_stage.hpp"
#include "world/state.hpp"
#include "world/streaming.hpp"
#include "world/streaming_stage.hpp"

namespace corrie {
namespace {

const RealmSlot& slot_of(const World* world, RealmId id) {
  return state_of(*world).realms.at(id);
}

LifeAudit audit_of(const World* world, RealmId id) {
  const RealmSlot& slot = slot_of(world, id);
  return {world->entities(), id.index, slot.realm->life(), slot.pace.visited};
}

// Positions that are being written have no one state to sort.
const Entities& still_entities(const World* world) {
  if (store_of(world->entities()).walks == 0) return world->entities();
  throw Error(
      "a realm's space cannot be taken during a query or a tick; take it before the query, or in a "
      "system use Tick::space()");
}

}  // namespace

const Realm& RealmView::realm() const {
  return *slot_of(world_, id_).realm;
}

const std::string& RealmView::name() const {
  return slot_of(world_, id_).charter->name;
}
std::span<const std::string> RealmView::tags() const {
  return slot_of(world_, id_).charter->tags;
}
std::optional<RealmId> RealmView::parent() const {
  return slot_of(world_, id_).charter->parent;
}
RealmState RealmView::state() const {
  return slot_of(world_, id_).state();
}
std::uint32_t RealmView::pins() const {
  return slot_of(world_, id_).pace.pins;
}
std::uint32_t RealmView::divisor() const {
  return pins() > 0 ? 1 : slot_of(world_, id_).charter->divisor;
}

std::uint64_t RealmView::tick() const {
  return realm().tick();
}
double RealmView::tick_rate() const {
  return realm().tick_rate();
}
std::uint64_t RealmView::seed() const {
  return realm().seed();
}
const Constants& RealmView::constants() const {
  return realm().settings()->constants;
}
const Climate& RealmView::climate() const {
  return realm().settings()->climate;
}
WaterLedger RealmView::water_ledger() const {
  WaterLedger ledger = realm().water().water_ledger();
  const WaterLedger living = water_ledger_of(audit_of(world_, id_));
  for (const WaterLedger& part : {living, count_pieces(state_of(*world_), id_.index).water}) {
    ledger.bound += part.bound;
    ledger.added += part.added;
    ledger.removed += part.removed;
  }
  return ledger;
}
BiomassLedger RealmView::biomass_ledger() const {
  BiomassLedger ledger = biomass_ledger_of(audit_of(world_, id_), realm().terrain());
  const Total timber = count_pieces(state_of(*world_), id_.index).biomass;
  ledger.dead += timber;
  ledger.added += timber;
  return ledger;
}
std::vector<Headcount> RealmView::populations() const {
  static_cast<void>(realm());
  return take_census(world_->entities(), flavours(), id_.index);
}
const Flavours& RealmView::flavours() const {
  return world_->flavours();
}
EnergyLedger RealmView::energy_ledger() const {
  return realm().water().energy_ledger();
}
bool RealmView::at_rest() const {
  if (slot_of(world_, id_).pace.dormant) return true;
  return !observers_have_moved(state_of(*world_), id_.index) &&
         !pieces_pending(state_of(*world_), id_.index) &&
         movers_rest(audit_of(world_, id_), realm().terrain()) &&
         realm().at_rest(state_of(*world_).jobs);
}

Summary RealmView::summary() const {
  const auto is_for_this = [&](const auto& waiting) {
    return state_of(*world_).realms.find(waiting.second.realm) == id_.index;
  };
  return {.tick = world_->tick(),
          .hash = world_->hash(),
          .at_rest =
              std::ranges::none_of(state_of(*world_).schedule.entries(), is_for_this) && at_rest(),
          .seconds = state_of(*world_).stage_clock.seconds(),
          .size = size(),
          .water = water_ledger(),
          .energy = energy_ledger(),
          .solid_voxels = realm().terrain().solid_voxels(),
          .entities = entity_count(),
          .realms = world_->realm_counts(),
          .biomass = biomass_ledger(),
          .populations = populations(),
          .bodies = realm().bodies() ? realm().bodies()->count() : 0,
          .columns = columns(),
          .body_voxels = count_pieces(state_of(*world_), id_.index).voxels};
}

const std::optional<Bounds>& RealmView::entity_bounds() const {
  return slot_of(world_, id_).charter->bounds;
}
const SpatialGrid& RealmView::grid() const {
  return slot_of(world_, id_).charter->grid;
}
std::size_t RealmView::entity_count() const {
  static_cast<void>(realm());
  return world_->entities().size(id_.index);
}
Query RealmView::query() const {
  return world_->entities().query().in(id_);
}
Space RealmView::space() const {
  return state_of(*world_).spaces.space(still_entities(world_), id_.index,
                                        slot_of(world_, id_).charter->lattice());
}
Occupancy RealmView::occupancy() const {
  return occupancy_of(still_entities(world_), id_.index, entity_bounds(), grid());
}
std::vector<ArchetypeOccupancy> RealmView::occupancy_by_archetype() const {
  return occupancy_of_archetypes(still_entities(world_), id_.index, entity_bounds(), grid());
}

Int3 RealmView::size() const {
  return realm().terrain().size();
}
double RealmView::voxel_size() const {
  return realm().terrain().voxel_size();
}
double RealmView::datum() const {
  return realm().terrain().datum();
}
Edges RealmView::edges() const {
  return realm().edges();
}
const Materials& RealmView::materials() const {
  return realm().terrain().materials();
}

bool RealmView::streams() const {
  return realm().streaming() != nullptr;
}
bool RealmView::loaded(Int3 at) const {
  return bounds().contains(at) && is_resident(realm().terrain(), at);
}
ColumnCounts RealmView::columns() const {
  const Streaming* const streaming = realm().streaming();
  if (streaming == nullptr) return {};
  return {streaming->residents.size(), streaming->stowage.pages(),
          static_cast<std::size_t>(streaming->budget)};
}

}  // namespace corrie
