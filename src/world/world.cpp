#include "corrie/world.hpp"

#include <fmt/format.h>

#include <chrono>
#include <exception>
#include <utility>

#include "corrie/error.hpp"
#include "ecs/store.hpp"
#include "flavour/catalogue.hpp"
#include "world/state.hpp"

namespace corrie {
namespace {

constexpr Int3 default_size = {64, 32, 64};

Jobs make_jobs(int threads) {
  constexpr int most = 1024;
  if (threads < 0 || threads > most) {
    throw Error(fmt::format("threads must be from 0 to {}, not {}", most, threads));
  }
  return Jobs(threads);
}

Population populate(const WorldOptions& options, const Jobs& jobs) {
  options.flavours.catalogue().require_made_from(options.schema);
  Population population = {Entities(options.schema), options.flavours};
  population.entities.store().jobs = jobs;
  population.entities.store().realm(0).seed = options.seed;
  return population;
}

void require_between_ticks(const Entities& entities) {
  if (entities.store().walks != 0)
    throw Error("a world cannot be changed during a tick or a query");
}

void run_tick(const World& world, Realm& realm, Population& population, const Jobs& jobs) {
  realm.land_commands(population, jobs);
  Deferred later;
  std::exception_ptr failure;
  try {
    const Visit visit = {
        .seconds = 1 / world.tick_rate(), .flavours = &population.flavours, .world = &world};
    population.scheduler.run(population.entities, visit, later);
  } catch (...) {
    failure = std::current_exception();  // the tick still ends, so that every clock agrees
  }
  realm.step(jobs);
  fence(population.entities, later);
  if (failure) std::rethrow_exception(failure);
}

}  // namespace

World::World(const WorldOptions& options) {
  Terrain air(options.size.value_or(default_size), options.voxel_size.value_or(1),
              options.materials);
  const Jobs jobs = make_jobs(options.threads);
  state_ =
      std::make_unique<State>(State{Realm(options, std::move(air)), populate(options, jobs), jobs});
}

World::World(const WorldOptions& options, const Heightfield& terrain) {
  if (options.voxel_size && *options.voxel_size != terrain.cell_size) {
    throw Error(
        fmt::format("voxel_size is {}, and the terrain's cells are {} m: they must be equal",
                    *options.voxel_size, terrain.cell_size));
  }
  const Jobs jobs = make_jobs(options.threads);
  Terrain ground = Terrain::from(terrain, options.size, options.materials, jobs);
  state_ = std::make_unique<State>(
      State{Realm(options, std::move(ground)), populate(options, jobs), jobs});
}

World::World(const World& other) : state_(std::make_unique<State>(*other.state_)) {}
World::World(World&& other) noexcept = default;
World::~World() = default;

World& World::operator=(World other) noexcept {
  std::swap(state_, other.state_);
  return *this;
}

Outcome World::apply(const Command& command) {
  require_between_ticks(entities());
  return state_->main.give(command, state_->population, state_->jobs);
}

void World::add_system(System system) {
  require_between_ticks(entities());
  state_->population.scheduler.add(std::move(system), entities().schema());
}

void World::step(std::uint64_t ticks) {
  require_between_ticks(entities());
  state_->population.scheduler.require_complete();
  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = Clock::now();
  for (std::uint64_t n = 0; n < ticks; ++n) {
    run_tick(*this, state_->main, state_->population, state_->jobs);
  }
  if (ticks > 0) state_->seconds += std::chrono::duration<double>(Clock::now() - start).count();
}

void World::prune() {
  state_->main.prune();
}
void World::set_threads(int threads) {
  state_->jobs = make_jobs(threads);
  entities().store().jobs = state_->jobs;
}

bool World::at_rest() const {
  return state_->main.at_rest(state_->jobs);
}
Int3 World::size() const {
  return state_->main.terrain().size();
}
double World::voxel_size() const {
  return state_->main.terrain().voxel_size();
}
double World::datum() const {
  return state_->main.terrain().datum();
}
double World::tick_rate() const {
  return state_->setting().tick_rate;
}
Edges World::edges() const {
  return state_->setting().edges;
}
std::uint64_t World::seed() const {
  return state_->setting().seed;
}
const Constants& World::constants() const {
  return state_->setting().constants;
}
const Climate& World::climate() const {
  return state_->setting().climate;
}
const Materials& World::materials() const {
  return state_->main.terrain().materials();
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
  return state_->setting().tick;
}
std::uint64_t World::hash() const {
  const Hash realm = state_->main.hash();
  const Hash population = state_->population.hash();
  return population == 0 ? realm : Hasher().add(realm, population).result();
}
WaterLedger World::water_ledger() const {
  return state_->main.water().water_ledger();
}
EnergyLedger World::energy_ledger() const {
  return state_->main.water().energy_ledger();
}

Summary World::summary() const {
  return {.tick = tick(),
          .hash = hash(),
          .at_rest = at_rest(),
          .seconds = state_->seconds,
          .size = size(),
          .water = water_ledger(),
          .energy = energy_ledger(),
          .solid_voxels = state_->main.terrain().solid_voxels(),
          .entities = entities().size()};
}

}  // namespace corrie
