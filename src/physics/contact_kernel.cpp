#include "physics/contact_kernel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "physics/contact_kernel.cpp"
#include <hwy/foreach_target.h>

#include "physics/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace corrie::HWY_NAMESPACE::rigid {
namespace {

struct Inertia {
  Wide3 x, y, z;
};

HWY_INLINE Wide3 times(const Inertia& m, const Wide3& v) {
  return m.x * v.x + m.y * v.y + m.z * v.z;
}

struct Pairing {
  Inertia a, b;
  Wide3 offset;
  Wide masses;
};

// Returns the inverse of the row's mass.
HWY_INLINE Wide fill_row(const Part& part, Bundle::Row& row, const Pairing& two, const Wide3& arm,
                         const Wide3& direction) {
  const Wide3 lever_a = cross(arm, direction);
  const Wide3 lever_b = cross(arm - two.offset, direction);
  const Wide3 spin_a = times(two.a, lever_a);
  const Wide3 spin_b = times(two.b, lever_b);
  part.put(row.lever_a, lever_a);
  part.put(row.lever_b, lever_b);
  part.put(row.spin_a, spin_a);
  part.put(row.spin_b, spin_b);
  return two.masses + dot(lever_a, spin_a) + dot(lever_b, spin_b);
}

HWY_INLINE void prepare_part(const Part& part, const Bundle::Sheet& sheet, Bundle& bundle) {
  const Pairing two = {
      {part(sheet.inertia_a[0]), part(sheet.inertia_a[1]), part(sheet.inertia_a[2])},
      {part(sheet.inertia_b[0]), part(sheet.inertia_b[1]), part(sheet.inertia_b[2])},
      part(sheet.offset),
      part(sheet.mass_a) + part(sheet.mass_b)};
  const Wide3 normal = part(sheet.normal);

  Wide least = part(sheet.points[0].gap);
  for (int n = 1; n < sheet.count; ++n) {
    const Bundle::Sheet::Point& point = sheet.points[n];
    least = hn::IfThenElse(part(point.used) > all(0), lesser(least, part(point.gap)), least);
  }
  Wide3 middle = {all(0), all(0), all(0)};
  Wide weights = all(0);
  for (int n = 0; n < sheet.count; ++n) {
    const Bundle::Sheet::Point& point = sheet.points[n];
    const Wide weight =
        part(point.used) * greater(all(1) - (part(point.gap) - least) * all(100), all(0));
    middle = middle + part(point.arm) * weight;
    weights = weights + weight;
  }
  middle = middle * inverse(weights);

  for (int n = 0; n < sheet.count; ++n) {
    const Bundle::Sheet::Point& from = sheet.points[n];
    Bundle::Point& point = bundle.points[n];
    const Wide3 arm = part(from.arm);
    part.put(point.row.mass,
             part(from.used) * inverse(fill_row(part, point.row, two, arm, normal)));
    part.put(point.row.impulse, part(from.impulse));
    part.put(point.start, part(from.gap));
    part.put(point.gap, part(from.gap));
    part.put(point.radius, hn::Sqrt(dot(arm - middle, arm - middle)));
    part.put(point.pushed, all(0));
    part.put(point.rebound, part(from.rebound));
  }

  // The basis of Duff and others, which has no branch.
  const Wide sign = hn::IfThenElse(normal.y < all(0), all(-1), all(1));
  const Wide scale = all(-1) / (sign + normal.y);
  const Wide3 first = {all(1) + sign * normal.x * normal.x * scale, all(0) - sign * normal.x,
                       sign * normal.x * normal.z * scale};
  const Wide3 second = cross(normal, first);
  part.put(bundle.tangents[0], first);
  part.put(bundle.tangents[1], second);
  auto& [u, v] = bundle.slides;
  const Wide along_u = fill_row(part, u, two, middle, first);
  const Wide along_v = fill_row(part, v, two, middle, second);
  const Wide across = dot(part(u.lever_a), part(v.spin_a)) + dot(part(u.lever_b), part(v.spin_b));
  // One mass for both, so that friction opposes the sliding exactly.
  part.put(u.mass, inverse(greater(along_u, along_v) + hn::Abs(across)));
  part.put(u.impulse, dot(part(sheet.friction_impulse), first));
  part.put(v.impulse, dot(part(sheet.friction_impulse), second));

  const Wide3 twist_a = times(two.a, normal);
  const Wide3 twist_b = times(two.b, normal);
  part.put(bundle.twist_a, twist_a);
  part.put(bundle.twist_b, twist_b);
  part.put(bundle.twist_mass, inverse(dot(normal, twist_a + twist_b)));
}

void prepare_bundle(const Bundle::Sheet& sheet, Bundle& bundle) {
  bundle.a = sheet.a;
  bundle.b = sheet.b;
  bundle.count = sheet.count;
  bundle.mass_a = sheet.mass_a;
  bundle.mass_b = sheet.mass_b;
  bundle.friction = sheet.friction;
  bundle.bias_rate = sheet.bias_rate;
  bundle.mass_scale = sheet.mass_scale;
  bundle.impulse_scale = sheet.impulse_scale;
  bundle.normal = sheet.normal;
  bundle.twist_impulse = sheet.twist_impulse;
  for (int first = 0; first < Bundle::width; first += lanes()) prepare_part({first}, sheet, bundle);
}

// The motions of the two bodies of each lane.
struct Both {
  Part part;
  Motion a, b;

  [[nodiscard]] HWY_INLINE Wide turning(const Bundle::Row& row) const {
    return dot(part(row.lever_b), b.angular) - dot(part(row.lever_a), a.angular);
  }
  HWY_INLINE void turn(const Bundle::Row& row, Wide impulse) {
    a.angular = a.angular - part(row.spin_a) * impulse;
    b.angular = b.angular + part(row.spin_b) * impulse;
  }
  HWY_INLINE void twist(const Bundle& bundle, Wide impulse) {
    a.angular = a.angular - part(bundle.twist_a) * impulse;
    b.angular = b.angular + part(bundle.twist_b) * impulse;
  }
  HWY_INLINE void shove(const Bundle& bundle, const Wide3& impulse) {
    a.linear = a.linear - impulse * part(bundle.mass_a);
    b.linear = b.linear + impulse * part(bundle.mass_b);
  }
};

HWY_INLINE Both both_in(const Part& part, const Bundle& bundle, const Motions& motions) {
  return {part, gather(motions.values.data(), &bundle.a[part.first]),
          gather(motions.values.data(), &bundle.b[part.first])};
}

HWY_INLINE void warm(Both& both, const Bundle& bundle) {
  const Part& part = both.part;
  Wide total = all(0);
  for (int n = 0; n < bundle.count; ++n) {
    const Bundle::Row& row = bundle.points[n].row;
    both.turn(row, part(row.impulse));
    total = total + part(row.impulse);
  }
  const auto& [u, v] = bundle.slides;
  both.turn(u, part(u.impulse));
  both.turn(v, part(v.impulse));
  both.twist(bundle, part(bundle.twist_impulse));
  both.shove(bundle, part(bundle.normal) * total + part(bundle.tangents[0]) * part(u.impulse) +
                         part(bundle.tangents[1]) * part(v.impulse));
}

HWY_INLINE void measure_gaps(const Both& moved, Bundle& bundle) {
  const Part& part = moved.part;
  const Wide apart = dot(moved.b.linear - moved.a.linear, part(bundle.normal));
  for (int n = 0; n < bundle.count; ++n) {
    Bundle::Point& point = bundle.points[n];
    part.put(point.gap, part(point.start) + apart + moved.turning(point.row));
  }
}

HWY_INLINE void rub(Both& both, Bundle& bundle, Wide pressure, Wide leverage) {
  const Part& part = both.part;
  const Wide spin = dot(both.b.angular - both.a.angular, part(bundle.normal));
  const Wide most_twist = part(bundle.friction) * leverage;
  const Wide old_twist = part(bundle.twist_impulse);
  const Wide twist =
      lesser(greater(old_twist - part(bundle.twist_mass) * spin, all(0) - most_twist), most_twist);
  part.put(bundle.twist_impulse, twist);
  both.twist(bundle, twist - old_twist);

  auto& [u, v] = bundle.slides;
  const Wide3 slip = both.b.linear - both.a.linear;
  const Wide3 first = part(bundle.tangents[0]);
  const Wide3 second = part(bundle.tangents[1]);
  Wide on_u = part(u.impulse) - part(u.mass) * (dot(slip, first) + both.turning(u));
  Wide on_v = part(v.impulse) - part(u.mass) * (dot(slip, second) + both.turning(v));
  const Wide most = part(bundle.friction) * pressure;
  const Wide size = greater(hn::Sqrt(on_u * on_u + on_v * on_v), all(1e-18F));
  const Wide share = lesser(most, size) / size;
  on_u = on_u * share;
  on_v = on_v * share;
  const Wide more_u = on_u - part(u.impulse);
  const Wide more_v = on_v - part(v.impulse);
  part.put(u.impulse, on_u);
  part.put(v.impulse, on_v);
  both.turn(u, more_u);
  both.turn(v, more_v);
  both.shove(bundle, first * more_u + second * more_v);
}

// As Softness::against_gap.
template <Pass pass>
HWY_INLINE void press(Both& both, Bundle& bundle, Wide per_slice) {
  const Part& part = both.part;
  const Wide masses = part(bundle.mass_a) + part(bundle.mass_b);
  const Wide apart = dot(both.b.linear - both.a.linear, part(bundle.normal));
  Wide added = all(0);
  Wide pressure = all(0);
  Wide leverage = all(0);
  for (int n = 0; n < bundle.count; ++n) {
    Bundle::Point& point = bundle.points[n];
    const Wide gap = part(point.gap);
    const Wide old = part(point.row.impulse);
    const auto open = gap > all(0);
    Wide bias = hn::IfThenElseZero(open, gap * per_slice);
    Wide mass = part(point.row.mass);
    Wide kept = old;
    if constexpr (pass == Pass::push) {
      bias = hn::IfThenElse(open, bias, greater(gap * part(bundle.bias_rate), all(-top_push)));
      mass = hn::IfThenElse(open, mass, mass * part(bundle.mass_scale));
      kept = hn::IfThenElse(open, old, old - old * part(bundle.impulse_scale));
    }
    const Wide speed = (apart + bias + added * masses) + both.turning(point.row);
    const Wide impulse = greater(kept - mass * speed, all(0));
    part.put(point.row.impulse, impulse);
    part.put(point.pushed, greater(part(point.pushed), impulse));
    both.turn(point.row, impulse - old);
    added = added + (impulse - old);
    pressure = pressure + impulse;
    leverage = leverage + impulse * part(point.radius);
  }
  both.shove(bundle, part(bundle.normal) * added);
  rub(both, bundle, pressure, leverage);
}

HWY_INLINE void bounce(Both& both, const Bundle& bundle) {
  const Part& part = both.part;
  const Wide3 normal = part(bundle.normal);
  std::array<Bundle::Lanes, 4> given{};
  // Several turns, so that a box that lands flat leaves flat.
  for (int turn = 0; turn < (bundle.count > 1 ? 8 : 1); ++turn) {
    for (int n = 0; n < bundle.count; ++n) {
      const Bundle::Point& point = bundle.points[n];
      const Wide speed = dot(both.b.linear - both.a.linear, normal) + both.turning(point.row);
      const Wide old = part(given[n]);
      const Wide impulse = hn::IfThenElseZero(
          hn::And(part(point.rebound) > all(0), part(point.pushed) > all(0)),
          greater(old + part(point.row.mass) * (part(point.rebound) - speed), all(0)));
      part.put(given[n], impulse);
      both.turn(point.row, impulse - old);
      both.shove(bundle, normal * (impulse - old));
    }
  }
}

template <Pass pass>
void solve_pass(std::span<Bundle> bundles, Assembly& assembly) {
  const Wide per_slice = all(1 / assembly.slice);
  float* velocities = assembly.velocities.values.data();
  for (Bundle& bundle : bundles) {
    for (int first = 0; first < Bundle::width; first += lanes()) {
      const Part part = {first};
      if constexpr (pass == Pass::relax)
        measure_gaps(both_in(part, bundle, assembly.travels), bundle);
      Both both = both_in(part, bundle, assembly.velocities);
      if constexpr (pass == Pass::warm) {
        warm(both, bundle);
      } else if constexpr (pass == Pass::bounce) {
        bounce(both, bundle);
      } else {
        press<pass>(both, bundle, per_slice);
      }
      scatter(both.a, velocities, &bundle.a[first]);
      scatter(both.b, velocities, &bundle.b[first]);
    }
  }
}

void solve_bundles(std::span<Bundle> bundles, Pass pass, Assembly& assembly) {
  switch (pass) {
    case Pass::warm:
      return solve_pass<Pass::warm>(bundles, assembly);
    case Pass::push:
      return solve_pass<Pass::push>(bundles, assembly);
    case Pass::relax:
      return solve_pass<Pass::relax>(bundles, assembly);
    case Pass::bounce:
      return solve_pass<Pass::bounce>(bundles, assembly);
  }
}

}  // namespace
}  // namespace corrie::HWY_NAMESPACE::rigid

namespace corrie::HWY_NAMESPACE {
namespace {
using rigid::prepare_bundle;
using rigid::solve_bundles;
}  // namespace
}  // namespace corrie::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace corrie {

HWY_EXPORT(prepare_bundle);
HWY_EXPORT(solve_bundles);

void prepare_bundle(const Bundle::Sheet& sheet, Bundle& bundle) {
  HWY_DYNAMIC_DISPATCH(prepare_bundle)(sheet, bundle);
}

void solve_bundles(std::span<Bundle> bundles, Pass pass, Assembly& assembly) {
  HWY_DYNAMIC_DISPATCH(solve_bundles)(bundles, pass, assembly);
}

}  // namespace corrie
#endif
