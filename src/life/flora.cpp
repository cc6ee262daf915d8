#include "life/flora.hpp"

namespace corrie {

Flora::Flora(const LifeColumns& columns, const Terrain& terrain, std::vector<Entity>& crowded_out) {
  columns.of<Growth>().for_each([&](ChunkNumber rows, std::span<const Entity> ids) {
    const Position* const positions = columns.of<Position>().in(rows);
    if (positions == nullptr || columns.of<Tissue>().in(rows) == nullptr) return;
    for (std::size_t row = 0; row < ids.size(); ++row) {
      const std::optional<Int3> at = voxel_under(terrain, positions[row]);
      if (!at) continue;
      if (find(*at) != nullptr) {
        crowded_out.push_back(ids[row]);
      } else {
        set(*at, ids[row]);
      }
    }
  });
}

const Flora::Rooted* Flora::find(Int3 at) const {
  const std::span<const Rooted> near = patch(at);
  // Plants lie evenly, so this begins near its mark, and touches less memory than a bisection.
  auto next = near.begin() + std::ssize(near) * (at.x & (side - 1)) / side;
  while (next != near.begin() && next[-1].at.x >= at.x) --next;
  for (; next != near.end() && next->at.x <= at.x; ++next) {
    if (next->at == at) return &*next;
  }
  return nullptr;
}

void Flora::set(Int3 at, Entity entity) {
  Patch& near = squares_[square_of(at)][patch_of(at)];
  auto place = std::ranges::lower_bound(near, at, {}, &Rooted::at);
  if (place == near.end() || place->at != at) place = near.insert(place, {at});
  place->entity = entity;
}

void Flora::erase(Int3 at) {
  Square& square = squares_[square_of(at)];
  std::erase_if(square[patch_of(at)], [&](const Rooted& each) { return each.at == at; });
  if (std::ranges::all_of(square, [](const Patch& each) { return each.empty(); }))
    squares_.erase(square_of(at));
}

}  // namespace corrie
