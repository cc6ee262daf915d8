#include "ecs/scheduler.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <exception>
#include <utility>

#include "core/failures.hpp"
#include "core/inside.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "corrie/error.hpp"

namespace corrie {
namespace {

using detail::Access;
using detail::Declared;
using detail::Turn;

// For each system, those that it must follow.
using Graph = std::vector<std::vector<std::size_t>>;

Declared declare(System system, const Schema& schema) {
  if (system.name.empty() || !system.run) throw Error("a system needs a `name` and a `run`");
  std::vector<Access> access(schema.definitions().size());
  std::uint32_t tier_bits = 0;
  bool writes_sparse = false;
  try {
    for (const int tier : system.tiers) {
      if (tier < 0 || tier >= SpatialGrid::max_tiers) {
        throw Error(fmt::format("tiers run from 0 to {}, so there is no tier {}",
                                SpatialGrid::max_tiers - 1, tier));
      }
      tier_bits |= 1U << tier;
    }
    if (std::ranges::count(system.realms, "") + std::ranges::count(system.tags, "") > 0) {
      throw Error("no realm has an empty name or tag");
    }
    if (system.spatial) access[schema[*type_of<Position>()].id] = Access::read;
    if (tier_bits != 0) access[schema[*type_of<GridCell>()].id] = Access::read;
    for (const std::string& name : system.reads) access[schema[name].id] = Access::read;
    for (const std::string& name : system.writes) {
      if (schema[name].role == Role::invariant) {
        throw Error(fmt::format("{} is an invariant, which no system can write", quote(name)));
      }
      access[schema[name].id] = Access::write;
      writes_sparse = writes_sparse || schema[name].role == Role::sparse;
    }
  } catch (const Error& error) {
    throw Error(fmt::format("system {}: {}", quote(system.name), error.what()));
  }
  const std::uint64_t key = Hasher().add_all(system.name).result();
  return {std::move(system), std::move(access), key, tier_bits, writes_sparse};
}

bool conflict(const Declared& a, const Declared& b) {
  for (std::size_t id = 0; id < a.access.size(); ++id) {
    const auto [lesser, greater] = std::minmax({a.access[id], b.access_to(id)});
    if (greater == Access::write && lesser != Access::none) return true;
  }
  return false;
}

Graph link(const std::vector<Declared>& systems, std::string& complaint) {
  Names names;
  for (const Declared& declared : systems) names.emplace_back(declared.system.name);
  Graph follows(systems.size());
  for (std::size_t own = 0; own < systems.size(); ++own) {
    const System& system = systems[own].system;
    const auto add = [&](const std::string& name, bool after) {
      const auto other = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
      if (other < names.size()) {
        follows[after ? own : other].push_back(after ? other : own);
        return;
      }
      complaint = fmt::format("system {} is to run {} {}, but there is no such system{}",
                              quote(system.name), after ? "after" : "before", quote(name),
                              suggestion(name, names));
    };
    for (const std::string& name : system.after) add(name, true);
    for (const std::string& name : system.before) add(name, false);
  }
  return follows;
}

// Depth first: each system comes as soon as those that it follows have.
class Sorter {
 public:
  Sorter(const std::vector<Declared>& systems, const Graph& follows)
      : systems_(&systems), follows_(&follows) {}

  std::vector<std::size_t> sorted() && {
    for (std::size_t system = 0; system < systems_->size(); ++system) place(system);
    return std::move(order_);
  }

 private:
  void place(std::size_t system) {
    if (std::ranges::count(order_, system) > 0) return;
    const bool again = std::ranges::count(path_, system) > 0;
    path_.push_back(system);
    if (again) refuse_cycle();
    for (const std::size_t earlier : (*follows_)[system]) place(earlier);
    path_.pop_back();
    order_.push_back(system);
  }

  [[noreturn]] void refuse_cycle() const {
    std::vector<std::string> names;
    for (auto at = std::ranges::find(path_, path_.back()); at != path_.end(); ++at) {
      names.push_back(quote((*systems_)[*at].system.name));
    }
    throw Error(fmt::format("systems form a cycle: {}", fmt::join(names, " after ")));
  }

  const std::vector<Declared>* systems_;
  const Graph* follows_;
  std::vector<std::size_t> order_, path_;
};

bool selects(const System& system, const Visit& visit) {
  if (system.realms.empty() && system.tags.empty()) return true;
  return std::ranges::count(system.realms, visit.name) > 0 ||
         std::ranges::find_first_of(system.tags, visit.tags) != system.tags.end();
}

void deliver_events(Turn& turn, detail::Events& events) {
  for (const Turn::Outbox& outbox : turn.outboxes) {
    for (std::size_t at = 0; at < outbox.events.size(); ++at) {
      events.send(*outbox.kind, outbox.events.at(at), turn.now);
    }
  }
}

}  // namespace

void Scheduler::add(System system, const Schema& schema) {
  Plan plan = {.systems = plan_->systems};
  for (const Declared& known : plan.systems) {
    if (known.system.name == system.name) {
      throw Error(fmt::format("there is a system named {} already", quote(system.name)));
    }
  }
  if (plan.systems.size() + 1 >= detail::life_step) throw Error("there are too many systems");
  plan.systems.push_back(declare(std::move(system), schema));
  for (const Declared& known : plan.systems) {
    plan.any_at_full_rate = plan.any_at_full_rate || known.system.full_rate;
    plan.any_writes_sparse = plan.any_writes_sparse || known.writes_sparse;
  }
  const Graph follows = link(plan.systems, plan.complaint);
  plan.order = Sorter(plan.systems, follows).sorted();

  std::vector<std::size_t> wave_of(plan.order.size());
  for (std::size_t place = 0; place < plan.order.size(); ++place) {
    const std::size_t own = plan.order[place];
    for (std::size_t earlier = 0; earlier < place; ++earlier) {
      const std::size_t other = plan.order[earlier];
      if (std::ranges::count(follows[own], other) > 0 ||
          conflict(plan.systems[own], plan.systems[other])) {
        wave_of[place] = std::max(wave_of[place], wave_of[earlier] + 1);
      }
    }
    if (wave_of[place] == plan.waves.size()) plan.waves.emplace_back();
    plan.waves[wave_of[place]].push_back(place);
  }
  plan_ = std::make_shared<Plan>(std::move(plan));
}

std::vector<std::vector<std::string>> Scheduler::waves() const {
  std::vector<std::vector<std::string>> names;
  for (const std::vector<std::size_t>& wave : plan_->waves) {
    names.emplace_back();
    for (const std::size_t place : wave) {
      names.back().push_back(plan_->systems[plan_->order[place]].system.name);
    }
  }
  return names;
}

void Scheduler::require_complete() const {
  if (!plan_->complaint.empty()) throw Error(plan_->complaint);
}

void Scheduler::run(Entities& entities, std::span<const Visit> visits, Deferred& later) {
  require_complete();
  detail::Store& store = store_of(entities);
  if (store.walks != 0) throw Error("a tick cannot begin during a query, or during another tick");
  for (const Visit& visit : visits) {
    const std::uint64_t last_visit = visit.paced.since.value_or(store.tick() - 1);
    store.realm(visit.realm.index).events.drop_before(detail::stamp_of(last_visit));
  }
  if (plan_->order.empty()) return;
  note_era(store.tick());

  const detail::Hold hold(store);
  std::vector<Deferred> deferred(visits.size());
  // A page of a sparse set spans realms, so only one of them at a time can write it.
  const std::size_t grain = plan_->any_writes_sparse ? visits.size() : 1;
  const std::exception_ptr failure =
      first_failure(store.jobs, visits.size(), grain,
                    [&](std::size_t at) { run_realm(entities, visits[at], deferred[at]); });
  for (Deferred& some : deferred) later.append(some);
  if (failure) std::rethrow_exception(failure);
}

void Scheduler::note_era(std::uint64_t tick) {
  while (!eras_.empty() && eras_.back().first_tick > tick) eras_.pop_back();  // after a rewind
  if (eras_.empty() || eras_.back().order != plan_->order) eras_.push_back({tick, plan_->order});
}

// A system that did not run then, as far as is known, is taken to have had its present place.
detail::Stamp Scheduler::stamp_in(std::uint64_t tick, std::size_t place) const {
  const auto next = std::ranges::upper_bound(eras_, tick, {}, &Era::first_tick);
  if (next != eras_.begin() && next != eras_.end()) {
    const std::vector<std::size_t>& order = (next - 1)->order;
    const auto then = std::ranges::find(order, plan_->order[place]);
    if (then != order.end()) place = static_cast<std::size_t>(then - order.begin());
  }
  return detail::stamp_of(tick, place + 1);
}

void Scheduler::run_realm(Entities& entities, const Visit& visit, Deferred& later) const {
  detail::Store& store = store_of(entities);
  detail::RealmRecord& realm = store.realms[visit.realm.index];
  const std::uint64_t tick = store.tick();
  const std::uint64_t clock = visit.clock.value_or(tick);

  std::vector<Turn> turns;
  turns.reserve(plan_->order.size());
  for (const std::size_t index : plan_->order) {
    const Declared& declared = plan_->systems[index];
    const detail::Lapse& lapse = declared.system.full_rate ? visit.full_rate : visit.paced;
    const std::uint64_t step = turns.size() + 1;
    turns.push_back({.entities = &entities,
                     .declared = &declared,
                     .visit = &visit,
                     .number = clock,
                     .ticks = selects(declared.system, visit) ? lapse.ticks : 0,
                     .since = stamp_in(lapse.since.value_or(tick - 1), turns.size()),
                     .now = detail::stamp_of(tick, step),
                     .dice = Dice(random_bits(realm.seed, purpose("system"), clock, declared.key)),
                     .later = Deferred(visit.realm.index)});
  }

  for (const std::vector<std::size_t>& wave : plan_->waves) {
    for (const std::size_t place : wave) {
      Turn& turn = turns[place];
      if (turn.ticks > 0 && turn.declared->system.spatial) {
        turn.space = visit.host->space(visit.realm.index);
      }
    }
    const std::exception_ptr failure =
        first_failure(store.jobs, wave.size(), 1, [&](std::size_t member) {
          Turn& turn = turns[wave[member]];
          auto view = detail::Inside::make<Tick>(turn);
          if (turn.ticks > 0) turn.declared->system.run(view);
        });
    if (failure) std::rethrow_exception(failure);
    for (const std::size_t place : wave) deliver_events(turns[place], realm.events);
  }
  for (Turn& turn : turns) later.append(turn.later);
}

void fence(Entities& entities, Deferred& later) {
  detail::Store& store = store_of(entities);
  const std::uint64_t tick = store.tick();
  store.now = detail::stamp_of(tick, detail::fence_step);
  std::exception_ptr failure;
  try {
    later.land(entities);
  } catch (...) {
    failure = std::current_exception();
  }
  store.now = detail::stamp_of(tick + 1);
  if (failure) std::rethrow_exception(failure);
}

}  // namespace corrie
