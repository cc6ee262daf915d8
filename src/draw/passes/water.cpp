// Water and ice, which bend and colour a copy of what was drawn before them.
#include "draw/passes.hpp"

namespace corrie::draw {

void draw_water(Drawing& drawing) {
  const Pieces water = those(drawing.visible, &Piece::is_water);
  if (water.empty()) return;
  Workshop& shop = drawing.shop;
  const Texture& behind = resolve_canvas(drawing, "behind water");
  Manner manner = lit_manner(drawing);
  manner.blend = Blend::over;
  shop.begin({{drawing.canvas}}, {drawing.canvas_depth});
  shop.bind_inputs(std::array{&behind, drawing.depth});
  drawing.draw(water, manner);
  shop.end();
  add_velocity(drawing, water);
  drawing.lap("water");
}

}  // namespace corrie::draw
