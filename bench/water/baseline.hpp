// The peer: water moved voxel by voxel, in OpenVDB grids, through cached accessors.
//
// It visits only the voxels that hold water or vapour, in the order in which they are stored, and
// updates them in place. It conducts no heat and has no sun, wind, soil or ice, so in a whole tick
// it does less than Corrie.
#pragma once

#include <memory>

#include "water/pond.hpp"

namespace corrie::bench {

class Baseline {
 public:
  // It starts with the solid, water, vapour and heat of each of the pond's voxels.
  explicit Baseline(const Pond& pond);
  ~Baseline();

  // Down first, and then half of each difference to the sides. Returns whether any water moved.
  bool flow();
  // Flow, which also brings the rain down, then evaporation, diffusion with rise, and condensation.
  void tick();

  // Liquid and vapour.
  [[nodiscard]] std::int64_t total() const;

 private:
  struct Grids;
  std::unique_ptr<Grids> grids_;
};

}  // namespace corrie::bench
