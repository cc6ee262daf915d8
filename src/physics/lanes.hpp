// Constraints are solved eight at a time, in bundles. No two in a bundle share a body that moves,
// so the lanes are independent, and any width of vector gives the same bits.
#pragma once

#include <array>
#include <cstdint>

#include "physics/motions.hpp"

namespace corrie {

inline constexpr int bundle_width = 8;

using Slots = std::array<std::uint32_t, bundle_width>;

struct alignas(32) Lanes : std::array<float, bundle_width> {};

struct Lanes3 {
  Lanes x, y, z;

  void set(int lane, Float3 v) { x[lane] = v.x, y[lane] = v.y, z[lane] = v.z; }
  Float3 operator[](int lane) const { return {x[lane], y[lane], z[lane]}; }
};

// One of the two bodies of each lane.
struct Hefts {
  Slots slots;
  Lanes inverse_mass;
  Lanes3 diagonal, across;  // of the inverse inertia, which is symmetric: yz, zx and xy are across

  void set(int lane, std::uint32_t slot, const Heft& heft) {
    const Mat3& m = heft.inverse_inertia;
    slots[lane] = slot;
    inverse_mass[lane] = heft.inverse_mass;
    diagonal.set(lane, {m.x.x, m.y.y, m.z.z});
    across.set(lane, {m.y.z, m.z.x, m.x.y});
  }
};

}  // namespace corrie
