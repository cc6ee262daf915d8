// A creature's life from birth to rot: all of it that is not a deed.
#include "life/senses.hpp"
#include "life/stages.hpp"

namespace corrie {
namespace {

constexpr int creature_ticks = 16;  // between one reckoning of a creature and the next

// Calls visit(entity) for the share of the rows with a T whose turn it is.
template <class T, class Visit>
void for_each_due(LifeTick& tick, const Visit& visit) {
  const std::size_t turn = tick.setting.tick % creature_ticks;
  tick.columns.of<T>().for_each([&](ChunkNumber /*rows*/, std::span<const Entity> ids) {
    const std::size_t end = ids.size() * (turn + 1) / creature_ticks;
    for (std::size_t row = ids.size() * turn / creature_ticks; row < end; ++row) {
      const std::optional<Int3> at = tick.voxel_of(ids[row]);
      if (at && !tick.ended(ids[row]) && tick.get<Tissue>(ids[row]) != nullptr) {
        visit(Placed{ids[row], *at});
      }
    }
  });
}

// Speed and strength cost by their squares, so that no trait is best at its limit.
double cost_of(const Traits& traits) {
  return (1 + traits.speed * traits.speed + traits.strength * traits.strength + traits.sight) / 4;
}

void live(LifeTick& tick, Footing& footing, Placed who) {
  const Creature* const kind = tick.creatures[tick.flavour_of(who.entity)];
  const auto* const traits = tick.get<Traits>(who.entity);
  if (kind == nullptr || traits == nullptr || tick.get<Health>(who.entity) == nullptr) return;
  Vitals& vitals = *tick.write<Vitals>(who.entity);
  Tissue& tissue = *tick.write<Tissue>(who.entity);
  const double seconds = creature_ticks * tick.seconds;
  Dice dice = tick.dice(purpose("metabolism"), who.at);

  vitals.age += seconds;
  vitals.barren = std::max(vitals.barren - seconds, 0.);
  const double digested = std::min<double>(vitals.stomach, std::ceil(kind->digestion * seconds));
  vitals.stomach -= static_cast<Units>(digested);
  const double burnt = digested * (1 - kind->efficiency) + std::exchange(vitals.exertion, 0) +
                       kind->upkeep * cost_of(*traits) * seconds;
  // It never burns its own frame, which is what it leaves when it dies.
  const std::int64_t stored = std::max<std::int64_t>(energy_of(*kind, tissue, vitals), 0);
  tick.burn(tissue, std::clamp(whole_units(burnt, dice),
                               std::max<std::int64_t>(stored - kind->reserve, 0), stored));
  tick.exhale(tissue, who.at,
              std::max(whole_units(kind->thirst * seconds, dice), tissue.water - kind->water));

  if (vitals.well.y >= 0 && is_adjacent(vitals.well - who.at) &&
      !water_at_hand(tick, footing, who.at)) {
    vitals.well = Vitals().well;
  }

  Health& health = *tick.write<Health>(who.entity);
  const bool old = vitals.age > kind->lifespan;
  if (old || health.current <= 0) {
    tick.end(who.entity);
    return tick.deaths.push_back({who.entity, old ? Cause::age : Cause::other});
  }
  const auto* const mover = tick.get<Mover>(who.entity);
  const Int3 above = who.at + upward;
  const bool trapped = mover == nullptr || mover->swim == 0 || !footing.open(above);
  std::optional<Cause> want;
  if (energy_of(*kind, tissue, vitals) <= 0) want = Cause::hunger;
  if (tissue.water == 0 && kind->water > 0) want = Cause::thirst;
  if (trapped && footing.pool(who.at).level >= above.y * full_voxel && footing.wet(who.at)) {
    want = Cause::drowning;
  }
  if (want) return wound(tick, {who.entity, *want}, kind->starving * seconds);
  health.current =
      std::max(health.current, std::min(health.current + kind->healing * seconds, health.max));
}

void rot(LifeTick& tick, Placed remains) {
  const double share = tick.get<Remains>(remains.entity)->rot * creature_ticks * tick.seconds;
  Tissue& tissue = *tick.write<Tissue>(remains.entity);
  Dice dice = tick.dice(purpose("rot"), remains.at);
  tick.burn(tissue, whole_units(static_cast<double>(tissue.biomass) * share, dice));
  tick.exhale(tissue, remains.at, whole_units(static_cast<double>(tissue.water) * share, dice));
  constexpr std::int64_t crumb = 500;
  if (share > 0 && tissue.biomass < crumb) tick.dissolve(remains);
}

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

void metabolise(LifeTick& tick) {
  Footing footing = tick.footing();
  for_each_due<Vitals>(tick, [&](Placed who) { live(tick, footing, who); });
  for_each_due<Remains>(tick, [&](Placed remains) { rot(tick, remains); });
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
