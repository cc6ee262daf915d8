#include "corrie/world.hpp"

#include <fmt/format.h>

#include <chrono>
#include <utility>

#include "corrie/error.hpp"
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

}  // namespace

World::World(const WorldOptions& options) {
  Terrain air(options.size.value_or(default_size), options.voxel_size.value_or(1),
              options.materials);
  state_ =
      std::make_unique<State>(State{Realm(options, std::move(air)), make_jobs(options.threads)});
}

World::World(const WorldOptions& options, const Heightfield& terrain) {
  if (options.voxel_size && *options.voxel_size != terrain.cell_size) {
    throw Error(
        fmt::format("voxel_size is {}, and the terrain's cells are {} m: they must be equal",
                    *options.voxel_size, terrain.cell_size));
  }
  const Jobs jobs = make_jobs(options.threads);
  Terrain ground = Terrain::from(terrain, options.size, options.materials, jobs);
  state_ = std::make_unique<State>(State{Realm(options, std::move(ground)), jobs});
}

World::World(const World& other) : state_(std::make_unique<State>(*other.state_)) {}
World::World(World&& other) noexcept = default;
World::~World() = default;

World& World::operator=(World other) noexcept {
  std::swap(state_, other.state_);
  return *this;
}

void World::apply(const Command& command) {
  state_->main.give(command, state_->jobs);
}

void World::step(std::uint64_t ticks) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = Clock::now();
  for (std::uint64_t n = 0; n < ticks; ++n) state_->main.step(state_->jobs);
  if (ticks > 0) state_->seconds += std::chrono::duration<double>(Clock::now() - start).count();
}

void World::prune() {
  state_->main.prune();
}
void World::set_threads(int threads) {
  state_->jobs = make_jobs(threads);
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
int World::threads() const {
  return state_->jobs.threads();
}
std::uint64_t World::tick() const {
  return state_->setting().tick;
}
std::uint64_t World::hash() const {
  return state_->main.hash();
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
          .solid_voxels = state_->main.terrain().solid_voxels()};
}

}  // namespace corrie
