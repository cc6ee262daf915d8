// What the kinds of constraint share while a batch is solved.
//
// A step is several slices. Each adds gravity, applies the last impulses again, makes one pass of
// sequential impulses that also corrects positions, moves the bodies, and makes another pass that
// takes the correction's speed back out. Constraints are stiff, heavily damped springs. This is the
// "soft step" of Erin Catto's Solver2D.
#pragma once

#include <cstdint>
#include <numbers>
#include <vector>

#include "physics/linear.hpp"

namespace corrie {

inline constexpr int slices = 4;
inline constexpr float top_push = 3;  // m/s: overlap is undone no faster

enum class Pass : std::uint8_t { warm, push, relax, bounce };

// impulse = -mass * mass_scale * (speed + bias_rate * error) - impulse_scale * accumulated
struct Softness {
  float bias_rate = 0, mass_scale = 1, impulse_scale = 0;

  // `cycles` is how much of one oscillation fits in a slice.
  static Softness of(float cycles, float damping_ratio, float slice) {
    const float turn = 2 * std::numbers::pi_v<float> * cycles;
    const float drag = 2 * damping_ratio + turn;
    return {turn / (slice * drag), turn * drag / (1 + turn * drag), 1 / (1 + turn * drag)};
  }
  static Softness of_contact(bool both_yield, float slice) {
    return of(both_yield ? 0.25F : 0.5F, 10, slice);
  }
  static Softness of_joint(float slice) { return of(0.25F, 2, slice); }

  // For a constraint that keeps a gap from going below zero. An open gap may close within the
  // slice.
  [[nodiscard]] float against_gap(float gap, float speed, float mass, float accumulated, Pass pass,
                                  float slice) const {
    if (gap > 0) return -mass * (speed + gap / slice);
    if (pass != Pass::push) return -mass * speed;
    return -mass * mass_scale * (speed + std::max(bias_rate * gap, -top_push)) -
           impulse_scale * accumulated;
  }
};

// Eight floats a slot: a linear part, a gap, an angular part, a gap. A robot takes several slots.
// Slot 0 is of all that is still, and is never written.
struct Motions {
  static constexpr std::uint32_t stride = 8;

  std::vector<float> values;

  [[nodiscard]] Float3 linear(std::uint32_t slot) const { return at(slot * stride); }
  [[nodiscard]] Float3 angular(std::uint32_t slot) const { return at(slot * stride + 4); }
  void set(std::uint32_t slot, Float3 linear, Float3 angular) {
    if (slot == 0) return;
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
  float slice = 0;  // seconds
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
