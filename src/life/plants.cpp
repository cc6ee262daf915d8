// Plants change slowly, so each is seen to now and then, for all the time that has passed.
#include "life/stages.hpp"

namespace corrie {
namespace {

constexpr double seedling_vigour = 0.25;  // its share of a grown plant's growth and thirst
constexpr double thirst_at_night = 0.2;
constexpr double wilting_point = 0.1;   // the share of its water below which it suffers
constexpr double drying_of_dead = 0.2;  // the share of its water that it loses, a second

bool is_flooded(const Plant& plant, Footing& footing, Int3 at, double voxel_size) {
  return footing.pool(at).depth() * voxel_size > plant.flood * full_voxel;
}

class Gardener {
 public:
  Gardener(LifeTick& tick, int ticks) : tick_(tick), footing_(tick.footing()), ticks_(ticks) {}

  void tend(Placed who, FlavourId flavour, Growth& growth, Tissue& tissue) {
    const Plant* const plant = tick_.plants[flavour];
    if (plant == nullptr || tick_.ended(who.entity)) return;
    seconds_ = tick_.reckon(growth.reckoned, ticks_);
    dice_ = tick_.dice(purpose("plant"), who.at);
    if (growth.dead) return decay(who, *plant, tissue);

    growth.age += seconds_;
    const double hydration = grow(who.at, *plant, growth, tissue);
    const bool flooded = is_flooded(*plant, footing_, who.at, tick_.setting.voxel_size);
    const bool suffers = flooded || hydration < wilting_point;
    growth.stress = std::max(growth.stress + (suffers ? seconds_ : -seconds_), 0.);

    if (!footing_.open(who.at) || !footing_.grounded(who.at)) {
      kill_plant(tick_, who, DeathCause::burial);
    } else if (growth.stress > plant->endurance) {
      kill_plant(tick_, who, flooded ? DeathCause::drowning : DeathCause::thirst);
    } else if (tissue.biomass < plant->seed / 2) {
      kill_plant(tick_, who, DeathCause::hunger);
    } else if (growth.age > plant->lifespan * longevity(who.at)) {
      kill_plant(tick_, who, DeathCause::age);
    } else if (growth.fruit >= std::max(plant->seed, plant->fruit / 2)) {
      cast_seed(who, flavour, growth, tissue);
    }
  }

 private:
  std::int64_t over_time(double rate) { return whole_units(rate * seconds_, dice_); }

  double light_at(Int3 at) {
    if (light_ == nullptr || !light_->known().contains(at)) {
      light_ = &tick_.land.books.light.keep(tick_.terrain(), at);
    }
    return light_->brightness(at, tick_.day);
  }

  // So that those that came up together do not all die together.
  [[nodiscard]] double longevity(Int3 at) const {
    return 0.5 + random_fraction(tick_.setting.seed, purpose("longevity"), key_of(at));
  }

  // Returns the share of its water that it has.
  double grow(Int3 at, const Plant& plant, Growth& growth, Tissue& tissue) {
    const auto biomass = static_cast<double>(tissue.biomass);
    const double leaves = std::min(seedling_vigour + biomass / plant.size, 1.);
    const double light = light_at(at);

    const auto capacity = static_cast<std::int64_t>(biomass * plant.water);
    const std::int64_t breath =
        over_time(plant.transpiration * leaves * (thirst_at_night + (1 - thirst_at_night) * light));
    tick_.absorb(tissue, at, capacity + breath - tissue.water, true);
    tick_.exhale(tissue, at, breath);
    const double hydration =
        capacity > 0
            ? std::min(static_cast<double>(tissue.water) / static_cast<double>(capacity), 1.)
            : 1;

    constexpr double least_span = 1e-6;
    const double warmth = std::clamp(
        (footing_.kelvin(at) - plant.cold) / std::max(plant.warm - plant.cold, least_span), 0., 1.);
    tick_.burn(tissue, over_time(plant.upkeep * biomass));
    growth.fruit = static_cast<Units>(std::min<std::int64_t>(growth.fruit, tissue.biomass));

    // From half its size, half of what it makes goes to fruit, and all of it once it is grown.
    const std::int64_t made = over_time(plant.growth * leaves * light * warmth * hydration);
    const std::int64_t room = std::max<std::int64_t>(plant.size - tissue.biomass + growth.fruit, 0);
    const std::int64_t ripening = room * 2 > plant.size ? 0 : std::max(made / 2, made - room);
    const std::int64_t fruit =
        std::min<std::int64_t>(ripening, std::max(plant.fruit - growth.fruit, 0));
    growth.fruit += static_cast<Units>(fruit);
    tick_.synthesise(tissue, fruit + std::min(made - fruit, room));
    return hydration;
  }

  // A seed that finds no place stays on the plant.
  void cast_seed(Placed parent, FlavourId flavour, Growth& growth, Tissue& tissue) {
    const Plant& plant = *tick_.plants[flavour];
    const auto stray = [&] {
      return static_cast<int>(dice_.bits() % (2 * plant.spread + 1)) - plant.spread;
    };
    const Int3 aim = parent.at + Int3{stray(), 0, stray()};
    const std::optional<Int3> at = footing_.ground_near(aim);
    if (!at || at->y - aim.y > plant.spread || tick_.flora().find(*at) != nullptr ||
        !can_root(plant, footing_, *at, tick_.setting.voxel_size)) {
      return;
    }
    tick_.land.books.flora.write().set(*at, {});
    growth.fruit -= plant.seed;
    give_birth(tick_, {{}, flavour, middle_of(tick_.terrain(), *at), {parent.entity}},
               split(tissue, plant.seed),
               Growth{.parent = parent.entity, .reckoned = growth.reckoned});
  }

  void decay(Placed who, const Plant& plant, Tissue& tissue) {
    tick_.burn(tissue, over_time(plant.rot * static_cast<double>(tissue.biomass)));
    tick_.exhale(tissue, who.at, over_time(drying_of_dead * static_cast<double>(tissue.water)));
    if (tissue.biomass < plant.seed / 2) tick_.dissolve(who);
  }

  LifeTick& tick_;
  Footing footing_;
  int ticks_;
  double seconds_ = 0;
  Dice dice_{0};
  const Light* light_ = nullptr;  // of the last plant
};

}  // namespace

Tissue grown(const Plant& plant) {
  return {plant.size, static_cast<std::int64_t>(plant.size * plant.water)};
}

bool can_root(const Plant& plant, Footing& footing, Int3 at, double voxel_size) {
  const Int3 ground = footing.matter(at) != 0 ? at : at - upward;
  return ground.y >= 0 && footing.material(ground).permeability > 0 &&
         !is_flooded(plant, footing, at, voxel_size);
}

void kill_plant(LifeTick& tick, Placed plant, DeathCause cause) {
  auto* const growth = tick.write<Growth>(plant.entity);
  if (growth == nullptr || std::exchange(growth->dead, true)) return;
  tick.later.send(Died{.entity = plant.entity,
                       .flavour = tick.flavour_of(plant.entity),
                       .position = middle_of(tick.terrain(), plant.at),
                       .cause = cause,
                       .age = growth->age,
                       .parents = {growth->parent}});
}

void tend_plants(LifeTick& tick, int ticks) {
  Gardener gardener(tick, ticks);
  tick.columns.of<Growth>().for_each([&](ChunkNumber rows, std::span<const Entity> ids) {
    const auto [begin, end] = tick.due(ids.size(), ticks);
    const Position* const positions = tick.columns.of<Position>().in(rows);
    const FlavourId* const flavours = tick.columns.of<FlavourId>().in(rows);
    if (begin == end || positions == nullptr || flavours == nullptr) return;
    auto* const growths = tick.write<Growth>(rows, begin, end);
    auto* const tissues = tick.write<Tissue>(rows, begin, end);
    for (std::size_t row = begin; tissues != nullptr && row < end; ++row) {
      if (const std::optional<Int3> at = voxel_under(tick.terrain(), positions[row])) {
        gardener.tend({ids[row], *at}, flavours[row], growths[row], tissues[row]);
      }
    }
  });
}

}  // namespace corrie
