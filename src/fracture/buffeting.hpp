// What befalls pieces while bodies move: water bears them up and carries them along, and blows
// break them.
#pragma once

#include <vector>

#include "physics/physics.hpp"
#include "water/current.hpp"

namespace corrie {

struct WaterForce {
  Float3 force, torque;
};

// Archimedes' lift, and a drag toward the speed of the current. The body is a piece.
WaterForce water_force(const Physics& physics, BodyId id, const Cycle& water,
                       const Setting& setting);

struct Blow {
  Entity piece;
  float severity = 0;  // as a multiple of what it can bear
};

// Serves the steps of one realm's turn.
class Buffeting {
 public:
  Buffeting(const Cycle& water, const Setting& setting) : water_(water), setting_(setting) {}

  // In place of Physics::step.
  void step(Physics& physics, const Surroundings& around);

  // The worst for each piece that has had more than it can bear, in the order of their bodies.
  [[nodiscard]] std::vector<Blow> blows() const;

 private:
  struct Course {
    BodyId id = 0;
    Float3 velocity, spin;
  };

  void note(const Physics& physics, BodyId id, float speed_squared);
  void note_new_contacts(const Physics& physics, std::span<const Contact> contacts);

  const Cycle& water_;
  Setting setting_;
  std::vector<Course> courses_;  // as each would go on if it met nothing
  std::map<BodyId, Blow> blows_;
};

}  // namespace corrie
