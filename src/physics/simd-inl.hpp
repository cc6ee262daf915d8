// Vectors of lanes for the kernels. Highway includes this once for each instruction set.
#if defined(CORRIE_PHYSICS_SIMD_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CORRIE_PHYSICS_SIMD_INL
#undef CORRIE_PHYSICS_SIMD_INL
#else
#define CORRIE_PHYSICS_SIMD_INL
#endif

#include <hwy/highway.h>

#include "physics/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace corrie::HWY_NAMESPACE::rigid {

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<float, bundle_width>;
using Wide = hn::Vec<Tag>;

constexpr int lanes() {
  return static_cast<int>(hn::MaxLanes(Tag()));
}
HWY_INLINE Wide all(float value) {
  return hn::Set(Tag(), value);
}
// Min and Max order the two zeros differently on Arm and on x86-64.
HWY_INLINE Wide lesser(Wide a, Wide b) {
  return hn::IfThenElse(a < b, a, b);
}
HWY_INLINE Wide greater(Wide a, Wide b) {
  return hn::IfThenElse(a > b, a, b);
}
HWY_INLINE Wide within(Wide a, Wide low, Wide high) {
  return lesser(greater(a, low), high);
}
// Zero for what is as good as zero.
HWY_INLINE Wide inverse(Wide a) {
  return hn::IfThenElseZero(a > all(1e-30F), all(1) / a);
}
// As spring::pressed.
HWY_INLINE Wide pressed(Wide impulse, Wide mass, Wide speed, Wide gap, Wide per_slice) {
  const Wide bias = hn::IfThenElse(gap > all(0), gap, gap * all(spring::mend)) * per_slice;
  const Wide sprung = impulse - lesser(impulse * all(spring::leak), mass * all(spring::top_leak)) -
                      mass * (speed + bias);
  return greater(lesser(sprung, impulse - mass * (speed - all(spring::top_push))), all(0));
}

struct Wide3 {
  Wide x, y, z;
};

HWY_INLINE Wide3 all3(float value) {
  return {all(value), all(value), all(value)};
}
HWY_INLINE Wide3 operator+(const Wide3& a, const Wide3& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
HWY_INLINE Wide3 operator-(const Wide3& a, const Wide3& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
HWY_INLINE Wide3 operator*(const Wide3& a, Wide s) {
  return {a.x * s, a.y * s, a.z * s};
}
HWY_INLINE Wide dot(const Wide3& a, const Wide3& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
HWY_INLINE Wide length(const Wide3& a) {
  return hn::Sqrt(dot(a, a));
}
HWY_INLINE Wide3 cross(const Wide3& a, const Wide3& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// As many of a bundle's lanes as fit in a vector.
struct Part {
  int first;

  HWY_INLINE Wide operator()(const Lanes& from) const { return hn::Load(Tag(), &from[first]); }
  HWY_INLINE Wide3 operator()(const Lanes3& from) const {
    return {(*this)(from.x), (*this)(from.y), (*this)(from.z)};
  }
  HWY_INLINE void put(Lanes& to, Wide value) const { hn::Store(value, Tag(), &to[first]); }
  HWY_INLINE void put(Lanes3& to, const Wide3& value) const {
    put(to.x, value.x);
    put(to.y, value.y);
    put(to.z, value.z);
  }
};

#if HWY_TARGET == HWY_SCALAR

HWY_INLINE Wide3 gather3(const float* values, const std::uint32_t* slots) {
  const float* v = values + *slots * Motions::stride;
  return {all(v[0]), all(v[1]), all(v[2])};
}
HWY_INLINE void scatter3(const Wide3& from, float* values, const std::uint32_t* slots) {
  if (*slots == 0) return;
  float* v = values + *slots * Motions::stride;
  v[0] = hn::GetLane(from.x), v[1] = hn::GetLane(from.y), v[2] = hn::GetLane(from.z);
}

#else

// Both transpose 4x4 blocks. A vector of eight is two blocks, for slots n and n + 4.
template <class D = Tag>
HWY_INLINE Wide load_blocks(const float* values, const std::uint32_t* slots) {
  if constexpr (hn::MaxLanes(D()) == 4) {
    return hn::LoadU(D(), values + slots[0] * Motions::stride);
  } else {
    return hn::Combine(D(), hn::LoadU(hn::Half<D>(), values + slots[4] * Motions::stride),
                       hn::LoadU(hn::Half<D>(), values + slots[0] * Motions::stride));
  }
}
template <class D = Tag>
HWY_INLINE void store_blocks(hn::Vec<D> blocks, float* values, const std::uint32_t* slots) {
  if constexpr (hn::MaxLanes(D()) == 4) {
    if (slots[0] != 0) hn::StoreU(blocks, D(), values + slots[0] * Motions::stride);
  } else {
    const hn::Half<D> half;
    if (slots[0] != 0)
      hn::StoreU(LowerHalf(half, blocks), half, values + slots[0] * Motions::stride);
    if (slots[4] != 0)
      hn::StoreU(UpperHalf(half, blocks), half, values + slots[4] * Motions::stride);
  }
}
HWY_INLINE Wide lower(Wide a, Wide b) {
  return hn::InterleaveLower(Tag(), a, b);
}
HWY_INLINE Wide upper(Wide a, Wide b) {
  return hn::InterleaveUpper(Tag(), a, b);
}

HWY_INLINE Wide3 gather3(const float* values, const std::uint32_t* slots) {
  const Wide a = load_blocks(values, slots);
  const Wide b = load_blocks(values, slots + 1);
  const Wide c = load_blocks(values, slots + 2);
  const Wide d = load_blocks(values, slots + 3);
  return {lower(lower(a, c), lower(b, d)), upper(lower(a, c), lower(b, d)),
          lower(upper(a, c), upper(b, d))};
}
HWY_INLINE void scatter3(const Wide3& v, float* values, const std::uint32_t* slots) {
  store_blocks(lower(lower(v.x, v.z), lower(v.y, all(0))), values, slots);
  store_blocks(upper(lower(v.x, v.z), lower(v.y, all(0))), values, slots + 1);
  store_blocks(lower(upper(v.x, v.z), upper(v.y, all(0))), values, slots + 2);
  store_blocks(upper(upper(v.x, v.z), upper(v.y, all(0))), values, slots + 3);
}

#endif

// What a unit of impulse gives b, and takes from a: a force, and its torque about each centre.
struct Row {
  Wide3 direction, lever_a, lever_b;
};

HWY_INLINE Row operator+(const Row& a, const Row& b) {
  return {a.direction + b.direction, a.lever_a + b.lever_a, a.lever_b + b.lever_b};
}
HWY_INLINE Row operator*(const Row& a, Wide s) {
  return {a.direction * s, a.lever_a * s, a.lever_b * s};
}

// A velocity, or a travel.
struct Motion {
  Wide3 linear, angular;

  [[nodiscard]] HWY_INLINE Wide3 at(const Wide3& arm) const { return linear + cross(angular, arm); }
};

struct Both {
  Motion a, b;

  [[nodiscard]] HWY_INLINE Wide along(const Row& row) const {
    return dot(b.linear - a.linear, row.direction) +
           (dot(b.angular, row.lever_b) - dot(a.angular, row.lever_a));
  }
};

// The two bodies of each lane.
struct Two {
  Part part;
  const Hefts &a, &b;

  [[nodiscard]] HWY_INLINE Both gather(const Motions& from) const {
    const float* values = from.values.data();
    const std::uint32_t* of_a = &a.slots[part.first];
    const std::uint32_t* of_b = &b.slots[part.first];
    return {{gather3(values, of_a), gather3(values + 4, of_a)},
            {gather3(values, of_b), gather3(values + 4, of_b)}};
  }
  HWY_INLINE void scatter(const Both& both, Motions& to) const {
    float* values = to.values.data();
    scatter3(both.a.linear, values, &a.slots[part.first]);
    scatter3(both.a.angular, values + 4, &a.slots[part.first]);
    scatter3(both.b.linear, values, &b.slots[part.first]);
    scatter3(both.b.angular, values + 4, &b.slots[part.first]);
  }

  [[nodiscard]] HWY_INLINE Wide3 spin(const Hefts& of, const Wide3& torque) const {
    const Wide3 d = part(of.diagonal);
    const Wide3 c = part(of.across);
    return {d.x * torque.x + c.z * torque.y + c.y * torque.z,
            c.z * torque.x + d.y * torque.y + c.x * torque.z,
            c.y * torque.x + c.x * torque.y + d.z * torque.z};
  }
  // The speed along one row that a unit of impulse along another gives.
  [[nodiscard]] HWY_INLINE Wide give(const Row& one, const Row& other) const {
    return dot(one.direction, other.direction) * (part(a.inverse_mass) + part(b.inverse_mass)) +
           dot(one.lever_a, spin(a, other.lever_a)) + dot(one.lever_b, spin(b, other.lever_b));
  }
  HWY_INLINE void apply(const Row& row, Wide impulse, Both& both) const {
    both.a.linear = both.a.linear - row.direction * (part(a.inverse_mass) * impulse);
    both.b.linear = both.b.linear + row.direction * (part(b.inverse_mass) * impulse);
    both.a.angular = both.a.angular - spin(a, row.lever_a) * impulse;
    both.b.angular = both.b.angular + spin(b, row.lever_b) * impulse;
  }
  HWY_INLINE void apply(const Row& impulses, Both& both) const { apply(impulses, all(1), both); }
};

}  // namespace corrie::HWY_NAMESPACE::rigid
HWY_AFTER_NAMESPACE();

#endif
