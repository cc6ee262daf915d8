// What there is to see in one realm. A Glimpse is all that one view of it holds at one moment. It
// never changes, and shares what it can with others, so a session remembers what its client has by
// keeping one. Every update is the difference between two: of the next tick, after a stall, after a
// lost connection, or from nothing.
#pragma once

#include <deque>

#include "client/planes.hpp"
#include "server/content.hpp"
#include "server/host.hpp"
#include "server/roster.hpp"
#include "world/realm.hpp"

namespace corrie::serve {

struct LandColumn {
  TerrainColumn voxels;
  wire::ByFlatPlane<std::shared_ptr<const wire::Words>> planes;  // null where one is empty
};
using LandColumnPtr = std::shared_ptr<const LandColumn>;

struct Glimpse {
  std::uint64_t serial = 0;
  std::uint64_t tick = 0, realm_tick = 0;
  bool paused = false;

  // Only a snapshot can change these three.
  net::Bytes realm, land, types;
  net::Bytes flavours, models, materials, constants;

  Area area;
  Box region;
  std::map<StackKey, LandColumnPtr> columns;  // none is blank
  RosterPtr roster;
  std::uint64_t events_end = 0;  // how many its feed had heard
};
using GlimpsePtr = std::shared_ptr<const Glimpse>;

struct HeardEvent {
  std::uint64_t tick = 0;
  std::string type, fields;
  std::vector<Entity> about;
};

struct EventLog {
  std::deque<HeardEvent> latest;
  std::uint64_t end = 0;
};

class Feed {
 public:
  Feed(RealmId realm, const Replication& replication) : realm_(realm), replication_(replication) {}

  void hear(const TickEvents& events, const World& world);
  // It is made once for each moment and area, and takes the next serial.
  GlimpsePtr glimpse(const Moment& moment, std::uint64_t revision, const Content& content,
                     const Area& area, std::uint64_t& serial);

  // Drops its glimpses, and the columns that none has needed since the last time.
  void forget();

  [[nodiscard]] const Replication& replication() const { return replication_; }
  [[nodiscard]] const EventLog& events() const { return events_; }

 private:
  struct Kept {
    LandColumnPtr column;
    Tile tile;  // that its planes were read from
  };

  void advance(const Moment& moment, const Content& content);
  const LandColumnPtr& column(const Realm& realm, StackKey key);
  void read_water(const Tile& tile, const Tile& before, LandColumn& column) const;

  RealmId realm_;
  const Replication& replication_;
  EventLog events_;
  RosterKeeper rosters_;

  std::uint64_t revision_ = 0;
  Glimpse common_;  // to every area
  std::map<Area, GlimpsePtr> glimpses_;
  std::map<StackKey, Kept> columns_, earlier_columns_;

  // What the text of `common_` was made from.
  Hash shape_ = 0;
  std::optional<Terrain> materials_;
  Page<Settings> settings_;
};

}  // namespace corrie::serve
