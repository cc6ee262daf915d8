// The depth, normal and motion of what each pixel sees, for the passes in screen space.
#include "draw/passes.hpp"

namespace corrie::draw {
namespace {

void draw_into(Drawing& drawing, const Pieces& pieces, std::optional<std::array<float, 4>> clear) {
  drawing.shop.begin(
      {{drawing.normals, clear}, {drawing.motions, clear}, {drawing.reflectances, clear}},
      {drawing.depth, clear});
  drawing.draw(pieces, Manner::all("velocity.frag", drawing.uniforms.to_clip));
  drawing.shop.end();
}

}  // namespace

void draw_velocity(Drawing& drawing) {
  Workshop& shop = drawing.shop;
  drawing.depth = &shop.target("depth", Format::depth, drawing.size);
  drawing.normals = &shop.target("normals", Format::rgba16_float, drawing.size);
  drawing.motions = &shop.target("motions", Format::rgba16_float, drawing.size);
  drawing.reflectances = &shop.target("reflectances", Format::rgba8, drawing.size);
  draw_into(drawing, those(drawing.visible, &Piece::is_opaque), blank);
  drawing.lap("velocity");
}

void add_velocity(Drawing& drawing, const Pieces& pieces) {
  draw_into(drawing, pieces, std::nullopt);
}

}  // namespace corrie::draw
