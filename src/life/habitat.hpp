// All that can be read of a realm's life at one moment. Any number of threads may read it, each
// with a Footing of its own.
#pragma once

#include "core/random.hpp"
#include "life/books.hpp"
#include "life/crowd.hpp"
#include "life/footing.hpp"

namespace corrie {

// Less time than this is what rounding leaves of none.
inline constexpr double instant = 1e-9;

struct Habitat {
  // The books' flora must be up to date before it is read. The rest is borrowed.
  Habitat(const Entities& entities, RealmIndex index, const Flavours& all_flavours,
          const Setting& surroundings, const Cycle& cycle, const LifeBooks& life_books)
      : setting(surroundings),
        water(cycle),
        books(life_books),
        flavours(all_flavours),
        plants(flavours.column<Plant>()),
        creatures(flavours.column<Creature>()),
        weapons(flavours.column<Weapon>()),
        columns(entities, index),
        crowd(columns, setting.terrain, setting.jobs),
        seconds(1 / setting.tick_rate),
        day(daylight(setting.climate, setting.tick, setting.tick_rate)) {}

  [[nodiscard]] const Terrain& terrain() const { return setting.terrain; }
  [[nodiscard]] const Flora& flora() const { return *books.flora; }
  [[nodiscard]] Footing footing() const { return {setting, water}; }

  template <class T>
  [[nodiscard]] const T* get(Entity entity) const {
    return columns.get<T>(entity);
  }
  [[nodiscard]] FlavourId flavour_of(Entity entity) const {
    const auto* const flavour = get<FlavourId>(entity);
    return flavour != nullptr ? *flavour : FlavourId();
  }
  [[nodiscard]] std::optional<Int3> voxel_of(Entity entity) const {
    const auto* const position = get<Position>(entity);
    return position != nullptr ? voxel_under(terrain(), *position) : std::nullopt;
  }
  // Whether it is in a column of chunks that is not resident, where time stands still.
  [[nodiscard]] bool waits(Entity entity) const {
    const auto* const position = terrain().residency() ? get<Position>(entity) : nullptr;
    const auto at = position != nullptr ? voxel_within(terrain(), *position) : std::nullopt;
    return at && !is_resident(terrain(), *at);
  }
  [[nodiscard]] double light_at(Int3 at) const {
    if (const Light* const kept = books.light.find(at)) return kept->brightness(at, day);
    return Light(terrain(), box_of(at)).brightness(at, day);
  }

  // Chance is keyed by place, so that it favours no id, row or direction.
  [[nodiscard]] std::uint64_t lot(std::uint64_t use, Int3 at) const {
    return random_bits(setting.seed, setting.tick, use, key_of(at));
  }
  [[nodiscard]] Dice dice(std::uint64_t use, Int3 at) const { return Dice(lot(use, at)); }

  Setting setting;
  const Cycle& water;
  const LifeBooks& books;
  const Flavours& flavours;
  FlavourColumn<Plant> plants;
  FlavourColumn<Creature> creatures;
  FlavourColumn<Weapon> weapons;
  LifeColumns columns;
  Crowd crowd;
  double seconds;  // in a tick
  double day;
};

// Keeps the light wherever there is a creature.
void light_creatures(const Habitat& habitat, LightMap& light);

// An amount of matter in whole units, which are right on average.
inline std::int64_t whole_units(double amount, Dice& dice) {
  constexpr double most = 1e15;
  return static_cast<std::int64_t>(std::min(amount, most) + dice.fraction());
}

}  // namespace corrie
