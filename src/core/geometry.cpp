#include <cmath>

#include "corrie/geometry.hpp"

namespace corrie {
namespace {

// Far outside any realm, and yet safe to add and subtract.
std::int32_t to_voxel(double whole) {
  constexpr double far = 1 << 29;
  return static_cast<std::int32_t>(std::isnan(whole) ? 0 : std::clamp(whole, -far, far));
}

Region::Run within(double centre, double reach) {
  return {to_voxel(std::ceil(centre - reach)), to_voxel(std::floor(centre + reach)) + 1};
}

}  // namespace

Region::Region(const Ball& ball) : ball_(ball) {
  const Run x = within(ball.centre.x, ball.radius);
  const Run y = within(ball.centre.y, ball.radius);
  const Run z = within(ball.centre.z, ball.radius);
  bounds_ = {{x.low, y.low, z.low}, {x.high, y.high, z.high}};
}

Region::Run Region::column(std::int32_t x, std::int32_t z) const {
  if (!bounds_.contains({x, bounds_.low.y, z})) return {};
  if (!ball_) return {bounds_.low.y, bounds_.high.y};
  const double dx = x - ball_->centre.x;
  const double dz = z - ball_->centre.z;
  const double reach_squared = ball_->radius * ball_->radius - (dx * dx + dz * dz);
  return reach_squared < 0 ? Run{} : within(ball_->centre.y, std::sqrt(reach_squared));
}

bool Region::contains(Int3 at) const {
  const Run run = column(at.x, at.z);
  return at.y >= run.low && at.y < run.high;
}

}  // namespace corrie
