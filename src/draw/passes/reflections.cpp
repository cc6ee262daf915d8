// Reflections in screen space.
#include "draw/passes.hpp"

namespace corrie::draw {

void trace_reflections(Drawing& drawing) {
  if (!drawing.effects().ssr) return;
  drawing.refine_scene("ssr",
                       {"reflections.frag",
                        {drawing.scene, drawing.depth, drawing.normals, drawing.reflectances},
                        drawing.lighting & (with_ibl | with_light_layer)});
}

}  // namespace corrie::draw
