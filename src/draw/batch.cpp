#include <algorithm>
#include <numeric>

#include "draw/frame.hpp"

namespace corrie::draw {
namespace {

// A counting sort along a Z-order curve of 16x4x16 cells.
void gather_neighbours(std::vector<Instance>& instances) {
  Aabb all;
  for (const Instance& instance : instances) all.include(instance.position());
  const vec3 scale = vec3(15.99F, 3.99F, 15.99F) / glm::max(all.high - all.low, 1e-20F);
  constexpr std::array<int, 16> spread = {0,  1,  4,  5,  16, 17, 20, 21,
                                          64, 65, 68, 69, 80, 81, 84, 85};
  std::vector<std::uint16_t> cells(instances.size());
  std::array<std::uint32_t, 1025> first{};
  for (std::size_t at = 0; at < instances.size(); ++at) {
    const ivec3 cell = (instances[at].position() - all.low) * scale;
    cells[at] = (spread[cell.x & 15] | spread[cell.z & 15] << 1) << 2 | (cell.y & 3);
    ++first[cells[at] + 1];
  }
  std::partial_sum(first.begin(), first.end(), first.begin());
  std::vector<Instance> sorted(instances.size());
  for (std::size_t at = 0; at < instances.size(); ++at) sorted[first[cells[at]]++] = instances[at];
  instances = std::move(sorted);
}

}  // namespace

BatchPtr finished(Batch batch) {
  if (batch.instances.size() > Batch::cluster_size) gather_neighbours(batch.instances);
  const Aabb& own = batch.skinned ? *batch.skinned : batch.geometry->bounds;
  const vec4 centre = {own.centre(), 1};
  const vec3 half = own.half() + (batch.surface ? batch.surface->sway * own.high.y : 0);
  batch.clusters.assign((batch.instances.size() + batch.run() - 1) / batch.run(), {});
  for (std::size_t at = 0; at < batch.instances.size(); ++at) {
    vec3 middle, reach;
    for (int axis = 0; axis < 3; ++axis) {
      const vec4& row = batch.instances[at].rows[axis];
      middle[axis] = glm::dot(row, centre);
      reach[axis] = glm::dot(glm::abs(vec3(row)), half);
    }
    if (!(glm::dot(middle, middle) + glm::dot(reach, reach) < 1e30F)) continue;
    batch.clusters[at / batch.run()].include(
        {(middle - reach) * batch.unit, (middle + reach) * batch.unit});
  }
  return std::make_shared<const Batch>(std::move(batch));
}

}  // namespace corrie::draw
