// Draws frames. It belongs to one thread at a time.
#pragma once

#include "draw/frame.hpp"

namespace corrie::draw {

// For each pixel, row by row from the top.
struct GroundTruth {
  Image colour;
  std::vector<float> depth;            // along the view axis; infinite for the sky
  std::vector<std::int64_t> segments;  // an instance's id, less than 0 for voxels, or 0 for the sky
};

class Painter {
 public:
  explicit Painter(const gpu::DeviceOptions& options = {});
  ~Painter();

  // Both throw Error for a size that the device cannot draw.
  Image paint(const Frame& frame);
  GroundTruth capture(const Frame& frame);

  // Of the last frame that was painted, before its tones were mapped.
  [[nodiscard]] std::vector<vec3> radiance();
  [[nodiscard]] const FrameCosts& costs() const;
  [[nodiscard]] const gpu::Device& device() const;

 private:
  class Parts;

  std::unique_ptr<Parts> parts_;
};

}  // namespace corrie::draw
