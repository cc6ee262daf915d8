// Puts systems in order, and runs those that share no data side by side. The result is always
// that of running them one at a time in that order.
#pragma once

#include <cstddef>
#include <memory>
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

  // The names of the systems, in groups that may run at once.
  [[nodiscard]] std::vector<std::vector<std::string>> waves() const;

  // Throws if a system is to run before or after one that has not been added.
  void require_complete() const;
  // What the systems defer is added to `later`.
  void run(Entities& entities, const Visit& visit, Deferred& later) const;

 private:
  struct Plan {
    std::vector<detail::Declared> systems;  // as added
    std::vector<std::size_t> order;
    std::vector<std::vector<std::size_t>> waves;  // of places in `order`
    std::string complaint;                        // about a missing system
  };

  std::shared_ptr<const Plan> plan_ = std::make_shared<Plan>();
};

// Ends a tick: what was deferred lands, and the entities' clock moves on, even if that throws.
void fence(Entities& entities, Deferred& later);

}  // namespace corrie
