// A realm is one space of a world: a planet, a cellar, one run of an experiment. Each has its own
// grid, seed, clock, constants and ledgers, and perhaps voxels. An entity is in exactly one.
//
//   const auto cellar = world.open_realm({.name = "cellar", .size = {16, 8, 16},
//                                         .when_unobserved = Unobserved::sleep});
//   world.apply(cellar, Pour{{{0, 0, 0}, {4, 4, 4}}});
//   world.apply(Teleport{"hero", "cellar", Vec3{8, 1, 8}});
//
// An empty realm takes about a kilobyte, and a dormant one no time. A RealmId goes stale when its
// realm is closed, and is then refused.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "corrie/constants.hpp"
#include "corrie/geometry.hpp"
#include "corrie/heightfield.hpp"
#include "corrie/space.hpp"

namespace corrie {

// Rows are stored realm by realm. A program that names none uses realm 0.
using RealmIndex = std::uint32_t;

// Names one realm for good. Its index may be given to another, but never with its generation.
struct RealmId {
  RealmIndex index = 0;
  std::uint32_t generation = 0;

  friend constexpr bool operator==(RealmId, RealmId) = default;
};

inline constexpr RealmId main_realm;

// What a realm does while nothing pins it.
enum class Unobserved : std::uint8_t { simulate, sleep };

enum class RealmState : std::uint8_t {
  active,     // pinned, and so run at the full rate
  simulated,  // unobserved, and running
  dormant,    // asleep: its clock, its systems and its water stand still
  closing,    // it lets nothing in, and goes once it is empty
};

struct RealmCounts {
  std::size_t active = 0, simulated = 0, dormant = 0, closing = 0;

  friend bool operator==(const RealmCounts&, const RealmCounts&) = default;
};

struct RealmOptions {
  static constexpr std::uint32_t max_divisor = 1000;

  std::string name;  // without one it goes by its id, such as "#7"

  // Either it begins as a copy of another realm, entities and all, with which it shares every
  // voxel until one of them changes it...
  std::string like;
  // ...or it is made from these. What is left out is as in main, or else as said.
  // In voxels: by default what the terrain needs, else none if it has bounds, else 64x32x64.
  Int3 size;
  std::optional<double> voxel_size;  // the terrain's cell size, else 1
  std::shared_ptr<const Heightfield> terrain;
  std::optional<double> tick_rate;  // one tick of the world stands for one of the realm's
  std::optional<Edges> edges;       // closed
  std::optional<Constants> constants;
  std::optional<Climate> climate;   // none
  std::optional<Bounds> bounds;     // none; a spawn or teleport to beyond them is refused
  std::optional<SpatialGrid> grid;  // the defaults of SpatialGrid

  std::optional<std::uint64_t> seed;  // that of `like`, else that of main

  Unobserved when_unobserved = Unobserved::simulate;
  std::uint32_t divisor = 1;      // unobserved, it runs every Nth tick with N ticks of time
  std::uint32_t sleep_after = 0;  // unobserved ticks
  bool pinned = false;

  std::string parent;  // whose announcements reach it
  std::vector<std::string> tags;
};

}  // namespace corrie
