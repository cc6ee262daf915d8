#include "ecs/scheduler.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <exception>
#include <utility>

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
  try {
    for (const std::string& name : system.reads) access[schema[name].id] = Access::read;
    for (const std::string& name : system.writes) {
      if (schema[name].role == Role::invariant) {
        throw Error(fmt::format("{} is an invariant, which no system can write", quote(name)));
      }
      access[schema[name].id] = Access::write;
    }
  } catch (const Error& error) {
    throw Error(fmt::format("system {}: {}", quote(system.name), error.what()));
  }
  const std::uint64_t key = Hasher().add_all(system.name).result();
  return {std::move(system), std::move(access), key};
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
  if (plan.systems.size() + 1 >= detail::fence_step) throw Error("there are too many systems");
  plan.systems.push_back(declare(std::move(system), schema));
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

void Scheduler::run(Entities& entities, const Visit& visit, Deferred& later) const {
  require_complete();
  detail::Store& store = entities.store();
  if (store.walks != 0) throw Error("a tick cannot begin during a query, or during another tick");
  detail::RealmState& realm = store.realm(visit.realm);
  const std::uint64_t tick = store.tick();
  const std::uint64_t last_visit = tick - std::min(tick, visit.ticks);
  realm.events.drop_before(detail::stamp_of(last_visit));

  std::vector<Turn> turns;
  turns.reserve(plan_->order.size());
  for (const std::size_t index : plan_->order) {
    const Declared& system = plan_->systems[index];
    const std::uint64_t step = turns.size() + 1;
    turns.push_back({&entities, &system, &visit, detail::stamp_of(last_visit, step),
                     detail::stamp_of(tick, step),
                     Dice(random_bits(realm.seed, purpose("system"), tick, system.key)),
                     Deferred(visit.realm)});
  }

  const detail::Hold hold(store);
  std::vector<std::exception_ptr> failures(turns.size());
  for (const std::vector<std::size_t>& wave : plan_->waves) {
    store.jobs.for_each(wave.size(), [&](std::size_t member) {
      Turn& turn = turns[wave[member]];
      try {
        Tick view(turn);
        turn.declared->system.run(view);
      } catch (...) {
        failures[wave[member]] = std::current_exception();  // so that the first in order is thrown
      }
    });
    for (const std::size_t place : wave) {
      if (failures[place]) std::rethrow_exception(failures[place]);
    }
    for (const std::size_t place : wave) deliver_events(turns[place], realm.events);
  }
  for (Turn& turn : turns) later.append(turn.later);
}

void fence(Entities& entities, Deferred& later) {
  detail::Store& store = entities.store();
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
