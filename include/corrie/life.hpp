// Plants and creatures. A flavour with the invariant `plant` or `creature` is a species, and its
// entities get the components below. Biomass and water are in units, and rates are by the second.
//
// The slow processes visit a slice of the rows in each tick. An Entity in a field or an event, such
// as a parent, may be gone by the time it is read.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "corrie/combat.hpp"
#include "corrie/describe.hpp"
#include "corrie/movement.hpp"
#include "corrie/schema.hpp"

namespace corrie {

// All the matter in a plant, a creature or its remains. One that is spawned with no biomass is
// given a grown one's, and its water, in its first tick.
struct Tissue {
  std::int64_t biomass = 0, water = 0;

  static auto describe() {
    return Record<Tissue>("tissue")
        .field("biomass", &Tissue::biomass, {0, 1e12})
        .field("water", &Tissue::water, {0, 1e12});
  }
};

struct Plant {
  Units size = 20'000;        // its biomass when grown, without fruit
  Units roots = 2000;         // what cannot be grazed
  Units fruit = 4000;         // the most that it bears
  Units seed = 2000;          // what a seedling takes from the fruit
  std::int32_t spread = 3;    // voxels that a seed may travel
  double growth = 600;        // when grown, in full light, warmth and water
  double upkeep = 0.002;      // the share of its biomass that it burns
  double water = 0.1;         // that it holds for each unit of biomass
  double transpiration = 30;  // when grown, in full light
  double cold = 100;          // kelvin at which growth stops
  double warm = 112;          // kelvin from which it is full
  double flood = 0.3;         // metres of standing water that it can bear
  double endurance = 60;      // seconds for which it outlasts drought or flood
  double lifespan = 900;      // seconds
  double rot = 0.05;          // the share of it that decays, once it is dead
  std::array<std::uint8_t, 3> colour = {74, 140, 58};

  static auto describe() {
    return Record<Plant>("plant")
        .field("size", &Plant::size, {1, 1e9})
        .field("roots", &Plant::roots, {0, 1e9})
        .field("fruit", &Plant::fruit, {0, 1e9})
        .field("seed", &Plant::seed, {2, 1e9})
        .field("spread", &Plant::spread, {0, 64})
        .field("growth", &Plant::growth, {0, 1e9})
        .field("upkeep", &Plant::upkeep, {0, 1})
        .field("water", &Plant::water, {0, 100})
        .field("transpiration", &Plant::transpiration, {0, 1e6})
        .field("cold", &Plant::cold, {0, 1000})
        .field("warm", &Plant::warm, {0, 1000})
        .field("flood", &Plant::flood, {.min = 0})
        .field("endurance", &Plant::endurance, {.min = 0})
        .field("lifespan", &Plant::lifespan, {.min = 0})
        .field("rot", &Plant::rot, {0, 1})
        .field("colour", &Plant::colour);
  }
};

struct Growth {
  double age = 0;
  double stress = 0;  // seconds of drought or flood
  Units fruit = 0;    // the part of its biomass that is
  bool dead = false;  // it stands until it has rotted
  Entity parent;
  std::int64_t reckoned = 0;  // the tick of its realm's up to which it has lived; 0 if none yet

  static auto describe() {
    return Record<Growth>("growth")
        .field("age", &Growth::age, {.min = 0})
        .field("stress", &Growth::stress, {.min = 0})
        .field("fruit", &Growth::fruit, {0, 1e9})
        .field("dead", &Growth::dead)
        .field("parent", &Growth::parent)
        .field("reckoned", &Growth::reckoned, {.min = 0});
  }
};

struct Creature {
  std::vector<FlavourId> eats;  // plants and creatures, with the flavours derived from them
  Units size = 20'000;          // its biomass when it has no energy left
  Units reserve = 60'000;       // the most that it stores beyond that
  Units stomach = 15'000;
  Units bite = 5000;
  double digestion = 2000;
  double efficiency = 0.7;  // the share of its food that it keeps
  double upkeep = 200;      // the biomass that it burns at rest
  Units water = 10'000;     // the most that it holds
  double thirst = 60;       // the water that it breathes out
  double healing = 0.5;     // while it is fed and watered
  double starving = 5;      // the health that it loses without energy, water or air
  double lifespan = 600;    // seconds
  double maturity = 60;     // seconds
  double gestation = 40;    // seconds between births
  bool mates = false;       // whether it needs another of its flavour to breed
  std::int32_t crowd = 6;   // instinct does not breed near so many, a mate apart
  double mutation = 0.05;   // the greatest share by which a trait differs from its parents'
  double sight = 6;         // voxels; half as far in the dark
  double rot = 0.02;        // the share of its remains that decays
  std::array<std::uint8_t, 3> colour = {236, 228, 210};

  static auto describe() {
    return Record<Creature>("creature")
        .field("eats", &Creature::eats)
        .field("size", &Creature::size, {1, 1e9})
        .field("reserve", &Creature::reserve, {1, 1e9})
        .field("stomach", &Creature::stomach, {1, 1e9})
        .field("bite", &Creature::bite, {0, 1e9})
        .field("digestion", &Creature::digestion, {0, 1e9})
        .field("efficiency", &Creature::efficiency, {0, 1})
        .field("upkeep", &Creature::upkeep, {0, 1e9})
        .field("water", &Creature::water, {0, full_voxel})
        .field("thirst", &Creature::thirst, {0, 1e6})
        .field("healing", &Creature::healing, {0, 1e30})
        .field("starving", &Creature::starving, {0, 1e30})
        .field("lifespan", &Creature::lifespan, {.min = 0})
        .field("maturity", &Creature::maturity, {.min = 0})
        .field("gestation", &Creature::gestation, {.min = 0})
        .field("mates", &Creature::mates)
        .field("crowd", &Creature::crowd, {.min = 0})
        .field("mutation", &Creature::mutation, {0, 1})
        .field("sight", &Creature::sight, {0, 32})
        .field("rot", &Creature::rot, {0, 1})
        .field("colour", &Creature::colour);
  }
};

// Inherited factors. Each that is higher raises the creature's upkeep.
struct Traits {
  static constexpr Range range = {0.25, 4};

  double speed = 1, sight = 1, strength = 1;

  static auto describe() {
    return Record<Traits>("traits")
        .field("speed", &Traits::speed, range)
        .field("sight", &Traits::sight, range)
        .field("strength", &Traits::strength, range);
  }
};

struct Vitals {
  double age = 0;
  double barren = 0;           // seconds until it can breed again
  Units stomach = 0;           // the part of its biomass that it has yet to digest
  double exertion = 0;         // the biomass that its moves have cost, and that it has yet to burn
  Spot well = {{-1, -1, -1}};  // where it, or its mother, last drank
  std::array<Entity, 2> parents;
  std::int64_t reckoned = 0;  // as in Growth

  static auto describe() {
    return Record<Vitals>("vitals")
        .field("age", &Vitals::age, {.min = 0})
        .field("barren", &Vitals::barren, {.min = 0})
        .field("stomach", &Vitals::stomach, {0, 1e9})
        .field("exertion", &Vitals::exertion, {.min = 0})
        .field("well", &Vitals::well)
        .field("parents", &Vitals::parents)
        .field("reckoned", &Vitals::reckoned, {.min = 0});
  }
};

// What a creature leaves: an item, which those that hunted it can eat.
struct Remains {
  FlavourId of;
  double rot = 0.02;

  static auto describe() {
    return Record<Remains>("remains").field("of", &Remains::of).field("rot", &Remains::rot, {0, 1});
  }
};

// An event: a mover that was sent to a voxel has got there, or has found that there is no way.
struct Halted {
  Entity entity;
  bool arrived = false;

  static auto describe() {
    return Record<Halted>("halted")
        .field("entity", &Halted::entity)
        .field("arrived", &Halted::arrived);
  }
};

// An event. A plant has one parent, and the default traits.
struct Born {
  Entity entity;
  FlavourId flavour;
  Vec3 position;
  std::array<Entity, 2> parents;
  Traits traits;

  static auto describe() {
    return Record<Born>("born")
        .field("entity", &Born::entity)
        .field("flavour", &Born::flavour)
        .field("position", &Born::position)
        .field("parents", &Born::parents)
        .field("traits", &Born::traits);
  }
};

enum class DeathCause : std::uint8_t {
  age,
  hunger,
  thirst,
  drowning,
  attack,
  fall,
  fire,
  effect,
  burial,
  other
};
constexpr auto choices(DeathCause /*tag*/) {
  return std::array{"age",  "hunger", "thirst", "drowning", "attack",
                    "fall", "fire",   "effect", "burial",   "other"};
}

// An event: a plant, a creature or another mover has died.
struct Died {
  Entity entity;
  FlavourId flavour;
  Vec3 position;
  DeathCause cause = DeathCause::other;
  Entity killer;
  double age = 0;
  std::array<Entity, 2> parents;
  Traits traits;

  static auto describe() {
    return Record<Died>("died")
        .field("entity", &Died::entity)
        .field("flavour", &Died::flavour)
        .field("position", &Died::position)
        .field("cause", &Died::cause)
        .field("killer", &Died::killer)
        .field("age", &Died::age)
        .field("parents", &Died::parents)
        .field("traits", &Died::traits);
  }
};

}  // namespace corrie
