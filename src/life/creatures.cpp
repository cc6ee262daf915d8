// Births and deaths.
#include "life/senses.hpp"
#include "life/stages.hpp"

namespace corrie {
namespace {

Traits inherit(const Traits& mother, const Traits& father, double mutation, Dice& dice) {
  Traits child;
  for (const auto trait : {&Traits::speed, &Traits::sight, &Traits::strength}) {
    const double inherited = (dice.fraction() < 0.5 ? mother : father).*trait;
    child.*trait = std::clamp(inherited * (1 + dice.between(-mutation, mutation)),
                              Traits::range.min, Traits::range.max);
  }
  return child;
}

std::optional<Int3> claim_cradle(LifeTick& tick, Placed mother, Dice& dice) {
  Footing footing = tick.footing();
  const std::uint64_t first = dice.bits() % compass.size();
  for (std::size_t point = 0; point < compass.size(); ++point) {
    const auto stride = footing.stride(*tick.get<Mover>(mother.entity), mother.at,
                                       compass[(first + point) % compass.size()]);
    if (stride && tick.claim(stride->rest)) return stride->rest;
  }
  return std::nullopt;
}

}  // namespace

Tissue grown(const Creature& creature) {
  return {std::int64_t{creature.size} + creature.reserve / 2, creature.water};
}

void breed(LifeTick& tick, Placed mother, Entity mate) {
  const FlavourId flavour = tick.flavour_of(mother.entity);
  const Creature* const kind = tick.creatures[flavour];
  const auto* const own = tick.get<Traits>(mother.entity);
  auto* const vitals = tick.write<Vitals>(mother.entity);
  auto* const tissue = tick.write<Tissue>(mother.entity);
  if (kind == nullptr || own == nullptr || vitals == nullptr || tissue == nullptr) return;
  const auto* const other = tick.flavour_of(mate) == flavour ? tick.get<Traits>(mate) : nullptr;
  if (!is_fertile(*kind, *tissue, *vitals) || (kind->mates && other == nullptr)) return;
  Dice dice = tick.dice(purpose("breed"), mother.at);
  const std::optional<Int3> cradle = claim_cradle(tick, mother, dice);
  if (!cradle) return;

  vitals->barren = kind->gestation;
  Born born = {.flavour = flavour,
               .position = middle_of(tick.terrain(), *cradle),
               .parents = {mother.entity, other != nullptr ? mate : Entity()},
               .traits = inherit(*own, other != nullptr ? *other : *own, kind->mutation, dice)};
  give_birth(tick, born, split(*tissue, birth_weight(*kind)),
             Vitals{.well = vitals->well, .parents = born.parents}, born.traits);
}

void bury_the_dead(LifeTick& tick) {
  for (const auto& [entity, cause, killer] : tick.deaths) {
    const auto or_default = [&, id = entity]<class T>(T fallback) {
      const T* const own = tick.get<T>(id);
      return own != nullptr ? *own : fallback;
    };
    const FlavourId flavour = tick.flavour_of(entity);
    const Vitals vitals = or_default(Vitals());
    const Position position = or_default(Position());
    const Tissue tissue = or_default(Tissue());
    tick.later.send(Died{entity, flavour, position, cause, killer, vitals.age, vitals.parents,
                         or_default(Traits())});
    tick.later.destroy(entity);
    if (tissue.biomass == 0 && tissue.water == 0) continue;
    const Creature* const kind = tick.creatures[flavour];
    tick.later.spawn(
        position, tissue, Remains{flavour, kind != nullptr ? kind->rot : Remains().rot},
        Mover{.kind = MoverKind::item, .mass = or_default(Mover()).mass}, Transit(), Velocity());
  }
}

}  // namespace corrie
