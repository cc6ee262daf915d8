// Rigid bodies, joints, robots, characters and vehicles, as invariants, components and events.
// An entity is solid if its flavour has a Collider, and moves if it also has a RigidBody.
// Units are metres, kilograms, seconds and radians.
//
// A tick costs what is awake, and a body at rest soon sleeps. The Entity in a Contact or a Hit may
// be gone by the time it is read.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "corrie/describe.hpp"
#include "corrie/schema.hpp"

namespace corrie {

enum class ShapeKind : std::uint8_t { box, sphere, capsule, hull, mesh, compound };
constexpr auto choices(ShapeKind /*tag*/) {
  return std::array{"box", "sphere", "capsule", "hull", "mesh", "compound"};
}

// The shape of a collider, or of one of its parts.
struct ColliderGeometry {
  ShapeKind shape = ShapeKind::box;
  Vec3 size = {1, 1, 1};     // of a box
  double radius = 0.5;       // of a sphere or a capsule
  double height = 2;         // of a capsule, along y, from tip to tip
  std::vector<Vec3> points;  // of a hull or a mesh
  // Of a mesh: indices of points, anticlockwise as seen from outside.
  std::vector<std::array<std::uint32_t, 3>> triangles;

 protected:
  template <class T>
  static Record<T> record(std::string_view name) {
    return Record<T>(name)
        .field("shape", &T::shape)
        .field("size", &T::size)
        .field("radius", &T::radius, {1e-3, 1e5})
        .field("height", &T::height, {2e-3, 1e5})
        .field("points", &T::points)
        .field("triangles", &T::triangles);
  }
};

// One piece of a compound.
struct ColliderPart : ColliderGeometry {
  Vec3 position;
  Rotation rotation;

  static auto describe() {
    return record<ColliderPart>("part")
        .field("position", &ColliderPart::position)
        .field("rotation", &ColliderPart::rotation);
  }
};

inline constexpr std::uint32_t all_collision_layers = 0xffff'ffff;

// An invariant. Two colliders meet if each has a layer that is in the other's mask.
struct Collider : ColliderGeometry {
  std::vector<ColliderPart> parts;  // of a compound
  double friction = 0.5;            // a contact has the geometric mean of the two
  double restitution = 0;           // a contact has the greater
  std::uint32_t layer = 1;          // the terrain's is 1
  std::uint32_t mask = all_collision_layers;
  bool sensor = false;  // reports contacts, and stops nothing

  static auto describe() {
    return record<Collider>("collider")
        .field("parts", &Collider::parts)
        .field("friction", &Collider::friction, {0, 100})
        .field("restitution", &Collider::restitution, {0, 1})
        .field("layer", &Collider::layer)
        .field("mask", &Collider::mask)
        .field("sensor", &Collider::sensor);
  }
};

struct RigidBody {
  double mass = 1;
  bool kinematic = false;                          // keeps its velocity, whatever it meets
  double linear_damping = 0, angular_damping = 0;  // a second
  double gravity_scale = 1;
  bool can_sleep = true;

  static auto describe() {
    return Record<RigidBody>("rigid_body")
        .field("mass", &RigidBody::mass, {1e-6, 1e15})
        .field("kinematic", &RigidBody::kinematic)
        .field("linear_damping", &RigidBody::linear_damping, {0, 1e6})
        .field("angular_damping", &RigidBody::angular_damping, {0, 1e6})
        .field("gravity_scale", &RigidBody::gravity_scale, {-1e3, 1e3})
        .field("can_sleep", &RigidBody::can_sleep);
  }
};

// In radians a second, about the world's axes.
struct AngularVelocity : Vec3 {
  static auto describe() { return detail::xyz<AngularVelocity>("angular_velocity", {-1e6, 1e6}); }
};

// Every solid entity has one, which the engine keeps up to date. To `set` it false wakes the body.
struct BodyState {
  bool asleep = false;

  static auto describe() { return Record<BodyState>("body").field("asleep", &BodyState::asleep); }
};

// An event: two colliders began or ceased to touch. The terrain is the null entity.
struct Contact {
  Entity a, b;
  bool began = true;
  Vec3 point, normal;  // where it began; the normal points from a to b
  double speed = 0;    // at which they met

  static auto describe() {
    return Record<Contact>("contact")
        .field("a", &Contact::a)
        .field("b", &Contact::b)
        .field("began", &Contact::began)
        .field("point", &Contact::point)
        .field("normal", &Contact::normal)
        .field("speed", &Contact::speed);
  }
};

enum class JointKind : std::uint8_t { fixed, revolute, prismatic, ball, distance };
constexpr auto choices(JointKind /*tag*/) {
  return std::array{"fixed", "revolute", "prismatic", "ball", "distance"};
}

// Drives a joint toward a speed, with no more than a force (or a torque).
struct Motor {
  double speed = 0;
  double force = 0;

  static auto describe() {
    return Record<Motor>("motor")
        .field("speed", &Motor::speed, {-1e6, 1e6})
        .field("force", &Motor::force, {0, 1e18});
  }
};

// Joins two bodies as they lie when it first takes effect.
struct Joint {
  JointKind kind = JointKind::fixed;
  Entity body;            // null for the entity that has this component
  Entity to;              // null for the world
  Vec3 anchor;            // in the frame of `body`
  Vec3 axis = {0, 0, 1};  // likewise
  Vec3 to_anchor;         // the other end of a distance joint, in the frame of `to`
  // The angle, the slide or the length; or the twist of a ball joint. None unless lower < upper.
  double lower = 0, upper = 0;
  double swing = 0;  // how far a ball joint's axis may tilt; 0 for no limit
  Motor motor;
  double break_force = 0, break_torque = 0;  // 0 for never
  bool broken = false;

  static auto describe() {
    return Record<Joint>("joint")
        .field("kind", &Joint::kind)
        .field("body", &Joint::body)
        .field("to", &Joint::to)
        .field("anchor", &Joint::anchor)
        .field("axis", &Joint::axis)
        .field("to_anchor", &Joint::to_anchor)
        .field("lower", &Joint::lower, {-1e6, 1e6})
        .field("upper", &Joint::upper, {-1e6, 1e6})
        .field("swing", &Joint::swing, {0, 3.15})
        .field("motor", &Joint::motor)
        .field("break_force", &Joint::break_force, {0, 1e18})
        .field("break_torque", &Joint::break_torque, {0, 1e18})
        .field("broken", &Joint::broken);
  }
};

// A link of a robot, and the joint that holds it to its parent.
struct RobotLink {
  std::string name, joint;
  std::int32_t parent = -1;           // an earlier link; only the first has none
  JointKind kind = JointKind::fixed;  // or revolute, or prismatic
  Vec3 position;                      // in the parent's frame, with the joint at zero
  Rotation rotation;
  Vec3 axis = {1, 0, 0};        // this and the rest are in its own frame
  double lower = 0, upper = 0;  // no limit unless lower < upper
  double damping = 0, friction = 0;
  double mass = 0;
  Vec3 centre;                      // of mass
  std::array<double, 6> inertia{};  // about that: xx, yy, zz, xy, xz, yz
  std::vector<ColliderPart> parts;

  static auto describe() {
    return Record<RobotLink>("link")
        .field("name", &RobotLink::name)
        .field("joint", &RobotLink::joint)
        .field("parent", &RobotLink::parent, {.min = -1})
        .field("kind", &RobotLink::kind)
        .field("position", &RobotLink::position)
        .field("rotation", &RobotLink::rotation)
        .field("axis", &RobotLink::axis)
        .field("lower", &RobotLink::lower)
        .field("upper", &RobotLink::upper)
        .field("damping", &RobotLink::damping, {.min = 0})
        .field("friction", &RobotLink::friction, {.min = 0})
        .field("mass", &RobotLink::mass, {0, 1e15})
        .field("centre", &RobotLink::centre)
        .field("inertia", &RobotLink::inertia)
        .field("parts", &RobotLink::parts);
  }
};

// A tree of links, simulated in the coordinates of its joints.
struct Robot {
  std::vector<RobotLink> links;
  bool fixed = false;     // whether the first link is held where it is
  double friction = 0.8;  // of its colliders

  static auto describe() {
    return Record<Robot>("robot")
        .field("links", &Robot::links)
        .field("fixed", &Robot::fixed)
        .field("friction", &Robot::friction, {0, 100});
  }
};

struct RobotJoint {
  std::string name;
  double position = 0, velocity = 0;
  double torque = 0;        // a force, if it is prismatic; lasts until it is set again
  double acceleration = 0;  // of this state, without damping, limits, motors or contacts
  Motor motor;

  static auto describe() {
    return Record<RobotJoint>("robot_joint", Form::keyed)
        .field("name", &RobotJoint::name)
        .field("position", &RobotJoint::position, {-1e9, 1e9})
        .field("velocity", &RobotJoint::velocity, {-1e6, 1e6})
        .field("torque", &RobotJoint::torque, {-1e15, 1e15})
        .field("acceleration", &RobotJoint::acceleration)
        .field("motor", &RobotJoint::motor);
  }
};

// The moving joints of a robot, in the order of its links.
struct RobotJoints {
  std::vector<RobotJoint> all;

  static auto describe() {
    return Record<RobotJoints>("joints", Form::single).field("all", &RobotJoints::all);
  }
};

// Walks its collider, usually a capsule, through the world.
struct Character {
  Vec3 walk;          // the velocity that it wants over the ground; y is ignored
  bool jump = false;  // cleared by the next tick, whether or not it could
  double jump_speed = 4;
  double max_slope = 0.8;
  double step_height = 0.4;
  double coyote_time = 0.15;  // how long after leaving the ground it can still jump
  double push_force = 200;    // with which it leans on a body that is in its way

  bool grounded = false;
  double airborne = 1e3;  // seconds since it was
  double climb = 0;       // its own upward speed

  static auto describe() {
    return Record<Character>("character")
        .field("walk", &Character::walk)
        .field("jump", &Character::jump)
        .field("jump_speed", &Character::jump_speed, {0, 1e3})
        .field("max_slope", &Character::max_slope, {0, 1.5})
        .field("step_height", &Character::step_height, {0, 1e3})
        .field("coyote_time", &Character::coyote_time, {0, 100})
        .field("push_force", &Character::push_force, {0, 1e12})
        .field("grounded", &Character::grounded)
        .field("airborne", &Character::airborne, {.min = 0})
        .field("climb", &Character::climb, {-1e3, 1e3});
  }
};

struct Wheel {
  Vec3 position;  // of the top of its suspension, in the body's frame
  bool steered = false;
  bool driven = true;
  double compression = 0;  // from 0, in the air, to 1

  static auto describe() {
    return Record<Wheel>("wheel")
        .field("position", &Wheel::position)
        .field("steered", &Wheel::steered)
        .field("driven", &Wheel::driven)
        .field("compression", &Wheel::compression, {0, 1});
  }
};

// Carries a rigid body on sprung rays. Forward is the body's +x.
struct Vehicle {
  double throttle = 0;  // below zero it reverses
  double brake = 0;
  double steer = 0;  // the angle of the steered wheels; positive is left

  std::vector<Wheel> wheels;
  double wheel_radius = 0.35;
  double travel = 0.4;     // of the suspension
  double frequency = 1.5;  // of its bounce, in hertz
  double damping = 0.5;    // as a share of critical
  double grip = 1;         // the tyres' friction
  // Revolutions a minute, rising from idle to the limit, and the torque at each.
  std::vector<std::array<double, 2>> engine = {{900, 180}, {4000, 300}, {6500, 220}};
  std::vector<double> gears = {13, 8, 5.5, 4, 3.2};  // turns of the engine for one of the wheels
  double shift_up = 5000, shift_down = 2200;

  std::uint32_t gear = 1;
  double rpm = 0;

  static auto describe() {
    return Record<Vehicle>("vehicle")
        .field("throttle", &Vehicle::throttle, {-1, 1})
        .field("brake", &Vehicle::brake, {0, 1})
        .field("steer", &Vehicle::steer, {-1.5, 1.5})
        .field("wheels", &Vehicle::wheels)
        .field("wheel_radius", &Vehicle::wheel_radius, {1e-3, 100})
        .field("travel", &Vehicle::travel, {1e-3, 100})
        .field("frequency", &Vehicle::frequency, {0.1, 5})
        .field("damping", &Vehicle::damping, {0, 1})
        .field("grip", &Vehicle::grip, {0, 100})
        .field("engine", &Vehicle::engine, {0, 1e9})
        .field("gears", &Vehicle::gears, {1e-3, 1e4})
        .field("shift_up", &Vehicle::shift_up, {.min = 0})
        .field("shift_down", &Vehicle::shift_down, {.min = 0})
        .field("gear", &Vehicle::gear, {.min = 1})
        .field("rpm", &Vehicle::rpm, {.min = 0});
  }
};

// What a ray or a sweep met first. The terrain is the null entity.
struct Hit {
  Entity entity;
  Vec3 point, normal;
  double distance = 0;
};

// What a ray, a sweep or an overlap can meet. It never meets a sensor.
struct HitFilter {
  std::uint32_t mask = all_collision_layers;
  Entity except;
};

}  // namespace corrie
