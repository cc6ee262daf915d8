// Ambient occlusion in screen space, at half size.
#include "draw/passes.hpp"

namespace corrie::draw {

void find_ambient_occlusion(Drawing& drawing) {
  Workshop& shop = drawing.shop;
  shop.device->bind(ssao_slot, shop.stand_in(Surface::occlusion));
  if (!drawing.effects().ssao) return;
  const ivec2 half = (drawing.size + 1) / 2;
  const Texture& rough = shop.run({"ssao.frag", {drawing.depth, drawing.normals}},
                                  shop.target("rough ssao", Format::rgba16_float, half));
  shop.device->bind(ssao_slot,
                    shop.run({"ssao_blur.frag", {&rough}}, shop.target("ssao", Format::r8, half)));
  drawing.lap("ssao");
}

}  // namespace corrie::draw
