// Commands that land together or not at all, and what is said of them afterwards.
#pragma once

#include <functional>
#include <memory>

#include "corrie/server.hpp"
#include "server/refusal.hpp"

namespace corrie::serve {

using WorldPtr = std::shared_ptr<const World>;

struct Batch {
  std::vector<Command> commands;
  const AccessGrant* grant = nullptr;  // null for the hosting program, on which there are no limits
};

struct Receipt {
  int status = 200;
  std::string error;
  std::vector<Outcome> outcomes;
  std::uint64_t tick = 0;  // what the clock showed
  WorldPtr world;          // only after a step

  static Receipt of(const std::exception& failure) { return {status_of(failure), failure.what()}; }
  [[nodiscard]] std::string json() const;
};

// It is called once, on any thread, and must not wait.
using Done = std::function<void(const Receipt&)>;

// If it throws, the world is as it was.
std::vector<Outcome> land(Batch& batch, World& world, const ServerOptions& options);

// Does the work for one command of so many, and says in its Error which that was.
void numbering(std::size_t index, std::size_t count, const std::function<void()>& work);

// What stands for a realm after "#".
constexpr std::uint64_t number_of(RealmId id) {
  return std::uint64_t{id.generation} << 32 | id.index;
}

}  // namespace corrie::serve
