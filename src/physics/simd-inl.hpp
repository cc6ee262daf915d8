// Vectors of lanes for the contact kernel. Highway includes this once for each instruction set.
#if defined(CORRIE_PHYSICS_SIMD_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CORRIE_PHYSICS_SIMD_INL
#undef CORRIE_PHYSICS_SIMD_INL
#else
#define CORRIE_PHYSICS_SIMD_INL
#endif

#include <hwy/highway.h>

#include "physics/contact_kernel.hpp"

HWY_BEFORE_NAMESPACE();
namespace corrie::HWY_NAMESPACE::rigid {

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<float, Bundle::width>;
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
// Zero for zero.
HWY_INLINE Wide inverse(Wide a) {
  return hn::IfThenElseZero(a > all(0), all(1) / a);
}

struct Wide3 {
  Wide x, y, z;
};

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
HWY_INLINE Wide3 cross(const Wide3& a, const Wide3& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// As many of a bundle's lanes as fit in a vector.
struct Part {
  int first;

  HWY_INLINE Wide operator()(const Bundle::Lanes& from) const {
    return hn::Load(Tag(), &from[first]);
  }
  HWY_INLINE Wide3 operator()(const Bundle::Lanes3& from) const {
    return {(*this)(from.x), (*this)(from.y), (*this)(from.z)};
  }
  HWY_INLINE void put(Bundle::Lanes& to, Wide value) const { hn::Store(value, Tag(), &to[first]); }
  HWY_INLINE void put(Bundle::Lanes3& to, const Wide3& value) const {
    put(to.x, value.x);
    put(to.y, value.y);
    put(to.z, value.z);
  }
};

struct Motion {
  Wide3 linear, angular;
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

HWY_INLINE Motion gather(const float* values, const std::uint32_t* slots) {
  return {gather3(values, slots), gather3(values + 4, slots)};
}
HWY_INLINE void scatter(const Motion& motion, float* values, const std::uint32_t* slots) {
  scatter3(motion.linear, values, slots);
  scatter3(motion.angular, values + 4, slots);
}

}  // namespace corrie::HWY_NAMESPACE::rigid
HWY_AFTER_NAMESPACE();

#endif
