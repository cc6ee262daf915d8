#include "render/entity_view.hpp"

namespace corrie::view {
namespace {

template <class Visit>
void for_each_chunk(const Viewing& viewing, const Visit& visit) {
  for (const detail::Table& table :
       store_of(viewing.world.entities()).tables.in(viewing.id.index)) {
    for (const std::uint32_t chunk : table.chunks) visit(chunk);
  }
}

}  // namespace

void EntityView::add_outlines(const Viewing& viewing, const Relief& relief,
                              std::vector<dvec3>& points) {
  Aabb land;
  for (const dvec3 point : points) land.include(point);
  // Floats are used from the first entity, since the camera has yet to be placed.
  Viewing near = viewing;
  draw::Frame frame = {.land = {static_cast<float>(viewing.voxel())}};
  bool has_origin = false;
  wardrobe_.update(viewing.world);
  for_each_chunk(viewing, [&](std::uint32_t chunk) {
    const auto* const first = Rows(viewing.world.entities(), chunk).get<Position>();
    if (first == nullptr) return;
    if (!std::exchange(has_origin, true) && std::abs(first->x) + std::abs(first->z) > 1e4) {
      near.origin = glm::clamp(mesh::from(*first) / viewing.voxel(), -1e9, 1e9);
    }
    for (const BatchPtr& batch : Cast(near, relief, wardrobe_, frame, chunk).batches()) {
      for (const Aabb& box : batch->clusters) {
        for (int corner = 0; corner < 8 && !box.empty(); ++corner) {
          const dvec3 point = dvec3(box.corner(corner)) + dvec3(near.origin) * viewing.voxel();
          if (land.empty() || land.distance_to(point) < 2 * glm::length(land.half()))
            points.push_back(point);
        }
      }
    }
  });
}

void EntityView::add_to(draw::Frame& frame, const Viewing& viewing, const Relief& relief) {
  const Hash clothes = wardrobe_.update(viewing.world);
  std::map<std::uint32_t, Kept> now;
  for_each_chunk(viewing, [&](std::uint32_t chunk) {
    Cast cast(viewing, relief, wardrobe_, frame, chunk);
    const Rows& rows = cast.rows();
    const Hash setting = cast.setting() == 0 ? 0 : cast.setting() + 2 * clothes;
    Kept& kept = now[chunk] = std::exchange(kept_[chunk], {});
    if (kept.setting == 0 || kept.setting != setting || !kept.ids.shares_with(rows.ids()) ||
        !std::ranges::equal(kept.columns, rows.pages(), &Page<detail::Column>::shares_with)) {
      const std::size_t joints = frame.joints.size();
      kept = {rows.ids(), rows.pages(), setting, cast.batches()};
      if (frame.joints.size() != joints) kept.setting = 0;  // they belong to this frame
    }
    frame.batches.insert(frame.batches.end(), kept.batches.begin(), kept.batches.end());
    if (frame.effects.particles) cast.add_fountains();
  });
  kept_ = std::move(now);
}

}  // namespace corrie::view
