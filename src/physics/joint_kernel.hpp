// Joints, eight of one kind at a time. Their rows are aimed afresh in each pass, from where the
// bodies have got to.
#pragma once

#include <span>

#include "corrie/physics.hpp"
#include "physics/lanes.hpp"

namespace corrie {

// Where each row keeps its impulse: two for sliding and three for turning come first.
inline constexpr int swing_impulse = 2;
inline constexpr int motor_impulse = 5;
inline constexpr int limit_impulse = 6;

// All zeros is an empty lane.
struct JointBundle {
  // As the step began, in the world's axes. The joint's axis is the x of the frame.
  struct End {
    Lanes3 arm;
    Lanes3 frame_xyz;
    Lanes frame_w;
  };

  Hefts a, b;
  End on_a, on_b;
  Lanes3 offset;  // from a's centre to b's
  Lanes lower, upper, swing;
  Lanes motor_speed, motor_most;  // of impulse, in a slice
  Lanes3 pin_impulse;             // which holds the two anchors together
  std::array<Lanes, 7> impulses;
  Lanes3 force, torque_a, torque_b;  // all that it gave in the last pass, as impulses
  JointKind kind;
  bool driven;  // whether any has a motor
};

void solve_joints(std::span<JointBundle> bundles, Pass pass, Assembly& assembly);

}  // namespace corrie
