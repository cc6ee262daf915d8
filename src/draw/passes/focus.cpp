// Depth of field, with the point that the lens looks at in focus.
#include "draw/passes.hpp"

namespace corrie::draw {

void blur_out_of_focus(Drawing& drawing) {
  if (!drawing.effects().dof) return;
  drawing.refine_scene("dof", {"focus.frag", {drawing.scene, drawing.depth}});
}

}  // namespace corrie::draw
