// The separating-axis test for many pairs of boxes at once. The boxes of a piece all lie along its
// axes, as the terrain's do along the world's, so every pair from two such bodies has the same
// fifteen axes. Each box is projected on them once, and a pair then costs a few vector compares.
#pragma once

#include <array>
#include <cstdint>

#include "physics/patch.hpp"

namespace corrie {

// How two boxes lie when one hits the other, or else as they pass.
struct BoxMeeting {
  float distance = 0;          // along the axis, as it is now
  std::uint32_t a = 0, b = 0;  // which boxes, for the caller to fill in
  float time = 0;              // as a share of the motion
  int axis = 0;
  float sign = 1;  // of the normal from a to b, along that
  float gap = 0;   // at that time
};

class BoxAxes {
 public:
  using Row = std::array<float, 16>;  // a's three axes, b's three, their nine products, and a spare

  // A box, as it is projected on each axis.
  struct Shadow {
    Row low, high;

    void include(const Shadow& other) {
      for (std::size_t n = 0; n < low.size(); ++n) {
        low[n] = std::min(low[n], other.low[n]);
        high[n] = std::max(high[n], other.high[n]);
      }
    }
  };

  // The second body lies in that frame of the first, and will move so far.
  BoxAxes(const Frame& frame, Float3 motion, float margin);

  // Each takes a box in its own body's frame.
  [[nodiscard]] Shadow of_a(Float3 centre, Float3 half) const { return a_.shadow(centre, half); }
  [[nodiscard]] Shadow of_b(Float3 centre, Float3 half) const { return b_.shadow(centre, half); }

  // Whether they come within the margin on every axis.
  [[nodiscard]] bool may_meet(const Shadow& a, const Shadow& b) const {
    int apart = 0;
#pragma GCC unroll 1  // or it is unrolled before it can be vectorised
    for (std::size_t n = 0; n < a.low.size(); ++n) {
      apart |= -static_cast<int>(b.low[n] - a.high[n] > reach_down_[n]) |
               -static_cast<int>(a.low[n] - b.high[n] > reach_up_[n]);
    }
    return apart == 0;
  }

  [[nodiscard]] BoxMeeting meeting(const Shadow& a, const Shadow& b) const;
  // Both boxes are in a's frame, as they lie at the time of the meeting.
  [[nodiscard]] Patch patch(const BoxMeeting& meeting, const Convex& a, const Convex& b) const;

 private:
  // The axes, in one body's frame.
  struct Directions {
    Row x{}, y{}, z{};
    Row origin{};

    [[nodiscard]] Shadow shadow(Float3 centre, Float3 half) const {
      Shadow cast;
      for (std::size_t n = 0; n < x.size(); ++n) {
        const float middle = origin[n] + x[n] * centre.x + y[n] * centre.y + z[n] * centre.z;
        const float radius =
            std::abs(x[n]) * half.x + std::abs(y[n]) * half.y + std::abs(z[n]) * half.z;
        cast.low[n] = middle - radius;
        cast.high[n] = middle + radius;
      }
      return cast;
    }
  };

  [[nodiscard]] float time_of_impact(const Shadow& a, const Shadow& b) const;

  Directions a_, b_;
  Row travel_{};
  Row reach_down_{}, reach_up_{};
  Row handicap_{};  // an axis must beat a's faces by this, so that a resting body keeps its own
  Float3 motion_;
  float margin_;
};

}  // namespace corrie
