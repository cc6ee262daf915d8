#include "world/life_stage.hpp"

#include <exception>
#include <utility>
#include <vector>

#include "core/failures.hpp"
#include "life/life.hpp"

namespace corrie {
namespace {

struct Living {
  RealmIndex index;
  std::uint64_t lived;    // the world's tick up to which its life has run
  std::uint64_t visited;  // the tick in which that was
};

}  // namespace

void live_until(std::uint64_t tick, std::span<const RealmIndex> due, WorldState& state) {
  Entities& entities = state.population.entities;
  std::vector<Living> realms;
  for (const RealmIndex index : due) {
    const RealmSlot& slot = state.realms[index];
    if (slot.pace.owed(tick) == 0 || !needs_life(entities, index, slot.realm->life())) continue;
    realms.push_back({index, tick - slot.pace.owed(tick), slot.pace.visited});
  }
  if (realms.empty()) return;

  store_of(entities).now = detail::stamp_of(tick, detail::life_step);
  std::exception_ptr failure;
  while (!realms.empty()) {
    std::vector<RealmSlot*> slots;
    std::vector<Deferred> later;
    for (const Living& realm : realms) {
      slots.push_back(&state.realms.write(realm.index));
      later.emplace_back(realm.index);
    }
    const std::exception_ptr stepping =
        first_failure(state.jobs, realms.size(), 1, [&](std::size_t at) {
          const std::uint64_t lived = realms[at].lived++;
          RealmSlot& slot = *slots[at];
          slot.catch_up(lived, state.jobs);
          slot.realm.write().step_life(entities, state.population.flavours, state.jobs,
                                       slot.pace.stepped - lived,
                                       std::exchange(realms[at].visited, tick), later[at]);
        });
    if (!failure) failure = stepping;
    for (Deferred& changes : later) {
      try {
        changes.land(entities);
      } catch (...) {
        if (!failure) failure = std::current_exception();
      }
    }
    std::erase_if(realms, [&](const Living& realm) { return realm.lived == tick; });
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace corrie
