// What fills the air: cloud, far rain and fog, each marched at half size and laid over the scene.
// Under water, the water fills it.
#include "draw/passes.hpp"

namespace corrie::draw {
namespace {

void lay_veil(Drawing& drawing, const std::string& pass, std::string_view shader,
              std::uint32_t variant) {
  Workshop& shop = drawing.shop;
  const Texture& marched =
      shop.run({shader, {drawing.depth}, variant},
               shop.target("veil", Format::rgba16_float, (drawing.size + 1) / 2));
  shop.run({.fragment = "veil.frag", .inputs = {drawing.depth, &marched}, .blend = Blend::over},
           *drawing.scene);
  drawing.lap(pass);
}

}  // namespace

void draw_weather(Drawing& drawing) {
  const Effects& effects = drawing.effects();
  if (drawing.frame.submerged && effects.water) {
    drawing.shop.run(
        {.fragment = "submerged.frag", .inputs = {drawing.depth}, .blend = Blend::over},
        *drawing.scene);
    return drawing.lap("water");
  }
  if (drawing.frame.land.cloud && (effects.clouds || effects.rain)) {
    lay_veil(drawing, "clouds", "clouds.frag",
             (effects.clouds ? with_clouds : 0) | (effects.rain ? with_rain : 0));
  }
  if (effects.fog) lay_veil(drawing, "fog", "fog.frag", drawing.lighting);
}

}  // namespace corrie::draw
