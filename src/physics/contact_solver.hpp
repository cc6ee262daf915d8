// The contacts of a batch, for the length of a step. Those of a robot's links are passed on to it.
#pragma once

#include <memory>

#include "physics/colouring.hpp"
#include "physics/contact_kernel.hpp"
#include "physics/robot_solver.hpp"

namespace corrie {

class ContactSolver {
 public:
  ContactSolver(Physics& physics, std::span<const std::uint32_t> pairs, Assembly& assembly,
                RobotSolver& robots, float gravity, const Jobs& jobs);

  void solve(Pass pass);
  // More passes, while any contact is being struck, as far as a small budget goes.
  void settle();
  void finish();

 private:
  struct Lane {
    Pair* pair = nullptr;
    Manifold* manifold = nullptr;
    std::uint32_t a = 0, b = 0;

    explicit operator bool() const { return pair != nullptr; }
  };

  void fill(ContactBundle& bundle, int n, const Lane& lane) const;
  [[nodiscard]] float rebound(const Pair& pair, Float3 normal, Float3 arm_a, Float3 arm_b,
                              float gap) const;

  Physics& physics_;
  Assembly& assembly_;
  float gravity_;
  const Jobs& jobs_;
  Colouring<Lane, 4> colouring_;  // by their counts of points, so that bundles are alike
  std::unique_ptr<ContactBundle[]> bundles_;
  bool bouncy_ = false;
};

}  // namespace corrie
