// One tick of a realm's grid movement and life. It touches nothing of any other realm, so realms
// may run side by side. Entities come and go only when what it defers lands.
#pragma once

#include "life/books.hpp"
#include "life/footing.hpp"
#include "water/water.hpp"

namespace corrie {

// The parts of a realm that life changes.
struct LivingLand {
  Setting setting;
  Terrain& terrain;
  Page<Water>& water;  // it is made if something lives there
  LifeBooks& books;
  FunctionRef<void(const Edit&)> pass_on;  // is told of each change of solid
};

// Whether a tick of life would have anything to do. It costs a look at each of the realm's
// archetypes. The books may be null.
bool needs_life(const Entities& entities, RealmIndex realm, const LifeBooks* books);

// Whether no mover on the grid is under way, has an order or has just been put there. Creatures
// that live by instinct never rest, and are left out.
bool movers_rest(const LifeAudit& audit, const Terrain& terrain);

// `visited` is the world's tick in which it last ran. The entities' clock must stand at life's
// step, and the books must stay where they are until `later` has landed.
void step_life(const LivingLand& land, Entities& entities, const Flavours& flavours,
               std::uint64_t visited, Deferred& later);

// The loose voxels in or just above an edited box that have nothing under them.
std::vector<Loosened> find_loosened(const Terrain& terrain, const Box& edited);

// Lays a status on an entity, between ticks.
void afflict(Entities& entities, Entity entity, const Status& status);
TileEffect flame();

// Whether a seed would take in that voxel: on ground that holds water, and not under too much.
bool can_root(const Plant& plant, Footing& footing, Int3 at, double voxel_size);

// What a plant or a creature has when it is grown and content.
Tissue grown(const Plant& plant);
Tissue grown(const Creature& creature);

}  // namespace corrie
