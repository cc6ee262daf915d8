#include "corrie/life_view.hpp"

#include <fmt/format.h>

#include "corrie/error.hpp"
#include "life/paths.hpp"
#include "life/senses.hpp"
#include "world/state.hpp"

namespace corrie {
namespace {

// The realm's own, with the caches that are missing or stale made good.
LifeBooks current_books(const RealmSlot& slot, const Entities& entities, RealmIndex index) {
  const LifeColumns columns(entities, index);
  const Terrain& terrain = slot.realm->terrain();
  LifeBooks books = slot.realm->life() != nullptr ? *slot.realm->life() : LifeBooks();
  if (!books.flora || find_tampering(columns, books.accounts, slot.pace.visited).roots) {
    std::vector<Entity> crowded_out;
    books.flora = make_page<Flora>(columns, terrain, crowded_out);
  }
  return books;
}

}  // namespace

struct LifeView::Parts {
  Parts(const WorldState& state, RealmIndex index)
      : books(current_books(state.realms[index], state.population.entities, index)),
        habitat(state.population.entities, index, state.population.flavours,
                state.realms[index].realm->setting(state.jobs),
                state.realms[index].realm->water().cycle(), books) {
    light_creatures(habitat, books.light);
  }

  LifeBooks books;
  Habitat habitat;
};

LifeView::LifeView(const RealmView& realm) {
  static_cast<void>(realm.realm());
  if (store_of(realm.world_->entities()).walks != 0) {
    throw Error("a LifeView cannot be made during a query or a tick; make it between ticks");
  }
  parts_ = std::make_shared<const Parts>(state_of(*realm.world_), realm.id().index);
}

std::vector<Entity> LifeView::at(Int3 voxel) const {
  return parts_->habitat.terrain().bounds().contains(voxel) ? within(box_of(voxel))
                                                            : std::vector<Entity>();
}

std::vector<Entity> LifeView::within(const Box& box) const {
  const Habitat& habitat = parts_->habitat;
  std::vector<Entity> found;
  habitat.crowd.for_each_in(box, [&](const Occupant& each) {
    if (!each.is_tile()) found.push_back(each.entity);
  });
  habitat.flora().for_each_in(box.clipped(habitat.terrain().bounds()),
                              [&](const Flora::Rooted& plant) { found.push_back(plant.entity); });
  std::ranges::sort(found);
  return found;
}

Entity LifeView::holder(Int3 voxel) const {
  const Occupant* const found = parts_->habitat.crowd.holder(voxel);
  return found != nullptr ? found->entity : Entity();
}

std::vector<Entity> LifeView::effects_at(Int3 voxel) const {
  std::vector<Entity> found;
  parts_->habitat.crowd.for_each_at(voxel, [&](const Occupant& each) {
    if (each.is_tile()) found.push_back(each.entity);
  });
  std::ranges::sort(found);
  return found;
}

std::optional<std::vector<Int3>> LifeView::path(const Mover& mover, Int3 from, Int3 to,
                                                std::size_t limit) const {
  Footing footing = parts_->habitat.footing();
  const auto way = find_path(footing, mover, from, to, limit, [](Int3) { return false; });
  if (!way) return std::nullopt;
  return std::vector<Int3>(way->rbegin(), way->rend());
}

Perception LifeView::perceive(Entity creature) const {
  Footing footing = parts_->habitat.footing();
  if (const auto seen = corrie::perceive(parts_->habitat, footing, creature)) return *seen;
  throw Error(fmt::format("entity {} is not a creature on this realm's grid", creature.id()));
}

}  // namespace corrie
