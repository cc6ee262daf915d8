// Copies of the world that can be changed, stepped and dropped. None is ever saved. Any thread may
// call, but only one changes them. Each call throws a Refusal if there is no such fork.
#pragma once

#include <map>
#include <mutex>

#include "server/batch.hpp"

namespace corrie::serve {

class Forks {
 public:
  explicit Forks(const ServerOptions& options) : options_(options) {}

  std::string open(const World& world);
  void drop(const std::string& id);

  [[nodiscard]] WorldPtr world(const std::string& id) const;
  [[nodiscard]] std::vector<std::pair<std::string, WorldPtr>> all() const;

  Receipt apply(const std::string& id, Batch batch);
  // Runs as many of the ticks as fit in a moment, and counts them off.
  WorldPtr step_a_while(const std::string& id, std::uint64_t& ticks);

 private:
  WorldPtr replace(const std::string& id, World world);

  const ServerOptions& options_;
  mutable std::mutex mutex_;
  std::map<std::string, WorldPtr> worlds_;
};

}  // namespace corrie::serve
