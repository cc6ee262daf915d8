// The state of the simulation, as plain records with no padding, which are hashed by their bytes.
// They are saved field by field, under the names that saving.cpp gives them.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "corrie/physics.hpp"
#include "physics/linear.hpp"

namespace corrie {

using BodyId = std::uint32_t;

inline constexpr BodyId terrain_body = 0;  // also what a joint to the world is joined to
inline constexpr std::uint32_t nowhere = 0xffff'ffff;

enum class Mobility : std::uint32_t {
  vacant,
  leaving,  // removed, but its pairs last until the next step
  fixed,
  kinematic,
  dynamic,
  link,  // of a robot
};

struct Body {
  Vec3 position;  // of its centre of mass
  Entity owner;
  Quat rotation;
  Float3 velocity, spin;
  Float3 force, torque;  // for the next step alone
  Extent room;           // holds all that it can reach in that step
  float inverse_mass = 0, gravity_scale = 1, linear_damping = 0, angular_damping = 0;
  float still = 0;  // seconds for which it has hardly moved
  Mobility mobility = Mobility::vacant;
  std::uint32_t island = nowhere;  // in which it sleeps
  std::uint32_t robot = nowhere, link = 0;
  bool awake = false, can_sleep = true;
  bool unpaired = false;  // its room has changed since its pairs were sought
  bool stale = false;     // its manifolds are to be made afresh

  [[nodiscard]] bool present() const { return mobility >= Mobility::fixed; }
  [[nodiscard]] bool obeys(const RigidBody& rigid) const {
    const auto same = [](float own, double given) { return own == static_cast<float>(given); };
    return same(inverse_mass, rigid.kinematic ? 0 : 1 / rigid.mass) &&
           same(gravity_scale, rigid.gravity_scale) && same(linear_damping, rigid.linear_damping) &&
           same(angular_damping, rigid.angular_damping) && can_sleep == rigid.can_sleep;
  }
  [[nodiscard]] bool yields() const { return mobility >= Mobility::dynamic; }
  [[nodiscard]] bool stands_still() const { return velocity == Float3{} && spin == Float3{}; }
  [[nodiscard]] Float3 velocity_at(Float3 arm) const { return velocity + cross(spin, arm); }
};

// A patch, fastened to its bodies, and the impulses that last held it.
struct Manifold {
  struct Point {
    Float3 on_b;       // in b's frame
    float height = 0;  // of a's surface, along the normal
    float impulse = 0;
  };

  Float3 normal;  // in a's frame
  std::uint32_t count = 0;
  std::array<Point, 4> points;
  Float3 friction;  // in the world's
  Float3 grip;      // its recent mean
  float twist = 0;
  Float3 ahead;  // how far b will have moved, in a's frame, when a fast pair meets
};

// Two bodies whose rooms meet; a is the lower.
struct Pair {
  BodyId a = 0, b = 0;
  Vec3 anchor;                                    // what stands for the terrain's position
  Quat turn;                                      // of b in a's frame, when the manifolds were made
  Float3 offset;                                  // likewise
  std::uint32_t shelf = 0, first = 0, count = 0;  // where those are
  bool reusable = false;                          // while the two lie as they did
  bool sensor = false;
  bool touching = false;  // as was last reported
  bool close = false;     // as is now so
  float speed = 0;        // at which they were closing, until they touched

  [[nodiscard]] std::uint64_t key() const { return std::uint64_t{a} << 32 | b; }
};

// A joint, fastened to its bodies. Its axis is the x of each frame.
struct Coupling {
  Vec3 anchor;  // what stands for the position of the world
  Entity owner;
  std::uint64_t made_from = 0;  // a hash of what would make it another joint
  BodyId a = 0, b = 0;          // b is zero in one that is not in use
  Float3 on_a, on_b;
  Quat frame_a, frame_b;
  float lower = 0, upper = 0, swing = 0;
  float motor_speed = 0, motor_force = 0;
  float break_force = 0, break_torque = 0;
  Float3 point_impulse;
  std::array<float, 7> impulses{};
  std::uint32_t kind = 0;

  // Returns whether any differed. A distance joint with no limits keeps its length.
  bool take_settings(const Joint& joint) {
    bool differed = false;
    const auto take = [&](float& own, double given) {
      differed = differed || own != static_cast<float>(given);
      own = static_cast<float>(given);
    };
    if (joint.kind != JointKind::distance || joint.lower < joint.upper) {
      take(lower, joint.lower);
      take(upper, joint.upper);
    }
    take(swing, joint.swing);
    take(motor_speed, joint.motor.speed);
    take(motor_force, joint.motor.force);
    take(break_force, joint.break_force);
    take(break_torque, joint.break_torque);
    return differed;
  }
};

// Bodies that fell asleep together, and their contacts, which wait here at no cost.
struct Island {
  std::vector<BodyId> bodies;
  std::vector<Pair> pairs;
  std::vector<Manifold> manifolds;
};

}  // namespace corrie
