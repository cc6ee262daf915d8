// What the kinds of constraint share while a batch is solved.
//
// A step is eight slices. Each adds gravity, gives every body again what its constraints gave it in
// the last, makes one pass of sequential impulses, and moves the bodies. Stiffness grows with the
// square of the slices and only with the first power of the passes, which is why there are many of
// the one and few of the other (Macklin and others, Small Steps in Physics Simulation, 2019).
// Then what struck bounces, and what still lies deep in something is moved out, with no speed.
#pragma once

#include <cstdint>
#include <vector>

#include "physics/linear.hpp"

namespace corrie {

inline constexpr int slices = 8;

enum class Pass : std::uint8_t { warm, push, bounce, part };

// A pass makes each impulse (1 - leak) * impulse - mass * (speed + mend * error / slice).
//
// A warm start sums the error, so one that kept everything would ring wherever a pass converges
// slowly: in a tall stack, or under a heavy load. It is stable if the share of the error that a
// slice mends is less than the share of the impulse that it lets go. The nearer the two, the
// stiffer the constraint.
namespace spring {

inline constexpr float leak = 0.125F;
inline constexpr float mend = 0.09F;
inline constexpr float top_push = 0.25F;  // m/s: overlap gives no more speed than this
inline constexpr float top_leak = 1.5F;   // m/s: or a bullet would sink in

// The impulse that keeps a gap from going below zero. An open one may close within the slice.
inline float pressed(float impulse, float mass, float speed, float gap, float slice) {
  const float sprung = impulse - std::min(impulse * leak, mass * top_leak) -
                       mass * (speed + (gap > 0 ? gap : gap * mend) / slice);
  return std::max(std::min(sprung, impulse - mass * (speed - top_push)), 0.F);
}

}  // namespace spring

// Eight floats a slot: a linear part, a gap, an angular part, a gap. A robot takes several slots.
// Slot 0 is of all that is still, and is never written.
struct Motions {
  static constexpr std::uint32_t stride = 8;

  std::vector<float> values;

  [[nodiscard]] Float3 linear(std::uint32_t slot) const { return at(slot * stride); }
  [[nodiscard]] Float3 angular(std::uint32_t slot) const { return at(slot * stride + 4); }
  void set(std::uint32_t slot, Float3 linear, Float3 angular) {
    float* v = &values[slot * stride];
    v[0] = linear.x, v[1] = linear.y, v[2] = linear.z;
    v[4] = angular.x, v[5] = angular.y, v[6] = angular.z;
  }

 private:
  [[nodiscard]] Float3 at(std::uint32_t n) const {
    return {values[n], values[n + 1], values[n + 2]};
  }
};

// A body, as the step began.
struct Heft {
  Mat3 axes = Mat3::identity();
  Mat3 inverse_inertia;
  float inverse_mass = 0;
};

struct Assembly {
  float slice = 0;           // seconds
  std::uint32_t bodies = 0;  // those that yield have the slots from 1 to this
  std::vector<Heft> hefts;
  Motions velocities;
  Motions travels;  // their sum over the slices so far

  // Returns the first of the slots.
  std::uint32_t add(const Heft& heft, std::uint32_t slots = 1) {
    hefts.resize(hefts.size() + slots, heft);
    velocities.values.resize(hefts.size() * Motions::stride);
    return static_cast<std::uint32_t>(hefts.size()) - slots;
  }
};

}  // namespace corrie
