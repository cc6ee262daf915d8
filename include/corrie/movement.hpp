// Things that move from voxel to voxel. A mover's `position` is the middle of the voxel that it
// holds, and changes as a move begins; its `transit` says how far along that move it is.
//
// Each mover is visited in every tick, and a route costs a search when it is first needed. An
// Entity in a field, such as a target, may be gone by the time it is read.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "corrie/describe.hpp"
#include "corrie/materials.hpp"

namespace corrie {

// A voxel, or a step between voxels, as a field.
struct Spot : Int3 {
  static auto describe() { return detail::xyz<Spot>("spot", {-(1 << 29), 1 << 29}); }
};

// A solid or a gas has its voxel to itself, but for items and projectiles.
enum class MoverKind : std::uint8_t { solid, gas, item, projectile };
constexpr auto choices(MoverKind /*tag*/) {
  return std::array{"solid", "gas", "item", "projectile"};
}

struct Mover {
  MoverKind kind = MoverKind::solid;
  double mass = 1;        // kg
  double speed = 2;       // m/s at which it walks
  double min_speed = 0;   // m/s; on the ground, it stops when it is slower
  double max_speed = 50;  // m/s
  std::int32_t jump = 1;  // voxels that it can climb in a step, without a ramp
  std::int32_t drop = 3;  // voxels that it will step down, and can fall unhurt
  double swim = 0.5;      // its share of `speed` in water; with 0 it keeps out, and sinks
  double carry = 0;       // kg

  static auto describe() {
    return Record<Mover>("mover")
        .field("kind", &Mover::kind)
        .field("mass", &Mover::mass, {1e-9, 1e30})
        .field("speed", &Mover::speed, {0, 1e9})
        .field("min_speed", &Mover::min_speed, {0, 1e30})
        .field("max_speed", &Mover::max_speed, {0, 1e30})
        .field("jump", &Mover::jump, {0, 64})
        .field("drop", &Mover::drop, {0, 2000})
        .field("swim", &Mover::swim, {0, 100})
        .field("carry", &Mover::carry, {.min = 0});
  }
};

struct Transit {
  Spot facing = {{1, 0, 0}};
  Spot step;             // the move that brought it to its voxel
  double progress = 1;   // of that move
  double rate = 0;       // of progress, a second
  bool walking = false;  // whether that move is its own, so that nothing else moves it meanwhile
  Spot then;             // the rest of a climb that takes one axis at a time
  Vec3 drift;            // voxels by which its velocity has carried it from its voxel's middle
  Vec3 force;            // newtons, until it is set again
  double pause = 0;      // seconds until it can act
  double cooldown = 0;   // seconds until it can attack
  Entity carrier;

  // Where to draw it.
  [[nodiscard]] Vec3 shown_at(Vec3 position, double voxel_size) const {
    return position - Vec3{1. * step.x, 1. * step.y, 1. * step.z} * ((1 - progress) * voxel_size);
  }

  static auto describe() {
    return Record<Transit>("transit")
        .field("facing", &Transit::facing)
        .field("step", &Transit::step)
        .field("progress", &Transit::progress, {0, 1})
        .field("rate", &Transit::rate, {.min = 0})
        .field("walking", &Transit::walking)
        .field("then", &Transit::then)
        .field("drift", &Transit::drift)
        .field("force", &Transit::force)
        .field("pause", &Transit::pause, {.min = 0})
        .field("cooldown", &Transit::cooldown, {.min = 0})
        .field("carrier", &Transit::carrier);
  }
};

enum class Deed : std::uint8_t { none, rest, step, jump, take, drop, attack, eat, drink, breed };
constexpr auto choices(Deed /*tag*/) {
  return std::array{"none", "rest",   "step", "jump",  "take",
                    "drop", "attack", "eat",  "drink", "breed"};
}

// One action. What cannot be done when its turn comes is dropped.
struct Order {
  Deed deed = Deed::none;
  Spot direction;  // of a step or a jump; only the signs of x and z count
  Entity target;   // by default, the nearest that suits the deed

  static auto describe() {
    return Record<Order>("order")
        .field("deed", &Order::deed)
        .field("direction", &Order::direction)
        .field("target", &Order::target);
  }
};

// What a mover does when it is next free: its order, else its route, else what instinct says.
struct Intent {
  Order order;
  std::vector<Spot> route;  // its goal, and then the way there, backwards
  bool driven = false;      // it has no instinct, and waits for orders

  static auto describe() {
    return Record<Intent>("intent")
        .field("order", &Intent::order)
        .field("route", &Intent::route)
        .field("driven", &Intent::driven);
  }
};

// A voxel of terrain, while it moves. Its biomass, if it has any, is in a `tissue`.
struct Grain {
  MaterialId material = material::sand;
  Units solid = full_voxel;
  std::int32_t flags = 0b101000;  // VoxelFlags::packed
  float load_capacity = 0;
  double heat = initial_temperature;  // kelvin

  static auto describe() {
    return Record<Grain>("grain")
        .field("material", &Grain::material, {1, Materials::capacity - 1})
        .field("solid", &Grain::solid, {1, full_voxel})
        .field("flags", &Grain::flags, {0, 511})
        .field("load_capacity", &Grain::load_capacity, {.min = 0})
        .field("heat", &Grain::heat, {0, 1000});
  }
};

}  // namespace corrie
