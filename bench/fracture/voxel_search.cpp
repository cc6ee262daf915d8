#include "voxel_search.hpp"

#include "voxel/boxes.hpp"

namespace corrie::bench {

VoxelSearch::VoxelSearch(const Terrain& terrain)
    : size_(grown(terrain.bounds(), 1).size()), marks_(volume_of({{}, size_}), empty) {
  const auto row = static_cast<std::uint32_t>(size_.z);
  const std::uint32_t plane = row * size_.y;
  steps_ = {1, -1U, row, -row, plane, -plane};
  terrain.for_each(Layer::material, terrain.bounds(),
                   [&](Int3 at, double /*id*/) { marks_[index(at)] = solid; });
}

std::uint32_t VoxelSearch::index(Int3 at) const {
  return ((at.x + 1) * size_.y + at.y + 1) * size_.z + at.z + 1;
}

std::int64_t VoxelSearch::flood_fill() {
  std::vector<std::uint32_t>& queue = queues_[0];
  const auto reach = [&](std::uint32_t at) {
    if (marks_[at] != solid) return;
    marks_[at] = first;
    queue.push_back(at);
  };
  for (std::int32_t x = 0; x < size_.x - 2; ++x) {
    for (std::int32_t z = 0; z < size_.z - 2; ++z) reach(index({x, 0, z}));
  }
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const std::uint32_t from = queue[next];
    for (const std::uint32_t step : steps_) reach(from + step);
  }
  return std::ssize(queue);
}

std::int64_t VoxelSearch::two_sided(Int3 a, Int3 b) {
  queues_[0].push_back(index(a));
  queues_[1].push_back(index(b));
  marks_[index(a)] = first;
  marks_[index(b)] = second;
  for (std::size_t next = 0;; ++next) {
    for (const Mark ours : {first, second}) {
      std::vector<std::uint32_t>& queue = queues_[ours - first];
      if (next == queue.size()) return std::ssize(queue);
      const std::uint32_t from = queue[next];
      for (const std::uint32_t step : steps_) {
        Mark& mark = marks_[from + step];
        if (mark == solid) {
          mark = ours;
          queue.push_back(from + step);
        } else if (mark != empty && mark != ours) {
          return 0;
        }
      }
    }
  }
}

void VoxelSearch::forget() {
  for (std::vector<std::uint32_t>& queue : queues_) {
    for (const std::uint32_t at : queue) marks_[at] = solid;
    queue.clear();
  }
}

}  // namespace corrie::bench
