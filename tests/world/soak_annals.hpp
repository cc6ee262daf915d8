// What has happened in a world, read from its state tick by tick. A soak proves nothing about what
// it never reached.
#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <string_view>

#include "corrie/life.hpp"
#include "corrie/pieces.hpp"
#include "corrie/world.hpp"

namespace corrie {

class Annals {
 public:
  // Both are of one tick: the world before its commands, and after its step.
  void compare(const World& before, const World& after) {
    note_land(before, after);
    note_life(before, after);
    note_bodies(before, after);
    note_realms(before, after);
  }

  void note(std::string_view what, bool happened = true) { ticks_[what] += happened ? 1 : 0; }

  [[nodiscard]] bool is_complete() const {
    return !ticks_.empty() &&
           std::ranges::all_of(ticks_, [](const auto& kind) { return kind.second > 0; });
  }
  // For each kind of thing, how often it was seen.
  [[nodiscard]] const std::map<std::string_view, std::uint64_t>& counts() const { return ticks_; }

 private:
  // Whether the test holds of any entity that has a T in the one world, given its T in the other.
  template <class T, class Test>
  static bool any(const World& one, const World& other, const Test& test) {
    bool found = false;
    one.entities().query().each([&](Entity entity, const T& own) {
      found = found || test(entity, own, other.entities().get<T>(entity));
    });
    return found;
  }

  template <class T>
  static bool any_new(const World& one, const World& other) {
    return any<T>(one, other, [](Entity, const T&, const T* twin) { return twin == nullptr; });
  }

  template <class T>
  static bool any_moved(const World& before, const World& after) {
    return any<T>(after, before, [&](Entity entity, const T&, const T* was) {
      return was != nullptr &&
             *after.entities().get<Position>(entity) != *before.entities().get<Position>(entity);
    });
  }

  template <class Event>
  static bool any_sent(const World& world) {
    return std::ranges::any_of(world.realms(), [&](RealmId realm) {
      return !world.entities().events<Event>(realm.index).empty();
    });
  }

  void note_land(const World& before, const World& after) {
    const WaterLedger was = before.realm().water_ledger();
    const WaterLedger is = after.realm().water_ledger();
    note("water came", is.added > was.added);
    note("water left", is.removed > was.removed);
    note("water flowed", std::ranges::any_of(after.map(MapLayer::flow).values,
                                             [](float flow) { return flow > 0; }));
    note("water froze",
         std::ranges::any_of(after.map(MapLayer::ice).values, [](float ice) { return ice > 0; }));
    note("vapour formed", is.vapour > was.vapour);
    note("a column was loaded", after.realm().columns().loaded > before.realm().columns().loaded);
    note("a column was stored", after.realm().columns().stored > before.realm().columns().stored);
    note("a grain came loose", any_new<Grain>(after, before));
    note("a grain was laid down", any_new<Grain>(before, after));
  }

  void note_life(const World& before, const World& after) {
    note("a plant grew",
         any<Growth>(after, before, [&](Entity plant, const Growth&, const Growth* was) {
           return was != nullptr && after.entities().get<Tissue>(plant)->biomass >
                                        before.entities().get<Tissue>(plant)->biomass;
         }));
    note("a creature moved", any_moved<Vitals>(before, after));
    note("something was born", any_sent<Born>(after));
    note("something died", any_sent<Died>(after));
    note("a tile effect began", any_new<TileEffect>(after, before));
  }

  void note_bodies(const World& before, const World& after) {
    note("bodies met", any_sent<Contact>(after));
    note("a joint was made", any_new<Joint>(after, before));
    note("a character moved", any_moved<Character>(before, after));
    note("a vehicle moved", any_moved<Vehicle>(before, after));
    note("a robot moved", any_moved<Robot>(before, after));
    note("a piece moved", any_moved<Piece>(before, after));
    note("a piece broke off",
         any<Piece>(after, before, [&](Entity piece, const Piece&, const Piece* was) {
           return was == nullptr && after.entities().name_of(piece).empty() &&
                  after.realm_of(piece).id() == main_realm &&
                  after.realm().summary().solid_voxels < before.realm().summary().solid_voxels;
         }));
    note("a piece settled",
         any<Piece>(before, after, [&](Entity, const Piece& was, const Piece* is) {
           return is == nullptr && was.repose == Repose::resting &&
                  after.summary().solid_voxels == before.summary().solid_voxels + was.voxels;
         }));
  }

  void note_realms(const World& before, const World& after) {
    const auto teleported = [&](Entity entity, const auto&, const auto* was) {
      return was != nullptr &&
             after.entities().realm_of(entity) != before.entities().realm_of(entity);
    };
    note("a body was teleported", any<RigidBody>(after, before, teleported));
    note("a mover was teleported", any<Mover>(after, before, teleported));
    note("a realm opened", after.realms().size() > before.realms().size());
    note("a realm closed", after.realms().size() < before.realms().size());
    note("a realm fell asleep", after.realm_counts().dormant > before.realm_counts().dormant);
    note("a realm woke", std::ranges::any_of(after.realms(), [&](RealmId id) {
           return before.has_realm(id) && before.realm(id).state() == RealmState::dormant &&
                  after.realm(id).tick() > before.realm(id).tick();
         }));
  }

  std::map<std::string_view, std::uint64_t> ticks_;
};

}  // namespace corrie
