// Blows, and the effects that lie on entities and on voxels.
#include "life/stages.hpp"

namespace corrie {
namespace {

double stopped_by(const Armour& armour, Harm kind) {
  return std::array{armour.blunt, armour.cut, armour.pierce, armour.fire,
                    armour.poison}[static_cast<std::size_t>(kind)];
}

void take_effect(LifeTick& tick, Entity entity, const Status& status) {
  const double seconds = std::min(tick.seconds, status.seconds);
  if (status.healing > 0 && !tick.ended(entity)) {
    if (auto* const health = tick.write<Health>(entity)) {
      health->current = std::min(health->current + status.healing * seconds, health->max);
    }
  }
  wound(tick, {entity, status.harm == Harm::fire ? DeathCause::fire : DeathCause::effect},
        status.damage * seconds, status.harm);
}

void run_statuses(LifeTick& tick) {
  tick.columns.of<Statuses>().for_each([&](ChunkNumber /*rows*/, std::span<const Entity> ids) {
    for (std::size_t row = 0; row < ids.size(); ++row) {
      if (tick.waits(ids[row])) continue;
      std::vector<Status>& all = tick.write<Statuses>(ids[row])->all;
      for (Status& status : all) {
        take_effect(tick, ids[row], status);
        status.seconds -= tick.seconds;
      }
      std::erase_if(all, [](const Status& status) { return status.seconds <= instant; });
      if (!all.empty()) continue;
      tick.later.call([entity = ids[row]](Entities& entities) {
        const auto* const left = entities.get<Statuses>(entity);
        if (left != nullptr && left->all.empty()) entities.remove<Statuses>(entity);
      });
    }
  });
}

void run_tiles(LifeTick& tick) {
  for (const Occupant& tile : tick.crowd.tiles()) {
    if (tick.waits(tile.entity)) continue;
    Status& status = tick.write<TileEffect>(tile.entity)->status;
    const auto act_on = [&](const Occupant& each) {
      if (each.is_tile() || length_squared(each.at - tile.at) > 1) return;
      take_effect(tick, each.entity, status);
    };
    // No one is inside a wall that burns, so it reaches those who touch it.
    if (tile.is_tile() && tick.get<TileEffect>(tile.entity)->burns &&
        mostly_solid(tick.terrain().matter().get(tile.at))) {
      tick.crowd.for_each_in(box_round(tile.at, 1), act_on);
    } else if (tile.is_tile()) {
      tick.crowd.for_each_at(tile.at, act_on);
    }
    status.seconds = std::max(status.seconds - tick.seconds, 0.);
    if (status.seconds <= instant && tick.end(tile.entity)) tick.later.destroy(tile.entity);
  }
}

}  // namespace

void afflict(Entities& entities, Entity entity, const Status& status) {
  if (entities.get<Statuses>(entity) == nullptr) entities.add<Statuses>(entity);
  std::vector<Status>& all = entities.write<Statuses>(entity)->all;
  if (std::ranges::count(all, status.name, &Status::name) < status.stacks) {
    return all.push_back(status);
  }
  const auto time_left = [&](const Status& each) {
    return std::pair(each.name != status.name, each.seconds);
  };
  *std::ranges::min_element(all, {}, time_left) = status;
}

void wound(LifeTick& tick, const LifeTick::Death& victim, double damage, std::optional<Harm> kind) {
  if (damage <= 0 || tick.get<Health>(victim.entity) == nullptr) return;
  const auto* const armour = tick.flavours.get<Armour>(tick.flavour_of(victim.entity));
  if (kind && armour != nullptr) damage *= 1 - stopped_by(*armour, *kind);
  Health& health = *tick.write<Health>(victim.entity);
  health.current = std::max(health.current - damage, 0.);
  if (health.current == 0 && tick.get<Mover>(victim.entity) != nullptr && tick.end(victim.entity)) {
    tick.deaths.push_back(victim);
  }
}

void strike(LifeTick& tick, Entity attacker, const Weapon& weapon, Entity victim) {
  const auto* const traits = tick.get<Traits>(attacker);
  wound(tick, {victim, DeathCause::attack, attacker},
        weapon.damage * (traits != nullptr ? traits->strength : 1), weapon.harm);
  if (weapon.status.seconds <= 0) return;
  tick.later.call([victim, status = weapon.status](Entities& entities) {
    if (entities.alive(victim)) afflict(entities, victim, status);
  });
}

void apply_effects(LifeTick& tick) {
  run_statuses(tick);
  run_tiles(tick);
}

}  // namespace corrie
