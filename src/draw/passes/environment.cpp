// Image-based lighting: the split sums for reflections, and a grid of probes over the ground.
#include <utility>

#include "draw/passes.hpp"

namespace corrie::draw {
namespace {

constexpr ivec2 reflection_size = {32, 64}, brdf_size = {32, 32};
constexpr int most_probes_a_side = 96;

}  // namespace

void prepare_environment(Drawing& drawing) {
  Workshop& shop = drawing.shop;
  const Land& land = drawing.frame.land;
  const ivec2 columns =
      land.ground ? ivec2(land.ground->spec.width, land.ground->spec.height) : ivec2(1);
  const ivec2 grid = glm::clamp(columns / 2, 1, most_probes_a_side);
  const Texture& reflections =
      shop.target("reflections", {Format::rgba16_float, reflection_size.x, reflection_size.y,
                                  reflection_layers, gpu::Shape::layers});
  const Texture& brdf = shop.target("brdf", Format::rgba16_float, brdf_size);
  const Texture& probes =
      shop.target("probes", {Format::rgba16_float, grid.x, grid.y, 3, gpu::Shape::layers});
  shop.device->bind(reflection_slot, reflections);
  shop.device->bind(brdf_slot, brdf);
  shop.device->bind(probe_slot, probes);
  if (!std::exchange(drawing.memory.has_brdf, true)) shop.run({"brdf.frag"}, brdf);
  if (!drawing.effects().ibl || drawing.is_still) return;

  if (std::exchange(drawing.memory.prefiltered, drawing.day.sky) != drawing.day.sky) {
    for (int layer = 0; layer < reflection_layers; ++layer) {
      const float roughness = static_cast<float>(layer) / (reflection_layers - 1);
      shop.run({.fragment = "prefilter.frag", .given = vec4(roughness)}, reflections, layer);
    }
  }
  if (land.ground) {
    shop.begin({{.texture = &probes, .layer = 0},
                {.texture = &probes, .layer = 1},
                {.texture = &probes, .layer = 2}});
    shop.run({"probes.frag"});
    shop.end();
  }
  drawing.lap("environment");
}

}  // namespace corrie::draw
