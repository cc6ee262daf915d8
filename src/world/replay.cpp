// Runs a world's log again from one of its snapshots. The run makes a history of its own as it
// goes, so the result is a world like any other, which has never had the ticks after its own.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/archive.hpp"
#include "ecs/store.hpp"
#include "world/state.hpp"

namespace corrie {
namespace {

std::vector<std::string> names_in(const Value& list) {
  std::vector<std::string> names;
  for (const Reader& name : Reader(list, "a list of systems").items()) {
    names.push_back(name.string());
  }
  return names;
}

class Replay {
 public:
  // With no tick to stop at, it runs the whole log.
  Replay(const World& present, std::size_t snapshot, std::optional<std::uint64_t> stop)
      : present_(&present),
        history_(&state_of(present).history),
        stop_(stop),
        world_(*history_->snapshots[snapshot]),
        first_(state_of(world_).history.log.size()),
        rules_(std::exchange(state_of(world_).history.rules, current_rules)) {
    History& own = state_of(world_).history;
    own.snapshots = history_->snapshots;
    own.snapshots.resize(snapshot + 1);
    own.options = history_->options;
    own.options.check_every = 0;  // those of the log are copied
    own.options.max_log_bytes = SIZE_MAX;
    state_of(world_).own_commands = state_of(present).own_commands;
    state_of(world_).notes = state_of(present).notes;
    state_of(world_).vault = state_of(present).vault;
    state_of(world_).tracer = state_of(present).tracer;
    state_of(world_).stage_clock = {};
    store_of(world_.entities()).sealed = true;
    world_.set_threads(present.threads());
  }

  World run() && {
    require_code();
    use_systems(state_of(world_).history.systems);
    for_each_entry([&](const Log::Entry& entry) {
      run_to(entry.tick);
      redo(entry);
    });
    run_to(stop_.value_or(present_->tick()));
    if (world_.tick() == present_->tick() && (!stop_ || !cut_short_)) compare(check_of(*present_));
    state_of(world_).history.options = history_->options;
    state_of(world_).population.scheduler = state_of(*present_).population.scheduler;
    return std::move(world_);
  }

 private:
  void for_each_entry(FunctionRef<void(const Log::Entry&)> visit) {
    history_->log.for_each(first_, [&](const Log::Entry& entry) {
      require_sound(entry.tick <= present_->tick(), "an entry of the log");
      cut_short_ =
          stop_ && (entry.kind == Log::Kind::check ? entry.tick > *stop_ : entry.tick >= *stop_);
      if (!cut_short_) visit(entry);
      return !cut_short_;
    });
  }

  [[nodiscard]] const System* find_system(std::string_view name) const {
    for (const detail::Declared& known : state_of(*present_).population.scheduler.systems()) {
      if (known.system.name == name) return &known.system;
    }
    return nullptr;
  }

  void require_code() {
    std::set<std::string> lacking;
    const auto want_systems = [&](const std::vector<std::string>& names) {
      for (const std::string& name : names) {
        if (find_system(name) == nullptr) lacking.insert("the system " + quote(name));
      }
    };
    want_systems(state_of(world_).history.systems);
    for_each_entry([&](const Log::Entry& entry) {
      if (entry.kind == Log::Kind::systems) want_systems(names_in(entry.value));
      if (entry.kind != Log::Kind::command) return;
      const Reader command(entry.value, "a command of the log");
      if (command["op"].string() == "call" &&
          !state_of(world_).own_commands.contains(command["name"].string())) {
        lacking.insert("the command " + quote(command["name"].string()));
      }
    });
    if (lacking.empty()) return;
    throw Error(
        fmt::format("the log needs {}, which this program lacks; replay it in the one that "
                    "made it",
                    fmt::join(lacking, " and ")));
  }

  void use_systems(const std::vector<std::string>& names) {
    state_of(world_).population.scheduler = {};
    for (const std::string& name : names) {
      state_of(world_).population.scheduler.add(*find_system(name), world_.entities().schema());
    }
  }

  void run_to(std::uint64_t tick) {
    require_sound(tick >= world_.tick(), "the order of the log");
    failing([&] { world_.step(tick - world_.tick()); });
  }

  void redo(const Log::Entry& entry) {
    switch (entry.kind) {
      case Log::Kind::command:
        return failing([&] { world_.apply(Command::from(entry.value)); });
      case Log::Kind::systems:
        return use_systems(names_in(entry.value));
      case Log::Kind::failure:
        try {
          world_.step();
        } catch (...) {  // as it did the first time
        }
        return;
      case Log::Kind::check:
        compare(entry.value);
        return state_of(world_).history.log.add(entry);
    }
  }

  void failing(FunctionRef<void()> job) const {
    try {
      job();
    } catch (const Error& error) {
      refuse(fmt::format("the replay fails at tick {}: {}", world_.tick(), error.what()));
    }
  }

  [[noreturn]] void refuse(const std::string& symptom) const {
    if (rules_ == current_rules) throw Error(symptom);
    throw Error(
        fmt::format("{}; the log was begun under version {} of the rules, and this Corrie has "
                    "version {}, so replay it in the release that made it",
                    symptom, rules_, current_rules));
  }

  // A log from before a part existed has no hash for it.
  void compare(const Value& logged) {
    const Value found = check_of(world_);
    const auto theirs = unpack<std::uint32_t>(Reader(logged, "a check of the log"));
    const auto ours = unpack<std::uint32_t>(Reader(found, "a check"));
    Names parts;
    for (std::size_t part = 0; part < std::min(ours.size(), theirs.size()); ++part) {
      if (ours[part] != theirs[part]) parts.emplace_back(state_parts.at(part));
    }
    const std::uint64_t tick = world_.tick();
    const std::uint64_t first = std::min(std::exchange(agreed_, tick) + 1, tick);
    if (parts.empty()) return;
    if (parts.size() > 1 && ours[0] != theirs[0]) parts.erase(parts.begin());
    refuse(fmt::format("the replay first differs {}, in {}",
                       first == tick ? fmt::format("at tick {}", tick)
                                     : fmt::format("between ticks {} and {}", first, tick),
                       fmt::join(parts, " and ")));
  }

  const World* present_;
  const History* history_;
  std::optional<std::uint64_t> stop_;
  World world_;
  std::size_t first_;   // the first entry of the log that follows the snapshot
  std::int64_t rules_;  // under which that entry was written
  std::uint64_t agreed_ = world_.tick();
  bool cut_short_ = false;
};

void require_reachable(const World& world, std::uint64_t tick) {
  if (state_of(world).history.busy.set) throw Error("a command or a system cannot go back in time");
  if (tick >= world.earliest_tick() && tick <= world.tick()) return;
  throw Error(fmt::format("tick {} is outside this world's history, which runs from tick {} to {}",
                          tick, world.earliest_tick(), world.tick()));
}

// A snapshot that was made by loading may hold commands that were given after its tick had run.
bool leads_to(const World& snapshot, std::uint64_t tick) {
  if (snapshot.tick() != tick) return snapshot.tick() < tick;
  const Log& log = state_of(snapshot).history.log;
  bool fresh = true;
  log.for_each(std::max<std::size_t>(log.size(), 1) - 1, [&](const Log::Entry& last) {
    return fresh = last.tick < tick || last.kind == Log::Kind::check;
  });
  return fresh;
}

}  // namespace

void World::rewind(std::uint64_t to) {
  require_reachable(*this, to);
  if (!has_history(*this)) return;
  if (store_of(entities()).walks != 0) throw Error("a world cannot be rewound during a query");
  std::size_t snapshot = state_->history.snapshots.size() - 1;
  while (snapshot > 0 && !leads_to(*state_->history.snapshots[snapshot], to)) --snapshot;
  World past = Replay(*this, snapshot, to).run();
  past.state_->stage_clock = state_->stage_clock;
  *this = std::move(past);
}

World World::replay(std::optional<std::uint64_t> to) const {
  require_reachable(*this, to.value_or(tick()));
  return has_history(*this) ? Replay(*this, 0, to).run() : *this;
}

}  // namespace corrie
