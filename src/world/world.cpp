#include "corrie/world.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "corrie/error.hpp"
#include "corrie/profile.hpp"
#include "ecs/store.hpp"
#include "flavour/catalogue.hpp"
#include "life/census.hpp"
#include "world/bodies.hpp"
#include "world/dispatch.hpp"
#include "world/founding.hpp"
#include "world/pieces_stage.hpp"
#include "world/state.hpp"
#include "world/tick.hpp"

namespace corrie {
namespace {

Jobs make_jobs(int threads) {
  constexpr int most = 1024;
  if (threads < 0 || threads > most) {
    throw Error(fmt::format("threads must be from 0 to {}, not {}", most, threads));
  }
  return Jobs(threads);
}

std::unique_ptr<WorldState> make_state(const WorldOptions& options, Terrain terrain,
                                       const Jobs& jobs) {
  catalogue_of(options.flavours).require_made_from(options.schema);
  Population population = {Entities(options.schema), options.flavours};
  store_of(population.entities).jobs = jobs;
  const RealmSlot main = {
      .charter = make_page<Charter>(
          Charter{.name = "main", .bounds = options.bounds, .grid = options.grid}),
      .realm = make_page<Realm>(std::move(terrain),
                                make_page<Settings>(Settings{options.constants, options.climate}),
                                options.edges, options.tick_rate, options.seed),
      .pace = {.pins = 1}};
  Realms realms({main}, population.entities);
  return std::make_unique<WorldState>(
      WorldState{.population = std::move(population), .realms = std::move(realms), .jobs = jobs});
}

void require_between_ticks(const Entities& entities) {
  if (store_of(entities).walks != 0) {
    throw Error("a world cannot be changed during a tick or a query");
  }
}

std::function<void(Tick&)> traced(std::string name, std::function<void(Tick&)> system) {
  return [name = std::move(name), run = std::move(system)](Tick& tick) {
    std::optional<TracedScope> scope;
    if (Tracer* const tracer = state_of(tick.world()).tracer.get()) {
      scope.emplace(*tracer, Tracer::Slice::Kind::system, name, tick.realm());
    }
    run(tick);
  };
}

template <class Visit>
void for_each_realm(const Realms& realms, const Visit& visit) {
  for (RealmIndex index = 0; index < realms.slot_count(); ++index) {
    if (realms[index].in_use()) visit(index, realms[index]);
  }
}

}  // namespace

World::World(const WorldOptions& options) {
  Terrain air(options.size.value_or(default_realm_size), options.voxel_size.value_or(1),
              options.materials);
  state_ = make_state(options, std::move(air), make_jobs(options.threads));
}

World::World(const WorldOptions& options, const Heightfield& terrain) {
  const Jobs jobs = make_jobs(options.threads);
  state_ = make_state(
      options, terrain_from(terrain, options.size, options.voxel_size, options.materials, jobs),
      jobs);
}

World::World(const World& other) : state_(std::make_unique<WorldState>(*other.state_)) {}
World::World(World&& other) noexcept = default;
World::~World() = default;

World& World::operator=(World other) noexcept {
  std::swap(state_, other.state_);
  return *this;
}

Outcome World::apply(const Command& command) {
  require_between_ticks(entities());
  return record_command(*this, command, [&] { return give(*this, command); });
}

Outcome World::apply(RealmId realm, Action action) {
  return apply(
      Command{.action = std::move(action), .realm = state_->realms.at(realm).charter->name});
}

RealmId World::open_realm(RealmOptions options) {
  return *apply(OpenRealm{std::move(options)}).realm;
}

void World::add_system(System system) {
  require_between_ticks(entities());
  if (system.run) system.run = traced(system.name, std::move(system.run));
  state_->population.scheduler.add(std::move(system), entities().schema());
}

void World::step(std::uint64_t ticks) {
  require_between_ticks(entities());
  state_->population.scheduler.require_complete();
  const std::shared_ptr<Tracer> tracer = state_->tracer;
  for (std::uint64_t n = 0; n < ticks; ++n) {
    std::optional<TracedScope> scope;
    if (tracer) scope.emplace(*tracer, Tracer::Slice::Kind::tick, "tick", tick() + 1);
    state_->stage_clock.start();
    record_tick(*this, [&] {
      state_->stage_clock.lap(TickStage::history, tracer.get());
      run_tick(*this);
    });
    state_->stage_clock.lap(TickStage::history, tracer.get());
  }
}

std::vector<StageTime> stage_times(const World& world) {
  std::vector<StageTime> times;
  times.reserve(StageClock::names.size());
  for (const std::string_view name : StageClock::names) {
    times.push_back({name, state_of(world).stage_clock.seconds(times.size())});
  }
  return times;
}

// A realm that shares its land with others gains nothing from a copy of its own.
void World::prune() {
  for_each_realm(state_->realms, [&](RealmIndex index, const RealmSlot& slot) {
    const std::optional<RealmId> model = slot.charter->model;
    if (model && has_realm(*model) && slot.realm.shares_with(state_->realms.at(*model).realm))
      return;
    state_->realms.write(index).realm.write().prune();
  });
}

void World::set_threads(int threads) {
  state_->jobs = make_jobs(threads);
  store_of(entities()).jobs = state_->jobs;
}

RealmView World::realm(RealmId id) const {
  static_cast<void>(state_->realms.at(id));
  return {*this, id};
}
RealmView World::realm(std::string_view name) const {
  return {*this, state_->realms.id_of(state_->realms.named(name))};
}
RealmView World::realm_of(Entity entity) const {
  return {*this, state_->realms.id_of(entities().realm_of(entity))};
}
bool World::has_realm(RealmId id) const {
  return state_->realms.has(id);
}
bool World::has_realm(std::string_view name) const {
  return state_->realms.find(name).has_value();
}
RealmCounts World::realm_counts() const {
  return state_->realms.counts();
}

std::vector<RealmId> World::realms(std::string_view tag) const {
  std::vector<RealmId> ids;
  for_each_realm(state_->realms, [&](RealmIndex index, const RealmSlot& slot) {
    if (tag.empty() || std::ranges::count(slot.charter->tags, tag) > 0) {
      ids.push_back({index, slot.generation});
    }
  });
  return ids;
}

bool World::at_rest() const {
  return state_->schedule.empty() &&
         std::ranges::all_of(state_->realms.rota().awake(), [&](RealmIndex index) {
           return realm(state_->realms.id_of(index)).at_rest();
         });
}

const Value& World::notes() const {
  return *state_->notes;
}
void World::set_note(std::string_view key, Value note) {
  state_->notes.write()[key] = std::move(note);
}

const Flavours& World::flavours() const {
  return state_->population.flavours;
}
const Entities& World::entities() const {
  return state_->population.entities;
}
Entities& World::entities() {
  return state_->population.entities;
}
int World::threads() const {
  return state_->jobs.threads();
}
std::uint64_t World::tick() const {
  return state_->tick();
}

std::uint64_t World::hash() const {
  return Hasher()
      .add(tick(), state_->realms.hash(), state_->schedule.hash(), state_->population.hash())
      .result();
}

WaterLedger World::water_ledger() const {
  WaterLedger sum;
  for_each_realm(state_->realms, [&](RealmIndex index, const RealmSlot& slot) {
    const WaterLedger own = realm(RealmId{index, slot.generation}).water_ledger();
    sum = {sum.liquid + own.liquid, sum.vapour + own.vapour, sum.bound + own.bound,
           sum.added + own.added, sum.removed + own.removed};
  });
  return sum;
}

EnergyLedger World::energy_ledger() const {
  EnergyLedger sum;
  for_each_realm(state_->realms, [&](RealmIndex /*index*/, const RealmSlot& slot) {
    const EnergyLedger own = slot.realm->water().energy_ledger();
    sum = {sum.stored + own.stored, sum.latent + own.latent, sum.added + own.added,
           sum.removed + own.removed};
  });
  return sum;
}

BiomassLedger World::biomass_ledger() const {
  BiomassLedger sum;
  for_each_realm(state_->realms, [&](RealmIndex index, const RealmSlot& slot) {
    const BiomassLedger own = realm(RealmId{index, slot.generation}).biomass_ledger();
    sum = {sum.living + own.living, sum.dead + own.dead, sum.added + own.added,
           sum.removed + own.removed};
  });
  return sum;
}

std::vector<Headcount> World::populations() const {
  return take_census(entities(), flavours());
}

Summary World::summary() const {
  std::int64_t solid_voxels = 0;
  std::int64_t body_voxels = 0;
  std::size_t bodies = 0;
  ColumnCounts columns;
  for_each_realm(state_->realms, [&](RealmIndex index, const RealmSlot& slot) {
    body_voxels += count_pieces(*state_, index).voxels;
    solid_voxels += slot.realm->terrain().solid_voxels();
    const ColumnCounts own = realm(RealmId{index, slot.generation}).columns();
    columns = {columns.loaded + own.loaded, columns.stored + own.stored,
               columns.budget + own.budget};
    if (slot.realm->bodies()) bodies += slot.realm->bodies()->count();
  });
  return {.tick = tick(),
          .hash = hash(),
          .at_rest = at_rest(),
          .seconds = state_->stage_clock.seconds(),
          .size = size(),
          .water = water_ledger(),
          .energy = energy_ledger(),
          .solid_voxels = solid_voxels,
          .entities = entities().size(),
          .realms = realm_counts(),
          .biomass = biomass_ledger(),
          .populations = populations(),
          .bodies = bodies,
          .columns = columns,
          .body_voxels = body_voxels};
}

}  // namespace corrie
