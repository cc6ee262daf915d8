// Smears what moves while the shutter is open, by up to two squares of the picture.
#include "draw/passes.hpp"

namespace corrie::draw {

void blur_motion(Drawing& drawing) {
  if (!drawing.effects().motion_blur) return;
  Workshop& shop = drawing.shop;
  const int side = std::max(drawing.size.y / 20, 8);
  const vec4 given(static_cast<float>(side));
  const Texture& fastest =
      shop.run({.fragment = "fastest.frag", .inputs = {drawing.motions}, .given = given},
               shop.target("fastest", Format::rgba16_float, (drawing.size + side - 1) / side));
  drawing.refine_scene("motion_blur",
                       {.fragment = "motion_blur.frag",
                        .inputs = {drawing.scene, drawing.motions, drawing.depth, &fastest},
                        .given = given});
}

}  // namespace corrie::draw
