// The pins by which sessions make their realms observed. They are commands like any other, and so
// replay. The world's notes list them, so that after a kill the next server can take them away.
#pragma once

#include "corrie/world.hpp"

namespace corrie::serve {

class Pins {
 public:
  explicit Pins(const World& world);

  // Before a tick, it pins those realms, and unpins those that have not been wanted for a while.
  void keep(const std::vector<RealmId>& wanted, World& world);
  void release_all(World& world) { release(world, 0); }

 private:
  struct Held {
    RealmId realm;
    std::uint64_t wanted_at = 0;  // the tick
  };

  void release(World& world, std::uint64_t unwanted_for);
  void note(World& world) const;

  std::map<std::uint64_t, Held> held_;  // by the number of the realm
};

}  // namespace corrie::serve
