// FXAA. After a temporal pass it would only blur.
#include "draw/passes.hpp"

namespace corrie::draw {

void smooth_edges(Drawing& drawing) {
  const Effects& effects = drawing.effects();
  if (!effects.fxaa || effects.taa || effects.upscale) return;
  drawing.picture =
      &drawing.shop.run({"fxaa.frag", {drawing.picture}},
                        drawing.shop.target("smoothed", Format::rgba8, drawing.frame.lens.size));
  drawing.lap("fxaa");
}

}  // namespace corrie::draw
