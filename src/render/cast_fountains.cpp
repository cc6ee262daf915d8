// The particles that rows of entities give off: those of emitters, and the smoke and sparks of
// fire.
#include "render/cast.hpp"

namespace corrie::view {

void Cast::add_fountains() {
  if (rows_.get<Position>() == nullptr ||
      (rows_.get<Emitter>() == nullptr && rows_.get<TileEffect>() == nullptr))
    return;
  const double gravity = viewing_.realm.settings()->constants.gravity, voxel = viewing_.voxel();
  const auto add_one = [&](const Emitter& from, std::size_t row) {
    const mat4 frame = frame_at(stance_of(row));
    const auto real = [](double value) { return static_cast<float>(value); };
    const auto part = [&](int k) { return mesh::linear_from_srgb(from.colour[k]); };
    frame_.fountains.push_back(
        {.position = frame[3],
         .lifetime = real(from.lifetime),
         .velocity = mat3(frame) * vec3(mesh::from(from.velocity)),
         .spread = real(from.spread),
         .colour = {part(0), part(1), part(2), from.opacity},
         .radius = real(from.radius),
         .growth = real(from.growth),
         .gravity = real(gravity * from.gravity_scale),
         .drag = real(from.drag),
         .glow = real(16 * from.glow * from.glow),
         .seed = rows_.id(row).index(),
         .count = static_cast<std::uint32_t>(std::ceil(from.rate * from.lifetime))});
  };
  const Emitter smoke = {.rate = 5,
                         .lifetime = 4,
                         .velocity = {0, 1.6 * voxel, 0},
                         .spread = 0.3 * voxel,
                         .gravity_scale = -0.02,
                         .drag = 0.3,
                         .radius = 0.3 * voxel,
                         .growth = 4,
                         .colour = {90, 86, 84},
                         .opacity = 0.3};
  const Emitter sparks = {.rate = 10,
                          .lifetime = 1.5,
                          .velocity = {0, 2 * voxel, 0},
                          .spread = voxel,
                          .gravity_scale = 0,
                          .drag = 0.6,
                          .radius = 0.025 * voxel,
                          .colour = {255, 150, 50},
                          .glow = 0.8};
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    if (const auto* const emitter = rows_.get<Emitter>(row)) add_one(*emitter, row);
    if (const auto* const effect = rows_.get<TileEffect>(row); effect != nullptr && effect->burns) {
      add_one(smoke, row);
      add_one(sparks, row);
    }
  }
}

}  // namespace corrie::view
