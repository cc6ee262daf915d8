// Exposure, the vignette, colour grading and the ACES curve.
#include "draw/passes.hpp"

namespace corrie::draw {

void map_tones(Drawing& drawing) {
  const Effects& effects = drawing.effects();
  const std::uint32_t variant = (effects.bloom ? with_bloom : 0) | (effects.aces ? with_aces : 0) |
                                (effects.grading ? with_grading : 0) |
                                (effects.vignette ? with_vignette : 0);
  Workshop& shop = drawing.shop;
  drawing.picture = &shop.run(
      {"tone.frag", {drawing.scene, effects.bloom ? drawing.bloom : drawing.scene}, variant},
      shop.target("toned", Format::rgba8, drawing.frame.lens.size));
  drawing.lap("tone");
}

}  // namespace corrie::draw
