#include "life/life.hpp"

#include "life/stages.hpp"

namespace corrie {
namespace {

const Cycle& cycle_of(const Page<Water>& water) {
  static const Cycle dry;
  return water ? water->cycle() : dry;
}

void stock_newcomers(LifeTick& tick) {
  tick.columns.of<Tissue>().for_each([&](ChunkNumber rows, std::span<const Entity> ids) {
    const FlavourId* const flavours = tick.columns.of<FlavourId>().in(rows);
    for (std::size_t row = 0; flavours != nullptr && row < ids.size(); ++row) {
      if (tick.columns.of<Tissue>().in(rows)[row].biomass != 0) continue;
      const Growth* const growth = row_of(tick.columns.of<Growth>().in(rows), row);
      if (growth != nullptr && growth->dead) continue;
      Tissue& tissue = *tick.write<Tissue>(ids[row]);
      if (const Plant* const plant = tick.plants[flavours[row]]) tissue = grown(*plant);
      if (const Creature* const kind = tick.creatures[flavours[row]]) tissue = grown(*kind);
    }
  });
}

// Catches up with whatever else has changed the realm's tissue.
void take_stock(LifeTick& tick, std::uint64_t visited) {
  LifeBooks& books = tick.land.books;
  const Tampering tampered = find_tampering(tick.columns, books.accounts, visited);
  if (tampered.tissue) {
    stock_newcomers(tick);
    const TissueCount count = count_tissue(tick.columns);
    books.accounts.reconcile(count.living + count.dead, count.water);
  }
  if (!tampered.roots && books.flora) return;
  std::vector<Entity> crowded_out;
  books.flora = make_page<Flora>(tick.columns, tick.terrain(), crowded_out);
  for (const Entity plant : crowded_out) {
    const Placed placed = {plant, tick.voxel_of(plant).value_or(Int3())};
    kill_plant(tick, placed, DeathCause::burial);
    tick.dissolve(placed);
  }
}

std::size_t count_waiting_grains(const LifeTick& tick) {
  if (!tick.terrain().residency()) return 0;
  std::size_t count = 0;
  tick.columns.of<Grain>().for_each([&](ChunkNumber /*rows*/, std::span<const Entity> ids) {
    count += std::ranges::count_if(ids, [&](Entity grain) { return tick.waits(grain); });
  });
  return count;
}

}  // namespace

void light_creatures(const Habitat& habitat, LightMap& light) {
  if (light.covers(habitat.terrain())) return;
  Int3 lit = {-1, -1, -1};
  for (const Occupant& each : habitat.crowd.all()) {
    if (each.sort != Occupant::Sort::creature || LightMap::square_of(each.at) == lit) continue;
    lit = LightMap::square_of(each.at);
    light.keep(habitat.terrain(), each.at);
  }
}

bool needs_life(const Entities& entities, RealmIndex realm, const LifeBooks* books) {
  if (books != nullptr &&
      (books->accounts.grains > 0 || books->accounts.tissues > 0 || !books->loosened.empty()))
    return true;
  // Built-ins have the same ids in every schema.
  static const std::array signs = [] {
    const Schema schema;
    return std::array{schema[*type_of<Mover>()].id, schema[*type_of<Tissue>()].id,
                      schema[*type_of<Statuses>()].id, schema[*type_of<TileEffect>()].id};
  }();
  return std::ranges::any_of(store_of(entities).tables.in(realm), [](const detail::Table& table) {
    return !table.chunks.empty() && std::ranges::any_of(signs, [&](std::uint32_t id) {
      return table.archetype->column_of(id) != detail::Archetype::absent;
    });
  });
}

bool movers_rest(const LifeAudit& audit, const Terrain& terrain) {
  if (!needs_life(audit.entities, audit.realm, nullptr)) return true;
  const LifeColumns columns(audit.entities, audit.realm);
  const detail::Stamp since = detail::stamp_of(audit.visited, detail::life_step);
  bool rest = true;
  columns.of<Mover>().for_each([&](ChunkNumber rows, std::span<const Entity> ids) {
    const Position* const positions = columns.of<Position>().in(rows);
    const Velocity* const velocities = columns.of<Velocity>().in(rows);
    const Transit* const transits = columns.of<Transit>().in(rows);
    if (positions == nullptr || velocities == nullptr || transits == nullptr) return;
    const bool touched =
        columns.of<Position>().changed(rows, since) || columns.of<Transit>().changed(rows, since);
    const bool alive = columns.of<Vitals>().in(rows) != nullptr;
    for (std::size_t row = 0; rest && row < ids.size(); ++row) {
      const Intent* const intent = row_of(columns.of<Intent>().in(rows), row);
      if (!voxel_under(terrain, positions[row]) ||
          (alive && intent != nullptr && !intent->driven)) {
        continue;
      }
      rest = !touched && velocities[row] == Vec3{} && transits[row].progress == 1 &&
             (intent == nullptr || (intent->order.deed == Deed::none && intent->route.empty()));
    }
  });
  return rest;
}

void step_life(const LivingLand& land, Entities& entities, const Flavours& flavours,
               std::uint64_t visited, Deferred& later) {
  const bool breathes = RealmColumn<Tissue>(store_of(entities), later.realm()).count() > 0;
  if (breathes && !land.water) land.water = make_page<Water>();
  if (land.water) land.water.write();  // so that it stays where the stages read it

  LifeTick tick(land, entities, flavours, later);
  take_stock(tick, visited);
  light_creatures(tick, land.books.light);
  apply_effects(tick);
  Plans plans = plan_moves(tick);
  do_deeds(tick, plans);
  make_moves(tick, plans);
  metabolise(tick);
  tend_plants(tick);
  bury_the_dead(tick);
  spread_fire(tick);
  shift_terrain(tick, plans);
  tick.air_breaths();
  const std::size_t waiting = count_waiting_grains(tick);
  later.call(
      [columns = tick.columns, &accounts = land.books.accounts, waiting](Entities& /*entities*/) {
        accounts.tissues = columns.of<Tissue>().count();
        accounts.plants = columns.of<Growth>().count();
        accounts.grains = columns.of<Grain>().count() - waiting;
      });
}

LifeTick::LifeTick(const LivingLand& living_land, Entities& entities, const Flavours& all_flavours,
                   Deferred& deferred)
    : Habitat(entities, deferred.realm(), all_flavours, living_land.setting,
              cycle_of(living_land.water), living_land.books),
      land(living_land),
      store(store_of(entities)),
      later(deferred) {}

WaterTouch& LifeTick::touch() {
  if (!land.water) land.water = make_page<Water>();
  return touch_ ? *touch_ : touch_.emplace(land.water.write().touch(setting));
}

void LifeTick::synthesise(Tissue& tissue, std::int64_t biomass) {
  tissue.biomass += biomass;
  land.books.accounts.biomass_added += biomass;
}

void LifeTick::burn(Tissue& tissue, std::int64_t biomass) {
  const std::int64_t burnt = std::min(biomass, tissue.biomass);
  tissue.biomass -= burnt;
  land.books.accounts.biomass_removed += burnt;
}

void LifeTick::absorb(Tissue& tissue, Int3 at, std::int64_t wanted, bool from_soil) {
  if (wanted <= 0) return;
  const auto most = static_cast<Units>(std::min<std::int64_t>(wanted, full_voxel));
  Units taken = from_soil ? touch().take_soaked(at, most) : 0;
  if (taken < most) taken += touch().take_liquid(at, most - taken);
  tissue.water += taken;
  land.books.accounts.water_held += taken;
}

void LifeTick::exhale(Tissue& tissue, Int3 at, std::int64_t amount) {
  const std::int64_t given = std::min(amount, tissue.water);
  if (given <= 0) return;
  tissue.water -= given;
  breathe({at, given});
}

void LifeTick::breathe(const Breath& breath) {
  breaths_.push_back(breath);
  land.books.accounts.water_held -= breath.vapour;
}

void LifeTick::air_breaths() {
  if (!breaths_.empty()) touch().give_vapour(std::exchange(breaths_, {}));
}

void LifeTick::dissolve(Placed what) {
  end(what.entity);
  if (auto* const tissue = write<Tissue>(what.entity)) {
    burn(*tissue, tissue->biomass);
    exhale(*tissue, what.at, tissue->water);
  }
  const Flora::Rooted* const rooted = flora().find(what.at);
  if (rooted != nullptr && rooted->entity == what.entity) land.books.flora.write().erase(what.at);
  later.destroy(what.entity);
}

void LifeTick::shift_timber(std::int64_t gain) {
  if (gain == 0) return;
  Accounts& accounts = land.books.accounts;
  if (!timber_known && accounts.timber_hash != terrain().biomass_hash()) {
    accounts.reconcile_timber(terrain().count_biomass());
  }
  timber_known = true;
  accounts.timber += gain;
}

void LifeTick::warm(Int3 at, Energy heat) {
  if (heat != 0) touch().give_heat(at, heat);
}

}  // namespace corrie
