// Who is where on a realm's grid, the ways between, and what each creature perceives.
//
//   const corrie::Perception seen = corrie::LifeView(world).perceive(rabbit);
//   if (seen.ready) world.apply(corrie::Act::from(rabbit, corrie::instinct(seen, dice)));
//
// To make a view costs a look at each of the realm's movers. It goes stale when the world changes.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "corrie/life.hpp"

namespace corrie {

class RealmView;

// The eight ways to step, turning from +x toward +z.
inline constexpr std::array<Int3, 8> compass = {
    {{1, 0, 0}, {1, 0, 1}, {0, 0, 1}, {-1, 0, 1}, {-1, 0, 0}, {-1, 0, -1}, {0, 0, -1}, {1, 0, -1}}};

struct Sighting {
  Int3 offset;  // voxels, from the one that sees it
  Entity entity;
  bool in_reach = false;  // of its mouth or, if this is prey, of its weapon
};

// All that instinct knows. Shares run from 0 to 1.
struct Perception {
  bool ready = false;    // it would act on an order in the next tick
  bool fertile = false;  // it is old enough to breed, has rested, and has the energy
  bool needs_mate = false;
  bool crowded = false;  // by its own flavour
  double health = 0, energy = 0;
  double hunger = 0, thirst = 0;  // the room in its stomach, and for water
  double light = 0;
  Int3 facing;
  std::array<bool, compass.size()> open{};  // whether it could step that way
  int kin = 0;                              // of its flavour, heard within its `sight`

  // The nearest of each that is within its sight, and not behind a wall.
  std::optional<Sighting> food;  // a plant or remains
  std::optional<Sighting> water, prey, mate;
  std::optional<Sighting> threat;  // a creature that eats it, or a tile effect that does damage
  std::optional<Int3> well;        // the way to where it last drank
};

// Flees, drinks, breeds, grazes, hunts or wanders, in that order.
Order instinct(const Perception& seen, Dice& dice);

// Many threads may read it.
class LifeView {
 public:
  explicit LifeView(const RealmView& realm);

  // The entity layer: movers and plants.
  [[nodiscard]] std::vector<Entity> at(Int3 voxel) const;
  [[nodiscard]] std::vector<Entity> within(const Box& box) const;
  // The one solid or gas there, which may be a grain; null if there is none.
  [[nodiscard]] Entity holder(Int3 voxel) const;
  // The event layer.
  [[nodiscard]] std::vector<Entity> effects_at(Int3 voxel) const;

  // The voxels of the easiest way, the start left out; nothing if there is none within `limit`
  // voxels searched. It heeds the terrain and the water, and not other movers.
  [[nodiscard]] std::optional<std::vector<Int3>> path(const Mover& mover, Int3 from, Int3 to,
                                                      std::size_t limit = 100'000) const;

  // Throws Error unless it is a creature on this realm's grid.
  [[nodiscard]] Perception perceive(Entity creature) const;

 private:
  struct Parts;

  std::shared_ptr<const Parts> parts_;
};

}  // namespace corrie
