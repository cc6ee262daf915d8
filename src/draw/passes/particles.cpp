// Particles are flown by a compute shader, and never leave the device.
#include "draw/passes.hpp"

namespace corrie::draw {
namespace {

constexpr std::uint32_t most_particles = 1 << 20, group_size = 64;

}  // namespace

void draw_particles(Drawing& drawing) {
  if (!drawing.effects().particles) return;
  std::vector<Fountain> fountains;
  std::uint32_t total = 0;
  for (Fountain fountain : drawing.frame.fountains) {
    fountain.first = total;
    fountain.count = std::min(fountain.count, most_particles - total);
    total += fountain.count;
    if (fountain.count > 0) fountains.push_back(fountain);
  }
  if (total == 0) return;

  Workshop& shop = drawing.shop;
  const gpu::Buffer& sprites = shop.buffer("particles", total * sizeof(Sprite));
  const std::array counts = {static_cast<std::uint32_t>(fountains.size()), total};
  shop.compute("particles.comp", drawing.lighting & with_ground_map);
  shop.device->bind(fountain_slot, shop.buffer("fountains", std::as_bytes(std::span(fountains))));
  shop.device->bind(particle_slot, sprites);
  shop.device->push(std::as_bytes(std::span(counts)));
  shop.device->dispatch((total + group_size - 1) / group_size);

  shop.begin({{drawing.canvas}}, {drawing.canvas_depth});
  draw_sprites(drawing, sprites, total);
  shop.end();
  drawing.lap("particles");
}

}  // namespace corrie::draw
