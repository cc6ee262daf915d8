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
  const auto patch = patches_.find(patch_of(at));
  if (patch == patches_.end()) return nullptr;
  const auto found = std::ranges::lower_bound(patch->second, at, {}, &Rooted::at);
  return found != patch->second.end() && found->at == at ? &*found : nullptr;
}

void Flora::set(Int3 at, Entity entity) {
  std::vector<Rooted>& patch = patches_[patch_of(at)];
  auto place = std::ranges::lower_bound(patch, at, {}, &Rooted::at);
  if (place == patch.end() || place->at != at) place = patch.insert(place, {at});
  place->entity = entity;
}

void Flora::erase(Int3 at) {
  const auto patch = patches_.find(patch_of(at));
  if (patch == patches_.end()) return;
  std::erase_if(patch->second, [&](const Rooted& each) { return each.at == at; });
  if (patch->second.empty()) patches_.erase(patch);
}

}  // namespace corrie
