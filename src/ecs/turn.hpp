// One run of one system in one realm: what lies behind a Tick.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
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
  std::uint32_t tier_bits = 0;
  bool writes_sparse = false;

  [[nodiscard]] bool wants_tier(std::int32_t tier) const {
    return tier >= 0 && tier < SpatialGrid::max_tiers && (tier_bits >> tier & 1) != 0;
  }

  [[nodiscard]] Access access_to(std::size_t id) const {
    return id < access.size() ? access[id] : Access::none;
  }
};

// How long ago some of a realm's systems last ran.
struct Lapse {
  std::optional<std::uint64_t> since;  // by the world's clock; by default, the tick before this
  std::uint64_t ticks = 1;             // that the realm has lived since; with none, they do not run
};

// What the world that holds the entities does for their systems.
class Host {
 public:
  // These are called from many threads at once, each for a realm of its own.
  virtual Space space(RealmIndex realm) = 0;
  virtual void check_entry(RealmId realm, std::optional<Vec3> position) = 0;
  // These are called at the fence.
  virtual void teleport(Entity entity, RealmIndex to, std::optional<Vec3> position) = 0;
  virtual std::span<const RealmIndex> listeners(RealmIndex realm) = 0;

 protected:
  ~Host() = default;
};

// One realm's share of a tick.
struct Visit {
  RealmId realm;
  std::string_view name;
  std::span<const std::string> tags;
  std::optional<std::uint64_t> clock;  // the realm's own, after this tick; by default the world's
  double seconds = 0;                  // of one tick
  Lapse paced, full_rate;
  const Flavours* flavours = nullptr;
  const World* world = nullptr;
  Host* host = nullptr;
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
  std::uint64_t number, ticks;
  Stamp since, now;
  Dice dice;
  Deferred later;
  std::vector<Outbox> outboxes;
  std::optional<Space> space;

  void require(const Definition& used, Access access) const {
    if (declared->system.guarded && declared->access_to(used.id) < access) refuse(used, access);
  }
  [[noreturn]] void refuse(const Definition& used, Access access) const;
};

}  // namespace corrie::detail
