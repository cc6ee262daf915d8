#include "physics/contact_kernel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "physics/contact_kernel.cpp"
#include <hwy/foreach_target.h>

#include "physics/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace corrie::HWY_NAMESPACE::rigid {
namespace {

// Friction lets go of a share of its impulse as a spring does, but toward its recent mean and not
// toward zero. That damps it, and leaves no creep.
constexpr float grip_leak = 0.25F;
constexpr float grip_rate = 0.06F;
constexpr float blow = 0.1F;  // m/s

// A push along a direction at an arm.
HWY_INLINE Row row_at(const Part& part, const ContactBundle& bundle, const Wide3& arm,
                      const Wide3& direction) {
  return {direction, cross(arm, direction), cross(arm - part(bundle.offset), direction)};
}

// The middle of the points that are within a centimetre of the deepest.
HWY_INLINE Wide3 middle_of(const Part& part, const ContactBundle& bundle) {
  const auto points = std::span(bundle.points).first(bundle.count);
  Wide least = part(points[0].gap);
  for (const ContactBundle::Point& point : points) {
    least = hn::IfThenElse(part(point.mass) > all(0), lesser(least, part(point.gap)), least);
  }
  Wide3 sum = all3(0);
  Wide weights = all(0);
  for (const ContactBundle::Point& point : points) {
    const Wide weight =
        part(point.mass) * greater(all(1) - (part(point.gap) - least) * all(100), all(0));
    sum = sum + part(point.arm) * weight;
    weights = weights + weight;
  }
  return sum * inverse(weights);
}

void prepare(ContactBundle& bundle) {
  for (int first = 0; first < bundle_width; first += lanes()) {
    const Part part = {first};
    const Two two = {part, bundle.a, bundle.b};
    const Wide3 normal = part(bundle.normal);
    const Wide3 middle = middle_of(part, bundle);
    part.put(bundle.middle, middle);
    for (ContactBundle::Point& point : std::span(bundle.points).first(bundle.count)) {
      const Wide3 arm = part(point.arm);
      const Row row = row_at(part, bundle, arm, normal);
      part.put(point.mass, part(point.mass) * inverse(two.give(row, row)));
      part.put(point.radius, length(arm - middle));
    }

    // The basis of Duff and others, which has no branch.
    const Wide sign = hn::IfThenElse(normal.y < all(0), all(-1), all(1));
    const Wide scale = all(-1) / (sign + normal.y);
    const Wide3 tangent = {all(1) + sign * normal.x * normal.x * scale, all(0) - sign * normal.x,
                           sign * normal.x * normal.z * scale};
    const Row u = row_at(part, bundle, middle, tangent);
    const Row v = row_at(part, bundle, middle, cross(normal, tangent));
    // One mass for every direction, so that friction opposes the sliding exactly.
    part.put(bundle.slide_mass,
             part(bundle.slide_mass) *
                 inverse(greater(two.give(u, u), two.give(v, v)) + hn::Abs(two.give(u, v))));
    const Wide3 slide = part(bundle.slide_impulse);
    part.put(bundle.slide_impulse, slide - normal * dot(slide, normal));
    const Wide3 grip = part(bundle.grip);
    part.put(bundle.grip, grip - normal * dot(grip, normal));
    const Row twist = {all3(0), normal, normal};
    part.put(bundle.twist_mass, inverse(two.give(twist, twist)));
  }
}

HWY_INLINE void warm(const Two& two, Both& both, const ContactBundle& bundle) {
  const Part& part = two.part;
  const Wide3 normal = part(bundle.normal);
  Wide3 force = part(bundle.slide_impulse);
  Wide3 torque = cross(part(bundle.middle), force) + normal * part(bundle.twist_impulse);
  for (const ContactBundle::Point& point : std::span(bundle.points).first(bundle.count)) {
    const Wide3 own = normal * part(point.impulse);
    force = force + own;
    torque = torque + cross(part(point.arm), own);
  }
  two.apply({force, torque, torque - cross(part(bundle.offset), force)}, both);
}

// Coulomb's friction: no more than its share of the pressure, or for twisting, of the leverage.
HWY_INLINE void rub(const Two& two, Both& both, ContactBundle& bundle, Wide pressure,
                    Wide leverage) {
  const Part& part = two.part;
  const Wide3 normal = part(bundle.normal);
  const Wide most_twist = part(bundle.friction) * leverage;
  const Wide old_twist = part(bundle.twist_impulse);
  const Wide twist =
      within(old_twist - part(bundle.twist_mass) * dot(both.b.angular - both.a.angular, normal),
             all(0) - most_twist, most_twist);
  part.put(bundle.twist_impulse, twist);
  const Wide3 turn = normal * (twist - old_twist);
  two.apply({all3(0), turn, turn}, both);

  const Wide3 arm_a = part(bundle.middle);
  const Wide3 arm_b = arm_a - part(bundle.offset);
  const Wide3 slip = both.b.at(arm_b) - both.a.at(arm_a);
  const Wide3 old = part(bundle.slide_impulse);
  const Wide3 strain = old - part(bundle.grip);
  part.put(bundle.grip, part(bundle.grip) + strain * all(grip_rate));
  const Wide3 wanted =
      old - strain * all(grip_leak) - (slip - normal * dot(slip, normal)) * part(bundle.slide_mass);
  const Wide size = greater(length(wanted), all(1e-18F));
  const Wide3 slide = wanted * (lesser(part(bundle.friction) * pressure, size) / size);
  part.put(bundle.slide_impulse, slide);
  two.apply({slide - old, cross(arm_a, slide - old), cross(arm_b, slide - old)}, both);
}

HWY_INLINE void press(const Two& two, Both& both, ContactBundle& bundle, const Both& moved,
                      Wide per_slice) {
  const Part& part = two.part;
  const Wide3 normal = part(bundle.normal);
  Wide pressure = all(0);
  Wide leverage = all(0);
  Wide excess = all(0);
  for (ContactBundle::Point& point : std::span(bundle.points).first(bundle.count)) {
    const Row row = row_at(part, bundle, part(point.arm), normal);
    const Wide old = part(point.impulse);
    const Wide impulse = pressed(old, part(point.mass), both.along(row),
                                 part(point.gap) + moved.along(row), per_slice);
    part.put(point.impulse, impulse);
    two.apply(row, impulse - old, both);
    excess = greater(excess, hn::Abs(impulse - old) - part(point.mass) * all(blow));
    pressure = pressure + impulse;
    leverage = leverage + impulse * part(point.radius);
  }
  part.put(bundle.pushed, greater(part(bundle.pushed), pressure));
  bundle.struck = (part.first > 0 && bundle.struck) || !hn::AllFalse(Tag(), excess > all(0));
  rub(two, both, bundle, pressure, leverage);
}

// Several turns, so that a box that lands flat leaves flat.
HWY_INLINE void bounce(const Two& two, Both& both, const ContactBundle& bundle, const Both& moved) {
  const Part& part = two.part;
  std::array<Lanes, 4> given{};
  for (int turn = 0; turn < (bundle.count > 1 ? 8 : 1); ++turn) {
    for (int n = 0; n < bundle.count; ++n) {
      const ContactBundle::Point& point = bundle.points[n];
      const Row row = row_at(part, bundle, part(point.arm), part(bundle.normal));
      const Wide rebound = part(bundle.rebounds[n]);
      // One that the others lifted clear, or that never arrived, takes no part.
      const auto struck = hn::And(hn::And(rebound > all(0), part(bundle.pushed) > all(0)),
                                  part(point.gap) + moved.along(row) < all(0.02F));
      const Wide old = part(given[n]);
      const Wide impulse = hn::IfThenElseZero(
          struck, greater(old + part(point.mass) * (rebound - both.along(row)), all(0)));
      part.put(given[n], impulse);
      two.apply(row, impulse - old, both);
    }
  }
}

// Moves the bodies themselves, by a share of whatever overlap is too deep for the springs.
HWY_INLINE void move_apart(const Two& two, Both& moved, const ContactBundle& bundle) {
  constexpr float most = 0.05F;
  const Part& part = two.part;
  const auto points = std::span(bundle.points).first(bundle.count);
  // All at once, and at their middle, since one by one they would turn a box that lies flat.
  Wide3 sum = all3(0);
  Wide depths = all(0);
  Wide squares = all(0);
  for (const ContactBundle::Point& point : points) {
    // Only what was deep as the step began, so that no lane depends on what shares its bundle.
    const Wide gap =
        part(point.gap) + moved.along(row_at(part, bundle, part(point.arm), part(bundle.normal)));
    const Wide depth =
        hn::IfThenElseZero(part(point.gap) < all(-ContactBundle::allowed_depth),
                           greater(all(-ContactBundle::allowed_depth) - gap, all(0)));
    sum = sum + part(point.arm) * depth;
    depths = depths + depth;
    squares = squares + depth * depth;
  }
  const Row row = row_at(part, bundle, sum * inverse(depths), part(bundle.normal));
  const Wide distance = lesser(squares * inverse(depths) * all(0.25F), all(most));
  two.apply(row, distance * inverse(two.give(row, row)), moved);
}

void solve(std::span<ContactBundle> bundles, Pass pass, Assembly& assembly) {
  const Wide per_slice = all(1 / assembly.slice);
  for (ContactBundle& bundle : bundles) {
    if (pass == Pass::part && !bundle.deep) continue;
    for (int first = 0; first < bundle_width; first += lanes()) {
      const Two two = {{first}, bundle.a, bundle.b};
      Both moved = two.gather(assembly.travels);
      if (pass == Pass::part) {
        move_apart(two, moved, bundle);
        two.scatter(moved, assembly.travels);
        continue;
      }
      Both both = two.gather(assembly.velocities);
      if (pass == Pass::warm) {
        warm(two, both, bundle);
      } else if (pass == Pass::bounce) {
        bounce(two, both, bundle, moved);
      } else {
        press(two, both, bundle, moved, per_slice);
      }
      two.scatter(both, assembly.velocities);
    }
  }
}

}  // namespace
}  // namespace corrie::HWY_NAMESPACE::rigid

namespace corrie::HWY_NAMESPACE {
namespace {
using rigid::prepare;
using rigid::solve;
}  // namespace
}  // namespace corrie::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace corrie {

HWY_EXPORT(prepare);
HWY_EXPORT(solve);

void prepare_contacts(ContactBundle& bundle) {
  HWY_DYNAMIC_DISPATCH(prepare)(bundle);
}

void solve_contacts(std::span<ContactBundle> bundles, Pass pass, Assembly& assembly) {
  HWY_DYNAMIC_DISPATCH(solve)(bundles, pass, assembly);
}

}  // namespace corrie
#endif
