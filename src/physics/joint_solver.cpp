#include "physics/joint_solver.hpp"

#include <numbers>

namespace corrie {
namespace {

// Where each row keeps its impulse: two for sliding and three for turning come first.
constexpr int swing_impulse = 2;
constexpr int motor_impulse = 5;
constexpr int limit_impulse = 6;

// atan2, within 1e-5 (Abramowitz and Stegun, 4.4.47).
float angle_of(float y, float x) {
  const float big = std::max(std::abs(x), std::abs(y));
  if (big == 0) return 0;
  const float t = std::min(std::abs(x), std::abs(y)) / big;
  const float s = t * t;
  float angle =
      t * (0.9998660F + s * (-0.3302995F + s * (0.1801410F + s * (-0.0851330F + s * 0.0208351F))));
  if (std::abs(y) > std::abs(x)) angle = std::numbers::pi_v<float> / 2 - angle;
  if (x < 0) angle = std::numbers::pi_v<float> - angle;
  return y < 0 ? -angle : angle;
}

// How a point at that arm gives way to an impulse.
Mat3 give_at(const Heft& heft, Float3 r) {
  const Mat3& inverse = heft.inverse_inertia;
  const float m = heft.inverse_mass;
  return {cross(inverse.y * r.z - inverse.z * r.y, r) + Float3{m, 0, 0},
          cross(inverse.z * r.x - inverse.x * r.z, r) + Float3{0, m, 0},
          cross(inverse.x * r.y - inverse.y * r.x, r) + Float3{0, 0, m}};
}

}  // namespace

JointSolver::JointSolver(Physics& physics, std::uint32_t index, std::uint32_t slot_a,
                         std::uint32_t slot_b)
    : joint_(&physics.joints[index]),
      a_(slot_a),
      b_(slot_b),
      rotation_a_(physics.bodies[joint_->a].rotation),
      rotation_b_(physics.bodies[joint_->b].rotation),
      offset_(Float3::of(physics.bodies[joint_->b].position -
                         physics.position(joint_->a, joint_->anchor))) {}

JointSolver::Row& JointSolver::add_row(const Assembly& assembly, Duty duty, int impulse,
                                       const Row& aimed) {
  const Heft& a = assembly.hefts[a_];
  const Heft& b = assembly.hefts[b_];
  Row& row = rows_[count_++] = aimed;
  row.duty = duty;
  row.impulse = static_cast<std::uint8_t>(impulse);
  row.spin_a = a.inverse_inertia * row.lever_a;
  row.spin_b = b.inverse_inertia * row.lever_b;
  const float give = squared(row.direction) * (a.inverse_mass + b.inverse_mass) +
                     dot(row.lever_a, row.spin_a) + dot(row.lever_b, row.spin_b);
  row.mass = give > 0 ? 1 / give : 0;
  return row;
}

// The row's error is the joint's angle or length.
void JointSolver::add_freedom(const Assembly& assembly, const Row& aimed) {
  Coupling& joint = *joint_;
  if (joint.motor_force > 0) {
    add_row(assembly, Duty::drive, motor_impulse, aimed);
  } else {
    joint.impulses[motor_impulse] = 0;
  }
  if (joint.lower >= joint.upper) {
    joint.impulses[limit_impulse] = 0;
  } else if (aimed.error - joint.lower < joint.upper - aimed.error) {
    add_row(assembly, Duty::limit, limit_impulse, aimed).error = aimed.error - joint.lower;
  } else {
    add_row(assembly, Duty::limit, limit_impulse,
            {-aimed.direction, -aimed.lever_a, -aimed.lever_b})
        .error = joint.upper - aimed.error;
  }
}

void JointSolver::aim(const Assembly& assembly) {
  Coupling& joint = *joint_;
  const auto kind = static_cast<JointKind>(joint.kind);
  const Quat now_a = Quat::turning(assembly.travels.angular(a_)) * rotation_a_;
  const Quat now_b = Quat::turning(assembly.travels.angular(b_)) * rotation_b_;
  arm_a_ = now_a * joint.on_a;
  arm_b_ = now_b * joint.on_b;
  gap_ = offset_ + (assembly.travels.linear(b_) - assembly.travels.linear(a_)) + arm_b_ - arm_a_;
  pinned_ = kind != JointKind::prismatic && kind != JointKind::distance;
  if (pinned_) {
    point_mass_ =
        (give_at(assembly.hefts[a_], arm_a_) + give_at(assembly.hefts[b_], arm_b_)).inverse();
  }

  const Quat frame_a = now_a * joint.frame_a;
  const Quat frame_b = now_b * joint.frame_b;
  const Mat3 axes = frame_a.matrix();
  const Float3 axis_b = frame_b * Float3{1, 0, 0};
  Quat turn = frame_a.inverse() * frame_b;
  if (turn.w < 0) turn = {-turn.x, -turn.y, -turn.z, -turn.w};
  const auto turning = [](Float3 axis, float error) {
    return Row{.lever_a = axis, .lever_b = axis, .error = error};
  };
  const auto sliding = [&](Float3 along) {
    return Row{.direction = along,
               .lever_a = cross(arm_a_ + gap_, along),
               .lever_b = cross(arm_b_, along),
               .error = dot(gap_, along)};
  };

  count_ = 0;
  switch (kind) {
    case JointKind::prismatic:
      add_freedom(assembly, sliding(axes.x));
      add_row(assembly, Duty::hold, 0, sliding(axes.y));
      add_row(assembly, Duty::hold, 1, sliding(axes.z));
      [[fallthrough]];
    case JointKind::fixed:
      for (int n = 0; n < 3; ++n) {
        add_row(assembly, Duty::hold, 2 + n, turning(axes[n], 2 * turn.vector()[n]));
      }
      break;
    case JointKind::revolute:
      add_freedom(assembly, turning(axes.x, 2 * angle_of(turn.x, turn.w)));
      add_row(assembly, Duty::hold, 3, turning(cross(axis_b, axes.y), dot(axis_b, axes.y)));
      add_row(assembly, Duty::hold, 4, turning(cross(axis_b, axes.z), dot(axis_b, axes.z)));
      break;
    case JointKind::ball: {
      const float cosine = dot(axes.x, axis_b);
      add_freedom(assembly, turning((axes.x + axis_b) * (1 / std::max(1 + cosine, 0.1F)),
                                    2 * angle_of(turn.x, turn.w)));
      if (joint.swing > 0) {
        const Float3 tilt = cross(axis_b, axes.x);
        add_row(assembly, Duty::limit, swing_impulse,
                turning(unit(tilt), joint.swing - angle_of(length(tilt), cosine)));
      }
      break;
    }
    case JointKind::distance:
      if (joint.lower < joint.upper) {
        add_freedom(assembly, sliding(unit(gap_)));
      } else {
        add_row(assembly, Duty::hold, 0, sliding(unit(gap_))).error -= joint.lower;
      }
  }
}

void JointSolver::solve(Pass pass, Assembly& assembly) {
  Coupling& joint = *joint_;
  const Heft& a = assembly.hefts[a_];
  const Heft& b = assembly.hefts[b_];
  const Softness spring = Softness::of_joint(assembly.slice);
  const Softness soft = pass == Pass::push ? spring : Softness{};
  Float3 velocity_a = assembly.velocities.linear(a_);
  Float3 velocity_b = assembly.velocities.linear(b_);
  Float3 spin_a = assembly.velocities.angular(a_);
  Float3 spin_b = assembly.velocities.angular(b_);

  for (const Row& row : std::span(rows_).first(count_)) {
    float& total = joint.impulses[row.impulse];
    float impulse = total;
    if (pass != Pass::warm) {
      const float old = total;
      const float speed = dot(velocity_b - velocity_a, row.direction) + dot(spin_b, row.lever_b) -
                          dot(spin_a, row.lever_a);
      if (row.duty == Duty::hold) {
        total -= row.mass * soft.mass_scale * (speed + soft.bias_rate * row.error) +
                 soft.impulse_scale * old;
      } else if (row.duty == Duty::limit) {
        total = std::max(
            old + spring.against_gap(row.error, speed, row.mass, old, pass, assembly.slice), 0.F);
      } else {
        const float most = joint.motor_force * assembly.slice;
        total = std::clamp(old + row.mass * (joint.motor_speed - speed), -most, most);
      }
      impulse = total - old;
    }
    if (impulse == 0) continue;
    velocity_a -= row.direction * (impulse * a.inverse_mass);
    velocity_b += row.direction * (impulse * b.inverse_mass);
    spin_a -= row.spin_a * impulse;
    spin_b += row.spin_b * impulse;
  }

  if (pinned_) {
    Float3 impulse = joint.point_impulse;
    if (pass != Pass::warm) {
      const Float3 speed = velocity_b + cross(spin_b, arm_b_) - velocity_a - cross(spin_a, arm_a_);
      impulse = point_mass_ * (speed + gap_ * soft.bias_rate) * -soft.mass_scale -
                joint.point_impulse * soft.impulse_scale;
      joint.point_impulse += impulse;
    }
    velocity_a -= impulse * a.inverse_mass;
    velocity_b += impulse * b.inverse_mass;
    spin_a -= a.inverse_inertia * cross(arm_a_, impulse);
    spin_b += b.inverse_inertia * cross(arm_b_, impulse);
  }
  assembly.velocities.set(a_, velocity_a, spin_a);
  assembly.velocities.set(b_, velocity_b, spin_b);
}

void JointSolver::finish(float slice) {
  Coupling& joint = *joint_;
  if (joint.break_force == 0 && joint.break_torque == 0) return;
  Float3 force = joint.point_impulse;
  Float3 torque;
  for (const Row& row : std::span(rows_).first(count_)) {
    force += row.direction * joint.impulses[row.impulse];
    if (row.direction == Float3{}) torque += row.lever_b * joint.impulses[row.impulse];
  }
  const auto exceeds = [&](Float3 impulse, float most) {
    return most > 0 && length(impulse) > most * slice;
  };
  if (exceeds(force, joint.break_force) || exceeds(torque, joint.break_torque))
    joint.break_force = -1;
}

}  // namespace corrie
