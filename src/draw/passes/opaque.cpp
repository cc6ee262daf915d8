// All that is solid, lit, and then the sky wherever that left room.
#include "draw/passes.hpp"

namespace corrie::draw {

Manner lit_manner(const Drawing& drawing) {
  return {{"ground.frag", "water.frag", "model.frag"}, drawing.uniforms.to_clip, drawing.lighting};
}

void draw_opaque(Drawing& drawing) {
  Workshop& shop = drawing.shop;
  gpu::TextureSpec spec = {.format = Format::rgba16_float,
                           .width = drawing.size.x,
                           .height = drawing.size.y,
                           .samples = drawing.effects().msaa ? 4 : 1};
  drawing.canvas = &shop.target("canvas", spec);
  spec.format = Format::depth;
  drawing.canvas_depth = &shop.target("canvas depth", spec);

  shop.begin({{drawing.canvas}}, {drawing.canvas_depth, blank});
  drawing.draw(those(drawing.visible, &Piece::is_opaque), lit_manner(drawing));
  shop.run({.fragment = "sky.frag", .depth = Depth::test});
  shop.end();
  drawing.lap("opaque");
}

const Texture& resolve_canvas(Drawing& drawing, const std::string& name) {
  Workshop& shop = drawing.shop;
  const Texture& resolved = shop.target(name, Format::rgba16_float, drawing.size);
  if (drawing.effects().msaa) {
    shop.begin({{.texture = drawing.canvas, .resolve = &resolved}});
    shop.end();
  } else {
    shop.run({"copy.frag", {drawing.canvas}}, resolved);
  }
  drawing.lap("resolve");
  return resolved;
}

}  // namespace corrie::draw
