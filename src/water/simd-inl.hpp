// What the kernels share. Highway includes this once for each instruction set.
// Floats only decide how much moves: what one side loses and the other gains is the same integer.
#if defined(CORRIE_WATER_SIMD_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CORRIE_WATER_SIMD_INL
#undef CORRIE_WATER_SIMD_INL
#else
#define CORRIE_WATER_SIMD_INL
#endif

#include <hwy/highway.h>

#include "water/heat.hpp"

HWY_BEFORE_NAMESPACE();
namespace corrie::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Eight lanes at most, which is what the arrays are padded for.
using IntTag = hn::CappedTag<std::int32_t, 8>;
using FloatTag = hn::RebindToFloat<IntTag>;
using WideTag = hn::CappedTag<Energy, 4>;
using DoubleTag = hn::RebindToFloat<WideTag>;
using HalfTag = hn::Rebind<float, DoubleTag>;
using Ints = hn::Vec<IntTag>;
using Floats = hn::Vec<FloatTag>;

HWY_INLINE int lanes() {
  return static_cast<int>(hn::Lanes(IntTag()));
}
HWY_INLINE int wide_lanes() {
  return static_cast<int>(hn::Lanes(WideTag()));
}

HWY_INLINE Ints all(std::int32_t value) {
  return hn::Set(IntTag(), value);
}
HWY_INLINE Floats all(float value) {
  return hn::Set(FloatTag(), value);
}
HWY_INLINE Ints load(const std::int32_t* values) {
  return hn::LoadU(IntTag(), values);
}
HWY_INLINE Ints load(const std::uint8_t* values) {
  return hn::PromoteTo(IntTag(), hn::LoadU(hn::Rebind<std::uint8_t, IntTag>(), values));
}
HWY_INLINE Floats load(const float* values) {
  return hn::LoadU(FloatTag(), values);
}
HWY_INLINE void store(Ints vector, std::int32_t* values) {
  hn::StoreU(vector, IntTag(), values);
}
HWY_INLINE void store(Floats vector, float* values) {
  hn::StoreU(vector, FloatTag(), values);
}
HWY_INLINE Floats to_floats(Ints vector) {
  return hn::ConvertTo(FloatTag(), vector);
}
// Rounds toward zero.
HWY_INLINE Ints to_ints(Floats vector) {
  return hn::ConvertTo(IntTag(), vector);
}
HWY_INLINE bool any(Ints vector) {
  return !hn::AllTrue(IntTag(), hn::Eq(vector, all(0)));
}

HWY_INLINE Floats load(const Energy* values) {
  const auto bias = hn::Set(DoubleTag(), rounding_bias);
  const auto half = [&](const Energy* from) HWY_ATTR {
    const auto biased = hn::Add(hn::LoadU(WideTag(), from), hn::BitCast(WideTag(), bias));
    return hn::DemoteTo(HalfTag(), hn::Sub(hn::BitCast(DoubleTag(), biased), bias));
  };
#if HWY_TARGET == HWY_SCALAR
  return half(values);
#else
  return hn::Combine(FloatTag(), half(values + wide_lanes()), half(values));
#endif
}

// round_energy(*gained) - round_energy(*lost), for wide_lanes() values.
HWY_INLINE hn::Vec<WideTag> net_energy(const float* gained, const float* lost) {
  const auto biased = [](const float* from) HWY_ATTR {
    const auto wide = hn::PromoteTo(DoubleTag(), hn::LoadU(HalfTag(), from));
    return hn::BitCast(WideTag(), hn::Add(wide, hn::Set(DoubleTag(), rounding_bias)));
  };
  return hn::Sub(biased(gained), biased(lost));
}

HWY_INLINE void add_to(Energy* values, hn::Vec<WideTag> change) {
  hn::StoreU(hn::Add(hn::LoadU(WideTag(), values), change), WideTag(), values);
}

}  // namespace corrie::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
