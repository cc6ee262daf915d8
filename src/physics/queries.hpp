// Questions about the bodies and the terrain of one realm. They change nothing, so any number of
// threads may ask at once. The terrain may be null, and directions have length 1.
#pragma once

#include <optional>
#include <vector>

#include "physics/physics.hpp"

namespace corrie {

// Which bodies count. Sensors never do.
struct Sieve {
  std::uint32_t mask = all_collision_layers;
  std::uint32_t layer = all_collision_layers;
  BodyId except = nowhere, also_except = nowhere;
  Entity except_owner;
  bool fixed_only = false;
};

struct BodyHit {
  BodyId body = terrain_body;
  Vec3 point;
  Float3 normal;  // out of what was hit
  float distance = 0;
};

// A shape that is not a body's. The position is that of its centre of mass.
struct Probe {
  const Shape* shape = nullptr;
  Vec3 position;
  Quat rotation;
};

// It does not hit what it starts inside.
std::optional<BodyHit> cast_ray(const Physics& physics, const Terrain* terrain, Vec3 origin,
                                Float3 direction, float most, const Sieve& sieve = {});

// It stops `gap` short, and ignores what it already touches but is not moving into.
std::optional<BodyHit> sweep(const Physics& physics, const Terrain* terrain, const Probe& probe,
                             Float3 direction, float most, float gap = 0, const Sieve& sieve = {});

// The deepest point of each body that it overlaps, in the order of their ids. Distances are
// negative.
std::vector<BodyHit> overlaps(const Physics& physics, const Terrain* terrain, const Probe& probe,
                              const Sieve& sieve = {});

}  // namespace corrie
