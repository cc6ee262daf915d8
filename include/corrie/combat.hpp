// Weapons, armour, and the effects that lie on an entity or on a voxel.
//
// These are plain data, which life's stage of the tick acts on. It costs a visit to each entity
// that has a status, and to each tile effect.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "corrie/describe.hpp"

namespace corrie {

enum class Harm : std::uint8_t { blunt, cut, pierce, fire, poison };
constexpr auto choices(Harm /*tag*/) {
  return std::array{"blunt", "cut", "pierce", "fire", "poison"};
}

// Effects add up, and each runs out by itself.
struct Status {
  std::string name;
  double seconds = 0;  // that are left
  double damage = 0;   // a second
  Harm harm = Harm::poison;
  double healing = 0;        // a second
  double speed = 1;          // a factor
  std::int32_t stacks = 16;  // of this name, at most; another replaces the one nearest its end

  static auto describe() {
    return Record<Status>("status")
        .field("name", &Status::name)
        .field("seconds", &Status::seconds, {.min = 0})
        .field("damage", &Status::damage, {0, 1e30})
        .field("harm", &Status::harm)
        .field("healing", &Status::healing, {0, 1e30})
        .field("speed", &Status::speed, {0, 100})
        .field("stacks", &Status::stacks, {1, 1000});
  }
};

struct Statuses {
  std::vector<Status> all;

  static auto describe() {
    return Record<Statuses>("statuses", Form::single).field("all", &Statuses::all);
  }
};

// An entity of the event layer. It acts on the movers in its voxel while they are there.
struct TileEffect {
  Status status;
  bool burns = false;  // it is a fire, which lives on fuel and spreads

  static auto describe() {
    return Record<TileEffect>("tile_effect")
        .field("status", &TileEffect::status)
        .field("burns", &TileEffect::burns);
  }
};

// An invariant. A projectile that has one strikes the first solid mover that it meets.
struct Weapon {
  double damage = 10;
  Harm harm = Harm::blunt;
  double range = 1.8;   // voxels
  double cooldown = 1;  // seconds
  Status status;        // laid on the victim, if it has any seconds

  static auto describe() {
    return Record<Weapon>("weapon")
        .field("damage", &Weapon::damage, {0, 1e30})
        .field("harm", &Weapon::harm)
        .field("range", &Weapon::range, {0, 256})
        .field("cooldown", &Weapon::cooldown, {.min = 0})
        .field("status", &Weapon::status);
  }
};

// An invariant: the share of each kind of harm that is stopped.
struct Armour {
  double blunt = 0, cut = 0, pierce = 0, fire = 0, poison = 0;

  static auto describe() {
    return Record<Armour>("armour")
        .field("blunt", &Armour::blunt, {0, 1})
        .field("cut", &Armour::cut, {0, 1})
        .field("pierce", &Armour::pierce, {0, 1})
        .field("fire", &Armour::fire, {0, 1})
        .field("poison", &Armour::poison, {0, 1});
  }
};

}  // namespace corrie
