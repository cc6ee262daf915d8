// Ground truth: one sample at the middle of each pixel, with no light and nothing seen through.
#include "draw/passes.hpp"

namespace corrie::draw {

std::array<const Texture*, 3> draw_capture(Drawing& drawing) {
  Workshop& shop = drawing.shop;
  const std::array targets = {&shop.target("flat colours", Format::rgba8, drawing.size),
                              &shop.target("metres", Format::r32_float, drawing.size),
                              &shop.target("segments", Format::rg32_uint, drawing.size)};
  constexpr std::array sky = {0.62F, 0.75F, 0.9F, 1.F};
  constexpr std::array<float, 4> endless = {std::numeric_limits<float>::infinity()};
  shop.begin({{targets[0], sky}, {targets[1], endless}, {targets[2], blank}},
             {&shop.target("depth", Format::depth, drawing.size), blank});
  drawing.draw(drawing.visible, Manner::all("capture.frag", drawing.uniforms.to_clip));
  shop.end();
  drawing.lap("capture");
  return targets;
}

}  // namespace corrie::draw
