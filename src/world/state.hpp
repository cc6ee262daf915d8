#pragma once

#include "core/jobs.hpp"
#include "corrie/world.hpp"
#include "world/population.hpp"
#include "world/realm.hpp"

namespace corrie {

struct World::State {
  Realm main;
  Population population;

  // These have no bearing on any result.
  Jobs jobs;
  double seconds = 0;

  [[nodiscard]] Setting setting() const { return main.setting(jobs); }
};

}  // namespace corrie
