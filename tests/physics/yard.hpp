// A place to try bodies in, and the shapes that tests use.
#pragma once

#include <gtest/gtest.h>

#include <optional>

#include "core/maths.hpp"
#include "physics/physics.hpp"
#include "physics/queries.hpp"
#include "voxel/terrain.hpp"

namespace corrie {

inline constexpr double g = 9.81;
inline constexpr std::optional<RigidBody> fixed;

inline Collider box(Vec3 size = {1, 1, 1}) {
  return {{.size = size}};
}
inline Collider ball(double radius = 0.5) {
  return {{.shape = ShapeKind::sphere, .radius = radius}};
}
inline Collider capsule(double radius = 0.5, double height = 2) {
  return {{.shape = ShapeKind::capsule, .radius = radius, .height = height}};
}
// A frustum, 1 m tall.
inline Collider frustum() {
  Collider collider = {{.shape = ShapeKind::hull}};
  for (const double x : {-1, 1}) {
    for (const double z : {-1, 1}) {
      collider.points.push_back({x * 0.7, -0.5, z * 0.7});
      collider.points.push_back({x * 0.5, 0.5, z * 0.5});
    }
  }
  return collider;
}
// Two cubes side by side.
inline Collider domino() {
  return {{.shape = ShapeKind::compound}, {{{}, {-0.5, 0, 0}}, {{}, {0.5, 0, 0}}}};
}
// A level square of triangles, 1 m a side.
inline Collider sheet(std::uint32_t side, double height = 0) {
  Collider collider = {{.shape = ShapeKind::mesh}};
  for (std::uint32_t x = 0; x <= side; ++x) {
    for (std::uint32_t z = 0; z <= side; ++z) {
      collider.points.push_back({x - side / 2., height, z - side / 2.});
      const std::uint32_t n = x * (side + 1) + z;
      if (x == side || z == side) continue;
      collider.triangles.push_back({n, n + 1, n + side + 1});
      collider.triangles.push_back({n + 1, n + side + 2, n + side + 1});
    }
  }
  return collider;
}

inline Quat about(Float3 axis, double angle) {
  const Float3 v = unit(axis) * static_cast<float>(sine(angle / 2));
  return {v.x, v.y, v.z, static_cast<float>(cosine(angle / 2))};
}

inline double distance(Vec3 a, Vec3 b) {
  return length(Double3::of(a - b));
}

struct Yard {
  // Rock whose top is at y = 1.
  void lay_terrain(Int3 size = {64, 32, 64}) {
    terrain.emplace(size);
    terrain->fill(Box{{0, 0, 0}, {size.x, 1, size.z}}, material::rock);
  }
  // Its top is at y = 0.
  BodyId lay_floor() { return add(box({200, 2, 200}), {{0, -1, 0}}, fixed); }

  BodyId add(const Collider& collider, const Placement& placement,
             const std::optional<RigidBody>& rigid = RigidBody{}) {
    return physics.add({std::make_shared<const Shape>(collider, rigid.has_value()), placement,
                        rigid, Entity(physics.bodies.size())});
  }
  [[nodiscard]] Surroundings around() const {
    return {terrain ? &*terrain : nullptr, gravity, 1.F / 60, jobs};
  }
  void step(int steps = 1) {
    for (int n = 0; n < steps; ++n) physics.step(around());
  }
  [[nodiscard]] Vec3 at(BodyId id) const { return physics.placement(id).position; }
  const Body& operator[](BodyId id) const { return physics.bodies[id]; }
  [[nodiscard]] Hash hash() const {
    Hasher hasher;
    physics.hash_into(hasher);
    return hasher.result();
  }

  Physics physics;
  std::optional<Terrain> terrain;
  float gravity = g;
  Jobs jobs;
};

// A rod that hangs down from its joint.
inline RobotLink rod(int parent, Vec3 position, Vec3 axis = {0, 0, 1}) {
  return {.joint = std::to_string(parent) + std::to_string(position.x),
          .parent = parent,
          .kind = JointKind::revolute,
          .position = position,
          .axis = axis,
          .mass = 1,
          .centre = {0, -0.5, 0},
          .inertia = {1. / 12, 0.005, 1. / 12},
          .parts = {{{.shape = ShapeKind::capsule, .radius = 0.1, .height = 1}, {0, -0.5, 0}}}};
}

// A box with two legs of two rods each.
inline Articulation biped(Vec3 position) {
  const RobotLink trunk = {.mass = 5, .inertia = {1, 1, 1}, .parts = {{}}};
  Articulation robot(std::make_shared<const Mechanism>(
      Robot{{trunk, rod(0, {0.6, 0, 0}), rod(0, {-0.6, 0, 0}, {1, 0, 0}), rod(1, {0, -1, 0}),
             rod(2, {0, -1, 0})}}));
  robot.position = position;
  return robot;
}

}  // namespace corrie
