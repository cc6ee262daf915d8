// Keeps a realm's light in squares, each lit when it is first wanted. A copy shares them.
#pragma once

#include <map>

#include "light/light.hpp"

namespace corrie {

class LightMap {
 public:
  // Null unless it is kept. It is good until the next update.
  [[nodiscard]] const Light* find(Int3 at) const {
    const auto found = squares_.find(square_of(at));
    return found != squares_.end() ? &*found->second : nullptr;
  }

  const Light& keep(const Terrain& terrain, Int3 at) {
    Page<Light>& light = squares_[square_of(at)];
    if (!light) {
      const Int3 low = square_of(at);
      light = make_page<Light>(terrain, terrain.bounds().clipped({low, low + Int3{side, 1, side}}));
    }
    return *light;
  }

  [[nodiscard]] bool covers(const Terrain& terrain) const {
    const auto squares_along = [](int voxels) { return std::int64_t{(voxels + side - 1) / side}; };
    return std::ssize(squares_) ==
           squares_along(terrain.size().x) * squares_along(terrain.size().z);
  }

  void update(const Terrain& terrain, const Box& edited) {
    for (auto& [corner, light] : squares_) {
      if (depends_on(*light, edited)) light.write().update(terrain, edited);
    }
  }

  // For a column of chunks that has come or gone.
  void forget(const Box& box) {
    std::erase_if(squares_, [&](const auto& square) { return depends_on(*square.second, box); });
  }

  [[nodiscard]] std::size_t memory() const {
    std::size_t bytes = 0;
    for (const auto& [corner, light] : squares_) bytes += light->memory();
    return bytes;
  }

  static Int3 square_of(Int3 at) { return {at.x / side * side, 0, at.z / side * side}; }

 private:
  static constexpr int side = 256;

  static bool depends_on(const Light& light, const Box& box) {
    const Box lit = {light.known().low - Int3{chunk_side, 0, chunk_side},
                     light.known().high + Int3{full_light, 0, full_light}};
    return !box.clipped(lit).empty();
  }

  std::map<Int3, Page<Light>> squares_;
};

}  // namespace corrie
