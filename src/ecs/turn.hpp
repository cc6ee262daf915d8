// One run of one system in one realm: what lies behind a Tick.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "corrie/system.hpp"
#include "ecs/store.hpp"

namespace corrie::detail {

enum class Access : std::uint8_t { none, read, write };

// A system, with its names resolved.
struct Declared {
  System system;
  std::vector<Access> access;  // by id in the schema
  std::uint64_t key = 0;       // made from its name

  [[nodiscard]] Access access_to(std::size_t id) const {
    return id < access.size() ? access[id] : Access::none;
  }
};

// One realm's share of a tick.
struct Visit {
  RealmIndex realm = 0;
  double seconds = 0;
  std::uint64_t ticks = 1;  // since the realm's last visit
  const Flavours* flavours = nullptr;
  const World* world = nullptr;
};

struct Turn {
  // Events wait here until the system ends, so that it can send those that it is reading.
  struct Outbox {
    const Definition* kind;
    AnyVector events;
  };

  Entities* entities;
  const Declared* declared;
  const Visit* visit;
  Stamp since, now;
  Dice dice;
  Deferred later;
  std::vector<Outbox> outboxes;

  void require(const Definition& used, Access access) const {
    if (declared->system.guarded && declared->access_to(used.id) < access) refuse(used, access);
  }
  [[noreturn]] void refuse(const Definition& used, Access access) const;
};

}  // namespace corrie::detail
