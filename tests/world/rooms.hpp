#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include "corrie/corrie.hpp"

namespace corrie {

inline Entity spawn_at(World& world, RealmId realm, Vec3 at, Value values = {}) {
  return world.apply(realm, Spawn{.position = at, .values = std::move(values)}).entities.at(0);
}

// A room whose water has just been let go, and has a spring to keep it moving.
inline RealmId open_flooding(World& world, RealmOptions options) {
  options.size = {16, 8, 4};
  const RealmId room = world.open_realm(std::move(options));
  world.apply(room, Fill{{{0, 0, 0}, {16, 1, 4}}, "rock"});
  world.apply(room, Pour{{{0, 1, 0}, {4, 6, 4}}});
  world.apply(room, Spring{{15, 6, 2}, 1000, "leak"});
  return room;
}

inline std::vector<Units> water_in(const RealmView& realm) {
  return realm.layer(Layer::water, realm.bounds()).values();
}

inline std::vector<Vec3> positions_in(const RealmView& realm) {
  std::vector<Vec3> all;
  realm.query().each([&](const Position& at) { all.push_back(at); });
  return all;
}

inline std::vector<Entity> sorted_ids(const std::vector<FoundEntity>& found) {
  std::vector<Entity> ids(found.size());
  std::ranges::transform(found, ids.begin(), &FoundEntity::entity);
  std::ranges::sort(ids);
  return ids;
}

// The message of the Error that it throws.
inline std::string refusal(const std::function<void()>& attempt) {
  try {
    attempt();
  } catch (const Error& error) {
    return error.what();
  }
  return "it was not refused";
}

// Each entity takes a step that depends on its realm's dice.
inline System wander() {
  return {.name = "wander", .writes = {"position"}, .run = [](Tick& tick) {
            tick.query().each(
                [&](Position& at) { at.x += tick.dice().between(-1, 1) * tick.seconds(); });
          }};
}

}  // namespace corrie
