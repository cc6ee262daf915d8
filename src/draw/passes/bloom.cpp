// What is bright is halved again and again, and then added back up.
#include "draw/passes.hpp"

namespace corrie::draw {

void spread_bloom(Drawing& drawing) {
  if (!drawing.effects().bloom) return;
  Workshop& shop = drawing.shop;
  std::vector<const Texture*> levels = {drawing.scene};
  do {
    const Texture& half = shop.target("bloom " + std::to_string(levels.size()),
                                      Format::rgba16_float, (size_of(*levels.back()) + 1) / 2);
    const vec4 is_first(levels.size() == 1 ? 1 : 0);
    levels.push_back(&shop.run(
        {.fragment = "bloom_down.frag", .inputs = {levels.back()}, .given = is_first}, half));
  } while (levels.back()->spec.height > 16);
  for (std::size_t level = levels.size() - 1; level > 1; --level) {
    shop.run({.fragment = "bloom_up.frag", .inputs = {levels[level]}, .blend = Blend::add},
             *levels[level - 1]);
  }
  drawing.bloom = levels[1];
  drawing.lap("bloom");
}

}  // namespace corrie::draw
