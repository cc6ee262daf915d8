// Temporal anti-aliasing, and upscaling, which is the same with a history larger than the frame.
#include "draw/passes.hpp"

namespace corrie::draw {

void gather_history(Drawing& drawing) {
  if (!drawing.effects().taa && !drawing.effects().upscale) return;
  Workshop& shop = drawing.shop;
  const int frames = drawing.memory.frames;
  const auto history = [&](int frame) -> const Texture& {
    return shop.target(frame % 2 == 0 ? "even history" : "odd history", Format::rgba16_float,
                       drawing.frame.lens.size);
  };
  drawing.scene =
      &shop.run({.fragment = "temporal.frag",
                 .inputs = {drawing.scene, &history(frames + 1), drawing.motions, drawing.depth},
                 .given = {frames > 0, drawing.is_still, 0, 0}},
                history(frames));
  drawing.lap("temporal");
}

}  // namespace corrie::draw
