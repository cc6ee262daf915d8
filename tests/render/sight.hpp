// A renderer under the validation layers, and a small shot with nothing that blurs or tints.
#pragma once

#include <gtest/gtest.h>

#include <cmath>

#include "corrie/render.hpp"
#include "corrie/world.hpp"

namespace corrie {

class Sight : public testing::Test {
 protected:
  Sight() {
    for (const char* name : {"msaa", "fxaa", "bloom", "grading", "vignette", "ssao"})
      shot.effects.set(name, false);
  }

  void look(Vec3 from, Vec3 at) {
    shot.eye = from;
    shot.look = at;
  }
  // Which pixel sees a point.
  std::size_t pixel(const World& world, Vec3 point) {
    const Camera camera = renderer.camera(world, shot);
    const auto along = [&](int row) {
      const auto& m = camera.world_to_camera[row];
      return m[0] * point.x + m[1] * point.y + m[2] * point.z + m[3];
    };
    const auto on = [&](int axis) {
      return static_cast<std::size_t>(camera.intrinsics[axis][axis] * along(axis) / along(2) +
                                      camera.intrinsics[axis][2]);
    };
    return on(1) * shot.width + on(0);
  }
  // The mean of the nine pixels there, as red, green and blue.
  Vec3 colour(const World& world, Vec3 point) {
    const Image image = renderer.render(world, shot);
    const std::size_t first = pixel(world, point) - shot.width - 1;
    Vec3 sum;
    for (int near = 0; near < 9; ++near) {
      const std::uint8_t* rgb = &image.rgb.at(3 * (first + near / 3 * shot.width + near % 3));
      sum = sum + Vec3{1. * rgb[0], 1. * rgb[1], 1. * rgb[2]} * (1. / 9);
    }
    return sum;
  }

  Renderer renderer{{.validate = true}};
  Shot shot = {.width = 128, .height = 96};
};

inline World floored(Int3 size, const char* floor = "rock") {
  World world({.size = size});
  world.apply(Fill{{{0, 0, 0}, {size.x, 1, size.z}}, floor});
  return world;
}

}  // namespace corrie
