// What a request asks for, counted before any of it is done. The unit is a voxel.
#pragma once

#include "corrie/world.hpp"

namespace corrie::serve {

// Its voxels, and a layer's worth more for each column of chunks that it touches.
double work_in(const Box& box);

double work_of(const Action& action, const std::string& realm, const World& world);

// A voxel that is read, or a pixel, must also be written out.
inline constexpr double work_of_reading = 4;

class Allowance {
 public:
  explicit Allowance(std::size_t limit) : limit_(limit) {}

  // Both throw a Refusal once the sum has passed the limit.
  void spend(double work);
  // A command that is to wait shares the limit with those that wait for the same tick.
  void spend_on(const Command& command, const World& world);

 private:
  void require(double work) const;

  std::size_t limit_;
  double spent_ = 0;
};

}  // namespace corrie::serve
