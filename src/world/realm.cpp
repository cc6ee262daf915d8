#include "world/realm.hpp"

#include <fmt/format.h>

#include <utility>

#include "core/reader.hpp"
#include "world/checks.hpp"
#include "world/entity_commands.hpp"

namespace corrie {

struct Realm::Perform {
  Realm& realm;
  Water& water;
  Setting setting;

  void operator()(const Fill& fill) const {
    pass_on(realm.terrain_.fill(fill.region, realm.terrain_.materials().id(fill.material)));
  }
  void operator()(const SetVoxels& set) const { pass_on(realm.terrain_.set(set)); }
  void operator()(const Pour& pour) const { water.pour(setting, pour.region, pour.amount); }
  void operator()(const PourDepth& pour) const { water.pour_depth(setting, pour.depth); }
  void operator()(const Drain& drain) const { water.drain(setting, drain.region); }
  void operator()(const Rain& rain) const {
    water.rain(setting, rain.region.value_or(realm.terrain_.bounds()), rain.mm_per_hour,
               rain.duration);
  }
  void operator()(const Spring& spring) const {
    water.set_source({.name = spring.name, .to = spring.at, .rate = spring.rate});
  }
  void operator()(const Sink& sink) const {
    water.set_source({.name = sink.name, .from = sink.at, .rate = sink.rate});
  }
  void operator()(const Pump& pump) const {
    water.set_source({.name = pump.name, .from = pump.at, .to = pump.to, .rate = pump.rate});
  }
  void operator()(const Heat& heat) const {
    water.set_temperature(setting, heat.region, heat.value);
  }
  void operator()(const Tune& tune) const {
    realm.settings_ = realm.settings_.tuned(tune);
    water.retune();
  }
  void operator()(const EntityAction auto& /*command*/) const {}  // these go to carry_out()

  // Every change of solid comes through here, on its way to the systems that depend on it.
  void pass_on(const Edit& edit) const {
    if (edit.changed > 0) water.reshape(setting, edit.bounds);
  }
};

Realm::Realm(const WorldOptions& options, Terrain terrain)
    : terrain_(std::move(terrain)),
      settings_{options.constants, options.climate},
      edges_(options.edges),
      tick_rate_(options.tick_rate),
      seed_(options.seed) {
  settings_.check();
  constexpr double slowest = 1e-3;
  constexpr double fastest = 1e6;
  if (!(tick_rate_ >= slowest && tick_rate_ <= fastest)) {
    throw Error(
        fmt::format("tick_rate must be from {} to {}, not {}", slowest, fastest, tick_rate_));
  }
}

void Realm::land_commands(Population& population, const Jobs& jobs) {
  while (const auto due = schedule_.take(tick_)) perform(*due, population, jobs);
}

void Realm::step(const Jobs& jobs) {
  water_.step(setting(jobs));
  ++tick_;
}

Outcome Realm::give(const Command& command, Population& population, const Jobs& jobs) {
  check(command, terrain_, tick_);
  Schedule::Entry entry = {command.action, place_of(command)};
  if (is_about_entities(entry.action)) {
    entry.keys = keys_of(command);
    if (command.tick) rehearse(entry, *command.tick, population, schedule_);
  }
  number_source(entry.action);
  if (!command.tick) return perform(entry, population, jobs);
  schedule_.add(*command.tick, std::move(entry));
  return {};
}

Outcome Realm::perform(const Schedule::Entry& entry, Population& population, const Jobs& jobs) {
  if (is_about_entities(entry.action)) return carry_out(entry, population, schedule_);
  try {
    std::visit(Perform{*this, water_, setting(jobs)}, entry.action);
    return {};
  } catch (const Error& error) {
    fail_at(entry.place, fmt::format("in {}, {}", op_of(entry.action), error.what()));
  }
}

// Which sources share a name decides the future, but its spelling must not reach the hash.
void Realm::number_source(Action& action) {
  std::visit(
      [&](auto& source) {
        if constexpr (requires { source.rate; }) {
          if (source.name.empty()) return;
          const auto known = source_numbers_.try_emplace(source.name, source_numbers_.size()).first;
          source.name = std::to_string(known->second);
        }
      },
      action);
}

bool Realm::at_rest(const Jobs& jobs) const {
  return schedule_.empty() && water_.at_rest(setting(jobs));
}

Hash Realm::hash() const {
  Hasher hasher;
  hasher.add(terrain_.hash(), water_.hash(), schedule_.hash(), edges_, tick_rate_, seed_, tick_);
  settings_.hash_into(hasher);
  return hasher.result();
}

Setting Realm::setting(const Jobs& jobs) const {
  return {.terrain = terrain_,
          .constants = settings_.constants,
          .climate = settings_.climate,
          .jobs = jobs,
          .edges = edges_,
          .voxel_size = terrain_.voxel_size(),
          .tick_rate = tick_rate_,
          .seed = seed_,
          .tick = tick_};
}

}  // namespace corrie
