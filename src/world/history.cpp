#include "world/history.hpp"

#include <algorithm>
#include <utility>

#include "core/archive.hpp"
#include "ecs/store.hpp"
#include "world/command_writer.hpp"
#include "world/state.hpp"

namespace corrie {
namespace {

// Marks the changes made while it lives as accounted for.
class Recording {
 public:
  explicit Recording(World& world) : world_(&world) {
    History& history = state_of(world).history;
    if (!has_history(world) && !history.snapshots.empty()) history = {history.options};
    history.busy.set = true;
    store_of(world.entities()).sealed = false;
  }
  Recording(const Recording&) = delete;
  Recording& operator=(const Recording&) = delete;
  ~Recording() {
    state_of(*world_).history.busy.set = false;
    store_of(world_->entities()).sealed = true;
  }

 private:
  World* world_;
};

bool every(std::uint64_t ticks, std::uint64_t tick) {
  return ticks != 0 && tick % ticks == 0;
}

void note_systems(World& world) {
  History& history = state_of(world).history;
  const auto systems = state_of(world).population.scheduler.systems();
  const auto name = [](const detail::Declared& one) -> const auto& { return one.system.name; };
  if (std::ranges::equal(systems, history.systems, {}, name)) return;
  history.systems.resize(systems.size());
  std::ranges::transform(systems, history.systems.begin(), name);
  history.log.add({world.tick(), Log::Kind::systems,
                   Value::Array(history.systems.begin(), history.systems.end())});
}

// Drops the one whose loss leaves the smallest gap for its age, so the recent past stays cheap.
void drop_one(std::vector<std::shared_ptr<const World>>& snapshots) {
  const auto tick = [&](std::size_t at) { return static_cast<double>(snapshots[at]->tick()); };
  const auto loss = [&](std::size_t at) {
    return (tick(at + 1) - tick(at - 1)) / (tick(snapshots.size() - 1) - tick(at - 1) + 1);
  };
  std::size_t least = 1;
  for (std::size_t at = 2; at + 1 < snapshots.size(); ++at) {
    if (loss(at) < loss(least)) least = at;
  }
  snapshots.erase(snapshots.begin() + static_cast<std::ptrdiff_t>(least));
}

void thin(History& history) {
  while (history.snapshots.size() > std::max<std::size_t>(history.options.max_snapshots, 1)) {
    drop_one(history.snapshots);
  }
}

// Begins at the oldest snapshot that leaves the log half empty, so that this is seldom needed.
void trim(World& world) {
  History& history = state_of(world).history;
  const std::size_t most = history.options.max_log_bytes;
  if (history.log.bytes() <= most) return;
  std::erase_if(history.snapshots, [&](const auto& snapshot) {
    return history.log.bytes() - state_of(*snapshot).history.log.bytes() > most / 2;
  });
  if (history.snapshots.empty()) take_snapshot(world);
  const Log past = state_of(*history.snapshots.front()).history.log;
  history.log.forget(past);
  for (std::shared_ptr<const World>& snapshot : history.snapshots) {
    auto own = std::make_shared<World>(*snapshot);  // forks share it, and keep their past
    state_of(*own).history.log.forget(past);
    snapshot = std::move(own);
  }
}

}  // namespace

bool has_history(const World& world) {
  return !state_of(world).history.snapshots.empty() && store_of(world.entities()).sealed;
}

Outcome record_command(World& world, const Command& command, FunctionRef<Outcome()> work) {
  History& history = state_of(world).history;
  if (history.busy.set) return work();  // part of a program's own command, which is logged whole
  const Recording recording(world);
  Outcome outcome = work();
  if (!history.snapshots.empty()) {
    history.log.add({world.tick(), Log::Kind::command, to_value(command)});
  }
  return outcome;
}

void record_tick(World& world, FunctionRef<void()> work) {
  History& history = state_of(world).history;
  if (history.busy.set) throw Error("a command cannot step the world");
  const Recording recording(world);
  if (!history.options.enabled) return work();

  const std::uint64_t before = world.tick();
  if (history.snapshots.empty()) {
    take_snapshot(world);
    history.log.add({before, Log::Kind::check, check_of(world)});
  }
  note_systems(world);
  try {
    work();
  } catch (...) {
    history.log.add({before, Log::Kind::failure});
    throw;
  }
  if (every(history.options.check_every, world.tick())) {
    history.log.add({world.tick(), Log::Kind::check, check_of(world)});
  }
  if (every(history.options.snapshot_every, world.tick())) take_snapshot(world);
  trim(world);
}

void take_snapshot(World& world) {
  History& history = state_of(world).history;
  auto snapshot = std::make_shared<World>(world);
  state_of(*snapshot).history.snapshots.clear();
  history.snapshots.push_back(std::move(snapshot));
  thin(history);
}

Value check_of(const World& world) {
  const WorldState& state = state_of(world);
  Hasher terrain;
  Hasher water;
  for (const RealmIndex index : state.realms.rota().awake()) {
    terrain.add(state.realms[index].realm->terrain().hash());
    water.add(state.realms[index].realm->water().hash());
  }
  std::array hashes = {state.realms.hash(),     terrain.result(),        water.result(),
                       world.entities().hash(), world.flavours().hash(), state.schedule.hash()};
  static_assert(std::tuple_size_v<decltype(hashes)> == state_parts.size());
  hashes[0] = Hasher().add_all(hashes).result();
  std::array<std::uint32_t, state_parts.size()> halves{};
  std::ranges::copy(hashes, halves.begin());
  return pack(halves);
}

void World::keep_history(const HistoryOptions& options) {
  History& history = state_->history;
  if (!options.enabled) history = {};
  history.options = options;
  thin(history);
}

std::uint64_t World::earliest_tick() const {
  return has_history(*this) ? state_->history.snapshots.front()->tick() : tick();
}

std::vector<LoggedCommand> World::log() const {
  std::vector<LoggedCommand> commands;
  if (!has_history(*this)) return commands;
  state_->history.log.for_each(0, [&](const Log::Entry& entry) {
    if (entry.kind == Log::Kind::command) commands.push_back({entry.tick, entry.value});
    return true;
  });
  return commands;
}

}  // namespace corrie
