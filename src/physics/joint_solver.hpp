// One joint, for the length of a step. Its rows are aimed afresh in each slice.
#pragma once

#include "physics/motions.hpp"
#include "physics/physics.hpp"

namespace corrie {

class JointSolver {
 public:
  JointSolver(Physics& physics, std::uint32_t index, std::uint32_t slot_a, std::uint32_t slot_b);

  void aim(const Assembly& assembly);
  void solve(Pass pass, Assembly& assembly);
  // Marks the joint if it bore more than it can.
  void finish(float slice);

 private:
  enum class Duty : std::uint8_t { hold, limit, drive };

  struct Row {
    Float3 direction;  // zero for a row that only turns
    Float3 lever_a, lever_b, spin_a, spin_b;
    float mass = 0;
    float error = 0;  // or the gap to a limit
    Duty duty = Duty::hold;
    std::uint8_t impulse = 0;  // which of the joint's
  };

  Row& add_row(const Assembly& assembly, Duty duty, int impulse, const Row& aimed);
  void add_freedom(const Assembly& assembly, const Row& aimed);

  Coupling* joint_;
  std::uint32_t a_, b_;
  Quat rotation_a_, rotation_b_;
  Float3 offset_;

  bool pinned_ = false;  // whether the two anchors are held together
  Float3 arm_a_, arm_b_, gap_;
  Mat3 point_mass_;
  int count_ = 0;
  std::array<Row, 7> rows_;
};

}  // namespace corrie
