// Glass and blended models from back to front, and then the drops of rain.
#include "draw/passes.hpp"

namespace corrie::draw {

void draw_sprites(Drawing& drawing, const gpu::Buffer& sprites, std::size_t count) {
  Workshop& shop = drawing.shop;
  shop.use({"sprite.vert", "sprite.frag", drawing.lighting, Depth::test, Blend::over});
  shop.device->set_cull(gpu::Cull::none, false);
  shop.device->bind_stream(0, sprites);
  shop.device->draw(6, static_cast<std::uint32_t>(count));
}

void draw_transparent(Drawing& drawing) {
  const Pieces clear = those(drawing.visible, &Piece::is_clear);
  const std::span sprites = drawing.frame.sprites;
  if (clear.empty() && sprites.empty()) return;
  Workshop& shop = drawing.shop;
  Manner manner = lit_manner(drawing);
  manner.depth = Depth::test;
  manner.blend = Blend::over;
  shop.begin({{drawing.canvas}}, {drawing.canvas_depth});
  drawing.draw(clear, manner);
  if (!sprites.empty()) {
    draw_sprites(drawing, shop.buffer("sprites", std::as_bytes(sprites)), sprites.size());
  }
  shop.end();
  drawing.lap("transparent");
}

}  // namespace corrie::draw
