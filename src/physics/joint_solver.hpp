// The joints of a batch, for the length of a step.
#pragma once

#include "physics/colouring.hpp"
#include "physics/joint_kernel.hpp"

namespace corrie {

class JointSolver {
 public:
  JointSolver(Physics& physics, std::span<const std::uint32_t> joints, Assembly& assembly,
              const Jobs& jobs);

  void solve(Pass pass);
  // Returns those that bore more than they can.
  std::vector<std::uint32_t> finish();

 private:
  struct Lane {
    std::uint32_t joint = nowhere, a = 0, b = 0;

    explicit operator bool() const { return joint != nowhere; }
  };

  void fill(JointBundle& bundle, int n, const Lane& lane) const;

  Physics& physics_;
  Assembly& assembly_;
  const Jobs& jobs_;
  Colouring<Lane, choices(JointKind{}).size()> colouring_;
  std::vector<JointBundle> bundles_;
};

}  // namespace corrie
