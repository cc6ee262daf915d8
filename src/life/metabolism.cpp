// What goes on inside creatures and their remains. Each tick reckons with a slice of their rows.
#include "life/senses.hpp"
#include "life/stages.hpp"

namespace corrie {
namespace {

constexpr int creature_ticks = 16;  // between one reckoning of a creature and the next

// Speed and strength cost by their squares, so that no trait is best at its limit.
double cost_of(const Traits& traits) {
  return (1 + traits.speed * traits.speed + traits.strength * traits.strength + traits.sight) / 4;
}

// Some rows of one chunk. Nothing else is written while they live, so slices run side by side.
class Brood {
 public:
  Brood(LifeTick& tick, ChunkNumber rows, std::span<const Entity> ids, Slice slice)
      : ids_(ids),
        slice_(slice),
        flavours_(tick.columns.of<FlavourId>().in(rows)),
        positions_(tick.columns.of<Position>().in(rows)),
        movers_(tick.columns.of<Mover>().in(rows)),
        traits_(tick.columns.of<Traits>().in(rows)),
        vitals_(tick.write<Vitals>(rows, slice.begin, slice.end)),
        tissues_(tick.write<Tissue>(rows, slice.begin, slice.end)),
        healths_(tick.write<Health>(rows, slice.begin, slice.end)) {}

  void live(const LifeTick& tick) {
    if (flavours_ == nullptr || positions_ == nullptr || movers_ == nullptr || traits_ == nullptr ||
        tissues_ == nullptr || healths_ == nullptr) {
      return;
    }
    Footing footing = tick.footing();
    for (std::size_t row = slice_.begin; row < slice_.end; ++row) {
      const Creature* const kind = tick.creatures[flavours_[row]];
      const std::optional<Int3> at = voxel_under(tick.terrain(), positions_[row]);
      if (kind == nullptr || !at || tick.ended(ids_[row])) continue;
      seconds_ = tick.reckon(vitals_[row].reckoned, creature_ticks);
      spend(*kind, row, *at, tick.dice(purpose("metabolism"), *at));
      fare(*kind, row, *at, footing);
      Spot& well = vitals_[row].well;
      if (well.y >= 0 && is_adjacent(well - *at) && !water_at_hand(tick, footing, *at)) {
        well = Vitals().well;
      }
    }
  }

  void report(LifeTick& tick) const {
    tick.land.books.accounts.biomass_removed += burnt_;
    for (const Breath& breath : breaths_) tick.breathe(breath);
    for (const LifeTick::Death& death : deaths_) {
      if (tick.end(death.entity)) tick.deaths.push_back(death);
    }
  }

 private:
  void spend(const Creature& kind, std::size_t row, Int3 at, Dice dice) {
    Vitals& vitals = vitals_[row];
    Tissue& tissue = tissues_[row];
    vitals.age += seconds_;
    vitals.barren = std::max(vitals.barren - seconds_, 0.);
    const double digested = std::min<double>(vitals.stomach, std::ceil(kind.digestion * seconds_));
    vitals.stomach -= static_cast<Units>(digested);
    const double cost = digested * (1 - kind.efficiency) + std::exchange(vitals.exertion, 0) +
                        kind.upkeep * cost_of(traits_[row]) * seconds_;
    // It never burns its own frame, which is what it leaves when it dies.
    const std::int64_t stored = std::max<std::int64_t>(energy_of(kind, tissue, vitals), 0);
    const std::int64_t burnt = std::clamp(whole_units(cost, dice),
                                          std::max<std::int64_t>(stored - kind.reserve, 0), stored);
    tissue.biomass -= burnt;
    burnt_ += burnt;

    const std::int64_t breath = std::clamp(whole_units(kind.thirst * seconds_, dice),
                                           tissue.water - kind.water, tissue.water);
    tissue.water -= breath;
    if (breath > 0) breaths_.push_back({at, breath});
  }

  void fare(const Creature& kind, std::size_t row, Int3 at, Footing& footing) {
    Health& health = healths_[row];
    if (vitals_[row].age > kind.lifespan) return deaths_.push_back({ids_[row], DeathCause::age});
    if (health.current <= 0) return deaths_.push_back({ids_[row], DeathCause::other});

    const Int3 above = at + upward;
    const bool trapped = movers_[row].swim == 0 || !footing.open(above);
    std::optional<DeathCause> want;
    if (energy_of(kind, tissues_[row], vitals_[row]) <= 0) want = DeathCause::hunger;
    if (tissues_[row].water == 0 && kind.water > 0) want = DeathCause::thirst;
    if (trapped && footing.wet(at) && footing.pool(at).level >= above.y * full_voxel) {
      want = DeathCause::drowning;
    }
    if (!want) {
      const double healed = std::min(health.current + kind.healing * seconds_, health.max);
      health.current = std::max(health.current, healed);
      return;
    }
    health.current = std::max(health.current - kind.starving * seconds_, 0.);
    if (health.current == 0) deaths_.push_back({ids_[row], *want});
  }

  std::span<const Entity> ids_;
  Slice slice_;
  const FlavourId* flavours_;
  const Position* positions_;
  const Mover* movers_;
  const Traits* traits_;
  Vitals* vitals_;
  Tissue* tissues_;
  Health* healths_;
  double seconds_ = 0;  // that have passed for the row in hand

  std::int64_t burnt_ = 0;
  std::vector<Breath> breaths_;
  std::vector<LifeTick::Death> deaths_;
};

void rot(LifeTick& tick, Entity remains) {
  const std::optional<Int3> at = tick.voxel_of(remains);
  auto* const tissue = tick.write<Tissue>(remains);
  if (!at || tissue == nullptr || tick.ended(remains)) return;
  const double share = tick.get<Remains>(remains)->rot * creature_ticks * tick.seconds;
  Dice dice = tick.dice(purpose("rot"), *at);
  tick.burn(*tissue, whole_units(static_cast<double>(tissue->biomass) * share, dice));
  tick.exhale(*tissue, *at, whole_units(static_cast<double>(tissue->water) * share, dice));
  constexpr std::int64_t crumb = 500;
  if (share > 0 && tissue->biomass < crumb) tick.dissolve({remains, *at});
}

}  // namespace

void metabolise(LifeTick& tick) {
  std::vector<Brood> broods;
  tick.columns.of<Vitals>().for_each([&](ChunkNumber rows, std::span<const Entity> ids) {
    const Slice due = tick.due(ids.size(), creature_ticks);
    if (due.begin < due.end) broods.emplace_back(tick, rows, ids, due);
  });
  constexpr std::size_t few = 4;
  tick.setting.jobs.for_each(
      broods.size(), [&](std::size_t index) { broods[index].live(tick); }, few);
  for (const Brood& brood : broods) brood.report(tick);

  tick.columns.of<Remains>().for_each([&](ChunkNumber /*rows*/, std::span<const Entity> ids) {
    const Slice due = tick.due(ids.size(), creature_ticks);
    for (std::size_t row = due.begin; row < due.end; ++row) rot(tick, ids[row]);
  });
}

}  // namespace corrie
