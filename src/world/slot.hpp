// One entry of a world's catalogue of realms: what the realm was opened as, its land, and how it
// stands with the world's clock.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/page.hpp"
#include "corrie/realms.hpp"
#include "spatial/lattice.hpp"
#include "world/realm.hpp"

namespace corrie {

struct Charter {
  std::string name;  // never hashed
  std::optional<RealmId> parent;
  std::optional<RealmId> model;   // the realm that it was opened like, which may have gone
  std::vector<std::string> tags;  // in order, and each once

  Unobserved when_unobserved = Unobserved::simulate;
  std::uint32_t divisor = 1;
  std::uint32_t sleep_after = 0;

  std::optional<Bounds> bounds;
  SpatialGrid grid;

  [[nodiscard]] Lattice lattice() const { return {bounds, grid}; }
  void hash_into(Hasher& hasher) const;
};

// Times are those of the world's clock.
struct Pace {
  std::uint64_t resumed = 0;  // when it was opened, reset or last left off being dormant
  std::uint64_t visited = 0;  // when its systems last ran, other than those at the full rate
  std::uint64_t stepped = 0;  // up to when its land has run
  std::uint64_t watched = 0;  // when it was last unpinned or woken, from which sleep_after counts
  std::uint32_t pins = 0;
  std::uint32_t phase = 0;  // it is visited in the ticks that leave this over from its divisor
  bool dormant = false;
  bool closing = false;

  // The ticks that it has lived by then, and that its systems have yet to see.
  [[nodiscard]] std::uint64_t owed(std::uint64_t tick) const {
    return dormant ? 0 : tick - std::max(visited, resumed);
  }
};

struct RealmSlot {
  std::uint32_t generation = 0;
  Page<Charter> charter;  // both are empty while the slot is free
  Page<Realm> realm;
  Pace pace;
  Hash outlook = 0;  // a cache: see file_entities()

  [[nodiscard]] bool in_use() const { return static_cast<bool>(realm); }
  // Ticks from one visit to the next; zero if there are none.
  [[nodiscard]] std::uint32_t period() const {
    return !in_use() || pace.dormant ? 0 : pace.pins > 0 ? 1 : charter->divisor;
  }
  [[nodiscard]] RealmState state() const {
    if (pace.closing) return RealmState::closing;
    if (pace.dormant) return RealmState::dormant;
    return pace.pins > 0 ? RealmState::active : RealmState::simulated;
  }
  // Whether it is time to sleep. It does so only once it has had all the ticks that it is owed.
  [[nodiscard]] bool drowsy(std::uint64_t tick) const {
    return charter->when_unobserved == Unobserved::sleep && pace.pins == 0 &&
           tick - pace.watched >= charter->sleep_after && pace.owed(tick) == 0;
  }

  // Runs the land until it is level with the world.
  void catch_up(std::uint64_t tick, const Jobs& jobs);
  void wake(std::uint64_t tick);
  void hash_into(Hasher& hasher) const;
};

}  // namespace corrie
