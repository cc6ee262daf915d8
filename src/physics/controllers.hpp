// Each runs before a step, and decides what its body will do in it.
#pragma once

#include "physics/physics.hpp"

namespace corrie {

// The body is kinematic, and is given the velocity that takes it where the character can go.
void walk(Character& character, Physics& physics, BodyId id, const Surroundings& around);

// Throws Error for one that could not be driven.
void check(const Vehicle& vehicle);

// The body is dynamic, and is given the forces of its springs and tyres.
void drive(Vehicle& vehicle, Physics& physics, BodyId id, const Surroundings& around);

// Whether that would do nothing, unless something that is awake were to come near.
bool is_idle(const Character& character, const Body& body);
bool is_parked(const Vehicle& vehicle, const Physics& physics, BodyId id, const Terrain* terrain);

}  // namespace corrie
