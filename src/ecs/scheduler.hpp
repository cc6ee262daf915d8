// Puts systems in order, and runs those that share no data side by side, as it does realms. The
// result is always that of running them one at a time in that order, realm after realm.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "corrie/system.hpp"
#include "ecs/turn.hpp"

namespace corrie {

using detail::Visit;

class Scheduler {
 public:
  // A system that would close a cycle is refused, with the names round it.
  void add(System system, const Schema& schema);

  // In the order added.
  [[nodiscard]] std::span<const detail::Declared> systems() const { return plan_->systems; }
  // The names of the systems, in groups that may run at once.
  [[nodiscard]] std::vector<std::vector<std::string>> waves() const;

  // Throws if a system is to run before or after one that has not been added.
  void require_complete() const;
  [[nodiscard]] bool any_at_full_rate() const { return plan_->any_at_full_rate; }
  // What the systems defer is added to `later`. One that throws stops only its own realm, which
  // then defers nothing; the first such exception is passed on.
  void run(Entities& entities, std::span<const Visit> visits, Deferred& later);
  void run(Entities& entities, const Visit& visit, Deferred& later) {
    run(entities, {&visit, 1}, later);
  }

 private:
  struct Plan {
    std::vector<detail::Declared> systems;  // as added
    std::vector<std::size_t> order;
    std::vector<std::vector<std::size_t>> waves;  // of places in `order`
    std::string complaint;                        // about a missing system
    bool any_at_full_rate = false;
    bool any_writes_sparse = false;
  };

  // A stretch of ticks that ran in one order. A change's stamp holds its maker's step in that
  // order.
  struct Era {
    std::uint64_t first_tick;
    std::vector<std::size_t> order;
  };

  void note_era(std::uint64_t tick);
  // When the system that is now at this place in the order ran, in an earlier tick.
  [[nodiscard]] detail::Stamp stamp_in(std::uint64_t tick, std::size_t place) const;
  void run_realm(Entities& entities, const Visit& visit, Deferred& later) const;

  std::shared_ptr<const Plan> plan_ = std::make_shared<Plan>();
  std::vector<Era> eras_;
};

// Ends a tick: what was deferred lands, and the entities' clock moves on, even if that throws.
void fence(Entities& entities, Deferred& later);

}  // namespace corrie
