#include "life/senses.hpp"

namespace corrie {
namespace {

using Sort = Occupant::Sort;

class Eyes {
 public:
  Eyes(const Habitat& habitat, Footing& footing, Int3 at, double range)
      : habitat_(habitat),
        footing_(footing),
        at_(at),
        reach_(static_cast<int>(range)),
        range_squared_(static_cast<std::int64_t>(range * range)),
        lot_(habitat.lot(purpose("sight"), at)) {}

  [[nodiscard]] Int3 at() const { return at_; }
  [[nodiscard]] int reach() const { return reach_; }
  [[nodiscard]] bool in_range(Int3 at) const { return length_squared(at - at_) <= range_squared_; }

  // Equally near things are told apart by lot, so the order of looking does not matter.
  [[nodiscard]] bool is_nearer(Int3 at, const std::optional<Sighting>& best) const {
    if (!best) return in_range(at);
    const std::int64_t closer = length_squared(best->offset) - length_squared(at - at_);
    return closer != 0 ? closer > 0
                       : scramble(lot_ + key_of(at)) < scramble(lot_ + key_of(at_ + best->offset));
  }
  void notice(Int3 at, Entity entity, std::optional<Sighting>& best) {
    if (!is_nearer(at, best) || !footing_.in_view(at_, at)) return;
    best = {at - at_, entity, is_adjacent(at - at_)};
  }

  // Most grazers have food at their feet, so a glance comes before the search.
  void look_for_plants(const Creature& kind, std::optional<Sighting>& best) {
    const auto grazes = [&](FlavourId food) { return habitat_.creatures[food] == nullptr; };
    if (std::ranges::none_of(kind.eats, grazes)) return;
    for (const int reach : {std::min(reach_, 1), reach_}) {
      habitat_.flora().for_each_in(field(reach), [&](const Flora::Rooted& plant) {
        if (is_nearer(plant.at, best) && edible(habitat_, kind, plant.entity) * 4 > kind.bite) {
          notice(plant.at, plant.entity, best);
        }
      });
      if (best && best->in_reach) return;
    }
  }

  void look_for_water(int reach, std::optional<Sighting>& best) {
    const auto look = [&](int x, int z, const Wetness& pool) {
      // The voxel in which something would stand to drink it.
      const int y = std::clamp(at_.y, (pool.floor + full_voxel / 2 - 1) / full_voxel,
                               (pool.level + full_voxel / 2) / full_voxel);
      notice({x, y, z}, {}, best);
    };
    footing_.water().for_each_pool(field(std::min(reach, reach_)), at_.y, shallowest_drink, look);
  }

 private:
  [[nodiscard]] Box field(int reach) const {
    return box_round(at_, reach).clipped(habitat_.terrain().bounds());
  }

  const Habitat& habitat_;
  Footing& footing_;
  Int3 at_;
  int reach_;
  std::int64_t range_squared_;
  std::uint64_t lot_;
};

void look_at_others(const Habitat& habitat, Eyes& eyes, Entity self, FlavourId flavour,
                    Perception& seen) {
  const Creature& kind = *habitat.creatures[flavour];
  const Box earshot = box_round(eyes.at(), std::max(eyes.reach(), static_cast<int>(kind.sight)));
  habitat.crowd.for_each_in(earshot, [&](const Occupant& other) {
    if (other.entity == self) return;
    const bool is_kin = other.sort == Sort::creature && other.flavour == flavour;
    if (is_kin && length_of(other.at - eyes.at()) <= kind.sight) ++seen.kin;
    if (!eyes.in_range(other.at)) return;
    if (other.sort == Sort::hazard) eyes.notice(other.at, other.entity, seen.threat);
    if (other.sort == Sort::remains && edible(habitat, kind, other.entity) > 0) {
      eyes.notice(other.at, other.entity, seen.food);
    }
    if (other.sort != Sort::creature) return;
    if (is_kin) return eyes.notice(other.at, other.entity, seen.mate);
    if (is_in_diet(habitat, kind, other.flavour)) eyes.notice(other.at, other.entity, seen.prey);
    const Creature* const theirs = habitat.creatures[other.flavour];
    if (theirs != nullptr && is_in_diet(habitat, *theirs, flavour)) {
      eyes.notice(other.at, other.entity, seen.threat);
    }
  });
}

double range_of_sight(const Creature& kind, const Traits& traits, double light) {
  return kind.sight * std::clamp(traits.sight, 0., Traits::range.max) * (1 + light) / 2;
}

double share(double part, double whole) {
  return whole > 0 ? std::clamp(part / whole, 0., 1.) : 1;
}

}  // namespace

// One search of the patches round it costs less than a look at each of eight voxels.
OpenSteps open_steps(const Habitat& habitat, Footing& footing, const Mover& mover, Int3 at) {
  OpenSteps open{};
  std::array<Int3, compass.size()> ends;
  for (std::size_t point = 0; point < compass.size(); ++point) {
    const std::optional<Stride> stride = footing.stride(mover, at, compass[point]);
    open[point] = stride.has_value();
    ends[point] = stride ? stride->to : at;
  }
  Box near = box_round(at, 1);
  near.high.y += mover.jump;
  habitat.crowd.for_each_in(near, [&](const Occupant& other) {
    for (std::size_t point = 0; point < compass.size(); ++point) {
      if (other.takes_room() && other.at == ends[point]) open[point] = false;
    }
  });
  return open;
}

bool is_in_diet(const Habitat& habitat, const Creature& eater, FlavourId food) {
  for (; food; food = habitat.flavours.base(food)) {
    if (std::ranges::count(eater.eats, food) > 0) return true;
  }
  return false;
}

[[gnu::flatten]] std::int64_t edible(const Habitat& habitat, const Creature& eater, Entity food) {
  const auto* const tissue = habitat.get<Tissue>(food);
  if (tissue == nullptr) return 0;
  if (const auto* const growth = habitat.get<Growth>(food)) {
    const FlavourId flavour = habitat.flavour_of(food);
    const Plant* const plant = habitat.plants[flavour];
    if (plant == nullptr || growth->dead || !is_in_diet(habitat, eater, flavour)) return 0;
    return std::min(std::max<std::int64_t>(growth->fruit, tissue->biomass - plant->roots),
                    tissue->biomass);
  }
  const auto* const remains = habitat.get<Remains>(food);
  return remains != nullptr && is_in_diet(habitat, eater, remains->of) ? tissue->biomass : 0;
}

std::optional<Int3> water_at_hand(const Habitat& habitat, Footing& footing, Int3 at) {
  std::optional<Sighting> found;
  Eyes(habitat, footing, at, next_to).look_for_water(1, found);
  return found ? std::optional(at + found->offset) : std::nullopt;
}

std::optional<Perception> perceive(const Habitat& habitat, Footing& footing, Entity creature,
                                   Attention attention) {
  const FlavourId flavour = habitat.flavour_of(creature);
  const Creature* const kind = habitat.creatures[flavour];
  const std::optional<Int3> at = habitat.voxel_of(creature);
  const auto* const mover = habitat.get<Mover>(creature);
  const auto* const transit = habitat.get<Transit>(creature);
  const auto* const tissue = habitat.get<Tissue>(creature);
  const auto* const vitals = habitat.get<Vitals>(creature);
  const auto* const traits = habitat.get<Traits>(creature);
  const auto* const health = habitat.get<Health>(creature);
  if (kind == nullptr || !at || mover == nullptr || transit == nullptr || tissue == nullptr ||
      vitals == nullptr || traits == nullptr || health == nullptr) {
    return std::nullopt;
  }

  Perception seen = {
      .ready = is_free(*transit, habitat.seconds),
      .fertile = is_fertile(*kind, *tissue, *vitals),
      .needs_mate = kind->mates,
      .health = share(health->current, health->max),
      .energy = share(static_cast<double>(energy_of(*kind, *tissue, *vitals)), kind->reserve),
      .hunger = 1 - share(vitals->stomach, kind->stomach),
      .thirst = 1 - share(static_cast<double>(tissue->water), kind->water),
      .light = habitat.light_at(*at),
      .facing = transit->facing};
  if (vitals->well.y >= 0) seen.well = vitals->well - *at;
  if (attention == Attention::full) seen.open = open_steps(habitat, footing, *mover, *at);

  Eyes eyes(habitat, footing, *at, range_of_sight(*kind, *traits, seen.light));
  look_at_others(habitat, eyes, creature, flavour, seen);
  const Interests wanted = attention == Attention::instinctive
                               ? interests_of(seen)
                               : Interests{true, attention == Attention::full};
  if (wanted.food) eyes.look_for_plants(*kind, seen.food);
  if (wanted.water_at_hand) eyes.look_for_water(wanted.water_afar ? eyes.reach() : 1, seen.water);
  seen.crowded = seen.kin - (kind->mates ? 1 : 0) >= kind->crowd;
  if (seen.prey) {
    const Weapon* const weapon = habitat.weapons[flavour];
    seen.prey->in_reach = weapon != nullptr && length_of(seen.prey->offset) <= weapon->range;
  }
  return seen;
}

}  // namespace corrie
