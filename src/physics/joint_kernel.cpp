#include "physics/joint_kernel.hpp"

#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "physics/joint_kernel.cpp"
#include <hwy/foreach_target.h>

#include "physics/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace corrie::HWY_NAMESPACE::rigid {
namespace {

struct Turn {
  Wide3 v;
  Wide w;
};

HWY_INLINE Turn operator*(const Turn& a, const Turn& b) {
  return {b.v * a.w + a.v * b.w + cross(a.v, b.v), a.w * b.w - dot(a.v, b.v)};
}
HWY_INLINE Wide3 operator*(const Turn& q, const Wide3& v) {
  const Wide3 twice = cross(q.v, v) * all(2);
  return v + twice * q.w + cross(q.v, twice);
}

// As Quaternion::turning.
HWY_INLINE Turn turn_by(const Wide3& angle) {
  const Wide a2 = dot(angle, angle) * all(0.25F);
  const Wide3 v =
      angle * (all(0.5F) + a2 * (all(1.F / 6) + a2 * (all(1.F / 15) + a2 * all(17.F / 630))));
  const Wide scale = all(1) / hn::Sqrt(dot(v, v) + all(1));
  return {v * scale, scale};
}

// atan2, within 1e-5 (Abramowitz and Stegun, 4.4.47).
HWY_INLINE Wide angle_of(Wide y, Wide x) {
  constexpr float pi = std::numbers::pi_v<float>;
  const Wide t =
      lesser(hn::Abs(x), hn::Abs(y)) / greater(greater(hn::Abs(x), hn::Abs(y)), all(1e-18F));
  Wide angle = all(0.0208351F);
  for (const float term : {-0.0851330F, 0.1801410F, -0.3302995F, 0.9998660F}) {
    angle = angle * t * t + all(term);
  }
  angle = angle * t;
  angle = hn::IfThenElse(hn::Abs(y) > hn::Abs(x), all(pi / 2) - angle, angle);
  angle = hn::IfThenElse(x < all(0), all(pi) - angle, angle);
  return hn::IfThenElse(y < all(0), all(0) - angle, angle);
}

// The rows of some joints, as their bodies now lie.
class Aim {
 public:
  enum class Duty : std::uint8_t { hold, limit, drive };

  struct Aimed {
    Row row;
    Wide error;  // or the room that a limit leaves, or the speed that a motor wants
    Wide most;   // of its impulse: zero in a lane that has no use for it
    Lanes* impulse;
    Duty duty;

    [[nodiscard]] HWY_INLINE Wide next(Wide old, Wide mass, Wide speed, Wide per_slice) const {
      if (duty == Duty::limit) return lesser(pressed(old, mass, speed, error, per_slice), most);
      return within(duty == Duty::drive
                        ? old - mass * (speed - error)
                        : old * all(1 - spring::leak) -
                              mass * (speed + error * all(spring::mend) * per_slice),
                    all(0) - most, most);
    }
  };

  HWY_INLINE Aim(const Part& part, JointBundle& bundle, const Both& moved)
      : part_(part), bundle_(bundle) {
    const Turn of_a = turn_by(moved.a.angular);
    const Turn of_b = turn_by(moved.b.angular);
    arm_a = of_a * part(bundle.on_a.arm);
    arm_b = of_b * part(bundle.on_b.arm);
    gap = part(bundle.offset) + (moved.b.linear - moved.a.linear) + arm_b - arm_a;
    if (bundle.kind == JointKind::distance) {
      aim_distance();
    } else {
      aim_frames(of_a * Turn{part(bundle.on_a.frame_xyz), part(bundle.on_a.frame_w)},
                 of_b * Turn{part(bundle.on_b.frame_xyz), part(bundle.on_b.frame_w)});
    }
  }

  [[nodiscard]] std::span<const Aimed> rows() const { return std::span(rows_).first(count_); }

  Wide3 arm_a, arm_b, gap;

 private:
  HWY_INLINE static Row turning(const Wide3& axis) { return {all3(0), axis, axis}; }
  [[nodiscard]] HWY_INLINE Row sliding(const Wide3& along) const {
    return {along, cross(arm_a + gap, along), cross(arm_b, along)};
  }

  HWY_INLINE void hold(int impulse, const Row& row, Wide error, Wide most = all(endless)) {
    rows_[count_++] = {row, error, most, &bundle_.impulses[impulse], Duty::hold};
  }
  HWY_INLINE void limit(int impulse, const Row& row, Wide room, hn::Mask<Tag> wanted) {
    rows_[count_++] = {row, room, hn::IfThenElseZero(wanted, all(endless)),
                       &bundle_.impulses[impulse], Duty::limit};
  }

  // The motor, and the nearer of the two limits, of an angle or a length.
  HWY_INLINE void leave_free(const Row& row, Wide value) {
    if (bundle_.driven) {
      rows_[count_++] = {row, part_(bundle_.motor_speed), part_(bundle_.motor_most),
                         &bundle_.impulses[motor_impulse], Duty::drive};
    }
    const Wide below = value - part_(bundle_.lower);
    const Wide above = part_(bundle_.upper) - value;
    limit(limit_impulse, row * hn::IfThenElse(below < above, all(1), all(-1)), lesser(below, above),
          part_(bundle_.lower) < part_(bundle_.upper));
  }

  HWY_INLINE void aim_distance() {
    const Wide size = length(gap);
    const Row row = sliding(gap * inverse(size));
    leave_free(row, size);
    hold(0, row, size - part_(bundle_.lower),
         hn::IfThenZeroElse(part_(bundle_.lower) < part_(bundle_.upper), all(endless)));
  }

  HWY_INLINE void aim_frames(const Turn& a, const Turn& b) {
    const Wide3 x = a * Wide3{all(1), all(0), all(0)};
    const Wide3 axis_b = b * Wide3{all(1), all(0), all(0)};
    const Turn between = Turn{a.v, all(0) - a.w} * b;
    const Wide3 error = between.v * hn::IfThenElse(between.w < all(0), all(-2), all(2));
    const Wide twist = all(2) * angle_of(error.x, all(2) * hn::Abs(between.w));
    if (bundle_.kind == JointKind::ball) {
      const Wide cosine = dot(x, axis_b);
      const Wide3 tilt = cross(axis_b, x);
      const Wide sine = length(tilt);
      leave_free(turning((x + axis_b) * (all(1) / greater(all(1) + cosine, all(0.1F)))), twist);
      limit(swing_impulse, turning(tilt * inverse(sine)),
            part_(bundle_.swing) - angle_of(sine, cosine), part_(bundle_.swing) > all(0));
      return;
    }
    const Wide3 y = a * Wide3{all(0), all(1), all(0)};
    const Wide3 z = cross(x, y);
    if (bundle_.kind == JointKind::revolute) {
      leave_free(turning(x), twist);
      hold(3, turning(cross(axis_b, y)), dot(axis_b, y));
      hold(4, turning(cross(axis_b, z)), dot(axis_b, z));
      return;
    }
    if (bundle_.kind == JointKind::prismatic) {
      leave_free(sliding(x), dot(gap, x));
      hold(0, sliding(y), dot(gap, y));
      hold(1, sliding(z), dot(gap, z));
    }
    hold(2, turning(x), error.x);
    hold(3, turning(y), error.y);
    hold(4, turning(z), error.z);
  }

  Part part_;
  JointBundle& bundle_;
  std::array<Aimed, 7> rows_;
  int count_ = 0;
};

HWY_INLINE Row pull_at(const Aim& aim, const Wide3& impulse) {
  return {impulse, cross(aim.arm_a, impulse), cross(aim.arm_b, impulse)};
}

// The impulse at the anchors that changes their speed apart by so much, by Cramer's rule.
HWY_INLINE Wide3 impulse_for(const Two& two, const Aim& aim, const Wide3& change) {
  const auto response = [&](float x, float y, float z) HWY_ATTR {
    Both both = {{all3(0), all3(0)}, {all3(0), all3(0)}};
    two.apply(pull_at(aim, {all(x), all(y), all(z)}), both);
    return both.b.at(aim.arm_b) - both.a.at(aim.arm_a);
  };
  const std::array give = {response(1, 0, 0), response(0, 1, 0), response(0, 0, 1)};
  const Wide scale = inverse(give[0].x + give[1].y + give[2].z);  // lest the determinant underflow
  const Wide3 x = give[0] * scale;
  const Wide3 y = give[1] * scale;
  const Wide3 z = give[2] * scale;
  return Wide3{dot(cross(y, z), change), dot(cross(z, x), change), dot(cross(x, y), change)} *
         (scale * inverse(dot(x, cross(y, z))));
}

HWY_INLINE void solve_part(const Two& two, JointBundle& bundle, Pass pass, Assembly& assembly) {
  const Part& part = two.part;
  const Wide per_slice = all(1 / assembly.slice);
  const Aim aim(part, bundle, two.gather(assembly.travels));
  Both both = two.gather(assembly.velocities);

  // The bodies have had the impulses along the old rows, which have turned since.
  Row given = pull_at(aim, part(bundle.pin_impulse));
  for (const Aim::Aimed& one : aim.rows()) given = given + one.row * part(*one.impulse);
  two.apply(given + Row{part(bundle.force), part(bundle.torque_a), part(bundle.torque_b)} * all(-1),
            both);

  if (pass != Pass::warm) {
    for (const Aim::Aimed& one : aim.rows()) {
      const Wide old = part(*one.impulse);
      const Wide mass = inverse(two.give(one.row, one.row));
      const Wide impulse = one.next(old, mass, both.along(one.row), per_slice);
      part.put(*one.impulse, impulse);
      two.apply(one.row, impulse - old, both);
      given = given + one.row * (impulse - old);
    }
    if (bundle.kind != JointKind::prismatic && bundle.kind != JointKind::distance) {
      const Wide3 old = part(bundle.pin_impulse);
      const Wide3 speed = both.b.at(aim.arm_b) - both.a.at(aim.arm_a);
      const Wide3 impulse =
          old * all(1 - spring::leak) -
          impulse_for(two, aim, speed + aim.gap * (all(spring::mend) * per_slice));
      part.put(bundle.pin_impulse, impulse);
      const Row more = pull_at(aim, impulse - old);
      two.apply(more, both);
      given = given + more;
    }
  }
  part.put(bundle.force, given.direction);
  part.put(bundle.torque_a, given.lever_a);
  part.put(bundle.torque_b, given.lever_b);
  two.scatter(both, assembly.velocities);
}

void solve(std::span<JointBundle> bundles, Pass pass, Assembly& assembly) {
  for (JointBundle& bundle : bundles) {
    for (int first = 0; first < bundle_width; first += lanes()) {
      solve_part({{first}, bundle.a, bundle.b}, bundle, pass, assembly);
    }
  }
}

}  // namespace
}  // namespace corrie::HWY_NAMESPACE::rigid

namespace corrie::HWY_NAMESPACE {
namespace {
using rigid::solve;
}  // namespace
}  // namespace corrie::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace corrie {

HWY_EXPORT(solve);

void solve_joints(std::span<JointBundle> bundles, Pass pass, Assembly& assembly) {
  HWY_DYNAMIC_DISPATCH(solve)(bundles, pass, assembly);
}

}  // namespace corrie
#endif
