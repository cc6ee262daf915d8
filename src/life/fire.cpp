// A fire is a tile effect that lives on the fuel in its voxel: a dry plant, or flammable terrain.
#include "life/stages.hpp"

namespace corrie {
namespace {

constexpr int fire_ticks = 4;           // between one look at the fires and the next
constexpr double plant_burning = 4000;  // units a second
constexpr double solid_burning = 100'000;
constexpr double sparks = 16;   // a second, each into one of the voxels round it
constexpr double tinder = 0.5;  // a living plant burns with less than this share of its water
constexpr Energy heat_of_fuel = 4000;  // for a unit

class Fires {
 public:
  explicit Fires(LifeTick& tick)
      : tick_(tick), footing_(tick.footing()), seconds_(fire_ticks * tick.seconds) {}

  void burn(const Occupant& fire) {
    const Int3 at = fire.at;
    const Entity plant = dry_plant(at);
    const Units timber = flammable_solid(at);
    if (is_wet(at) || (!plant && timber == 0) || !alight_.insert(key_of(at)).second) {
      return tick_.later.destroy(fire.entity);
    }
    Dice dice = tick_.dice(purpose("fire"), at);
    if (plant) {
      kill_plant(tick_, {plant, at}, DeathCause::fire);
      Tissue& tissue = *tick_.write<Tissue>(plant);
      const std::int64_t burnt =
          std::min(whole_units(plant_burning * seconds_, dice), tissue.biomass);
      tick_.burn(tissue, burnt);
      tick_.warm(at, burnt * heat_of_fuel);
      if (tissue.biomass == 0) tick_.dissolve({plant, at});
    } else {
      const auto burnt = static_cast<Units>(
          std::min<std::int64_t>(whole_units(solid_burning * seconds_, dice), timber));
      tick_.warm(at, burnt * heat_of_fuel);
      charred_.emplace_back(at, timber - burnt);
    }
    const auto stray = [&] { return static_cast<int>(dice.bits() % 3) - 1; };
    constexpr std::int64_t most_sparks = 100;
    for (auto left = std::min(whole_units(sparks * seconds_, dice), most_sparks); left > 0;
         --left) {
      sparks_.push_back(at + Int3{stray(), stray(), stray()});
    }
  }

  // The terrain changes last, since that spoils the footing.
  void finish() {
    for (const Int3 at : sparks_) {
      if (!footing_.inside(at) || is_wet(at) || (!dry_plant(at) && flammable_solid(at) == 0)) {
        continue;
      }
      if (alight_.insert(key_of(at)).second) {
        tick_.later.spawn(middle_of(tick_.terrain(), at), flame());
      }
    }
    Terrain& terrain = tick_.land.terrain;
    for (const auto& [at, left] : charred_) {
      if (biomass_in(at) == 0) {
        tick_.edits.push_back(terrain.set({.region = box_of(at), .solid = left}));
        continue;
      }
      const Units burnt = biomass_in(at) - left;
      tick_.shift_timber(-burnt);
      tick_.land.books.accounts.biomass_removed += burnt;
      tick_.edits.push_back(left > 0 ? terrain.set({.region = box_of(at), .biomass = left})
                                     : terrain.fill(box_of(at), material::air));
    }
  }

 private:
  // Rain lies on the ground at its foot, or on top of the solid that burns.
  bool is_wet(Int3 at) { return footing_.pool(at).depth() > 0; }

  [[nodiscard]] Entity dry_plant(Int3 at) const {
    const Flora::Rooted* const rooted = tick_.flora().find(at);
    const Entity entity = rooted != nullptr ? rooted->entity : Entity();
    const Plant* const plant = tick_.plants[tick_.flavour_of(entity)];
    if (plant == nullptr) return {};
    const Tissue& tissue = *tick_.get<Tissue>(entity);
    const bool dry = static_cast<double>(tissue.water) <=
                     tinder * plant->water * static_cast<double>(tissue.biomass);
    return dry || tick_.get<Growth>(entity)->dead ? entity : Entity();
  }

  [[nodiscard]] Units biomass_in(Int3 at) const {
    return static_cast<Units>(tick_.terrain().get(Layer::biomass, at));
  }
  // Its biomass or, if it has none, the solid itself.
  Units flammable_solid(Int3 at) {
    if (!footing_.material(at).flammable) return 0;
    return biomass_in(at) > 0 ? biomass_in(at) : solid_in(footing_.matter(at));
  }

  LifeTick& tick_;
  Footing footing_;
  double seconds_;
  std::unordered_set<std::uint64_t> alight_;
  std::vector<Int3> sparks_;
  std::vector<std::pair<Int3, Units>> charred_;  // with the fuel that each has left
};

}  // namespace

TileEffect flame() {
  constexpr double for_ever = 1e9;
  return {{.name = "fire", .seconds = for_ever, .damage = 20, .harm = Harm::fire}, true};
}

void spread_fire(LifeTick& tick) {
  if (tick.crowd.tiles().empty() || tick.setting.tick % fire_ticks != 0) return;
  Fires fires(tick);
  for (const Occupant& tile : tick.crowd.tiles()) {
    if (tile.is_tile() && tick.get<TileEffect>(tile.entity)->burns) fires.burn(tile);
  }
  fires.finish();
}

}  // namespace corrie
