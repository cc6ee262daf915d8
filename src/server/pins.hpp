// The pins by which sessions make their realms observed. They are commands like any other, and so
// replay. The world's notes list them, so that after a kill the next server can take them away.
#pragma once

#include "corrie/world.hpp"

namespace corrie::serve {

class Pins {
 public:
  explicit Pins(const World& world);

  // Pins those realms, which are in order of number, and unpins the rest. Returns whether that
  // changed the world.
  bool keep(const std::vector<RealmId>& wanted, World& world);

 private:
  std::vector<RealmId> held_;
};

}  // namespace corrie::serve
