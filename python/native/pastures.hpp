// Many small realms, each with creatures that an agent drives: the native vector environment.
//
// An episode is a fork of a level, so to begin one copies no voxel, and no realm waits for another
// at any stage of a tick. What happens in one depends on its seed and its actions alone.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/jobs.hpp"
#include "corrie/world.hpp"

namespace corrie::python {

class Pastures {
 public:
  // The planes of a view, each in [x][y][z] order round the creature, and 1 where there is such.
  enum Plane : std::uint8_t { solid, water, food, prey, threat, other, plane_count };

  // Shares from 0 to 1. All are 0 for one that has died, as is its view.
  struct Gauges {
    float alive, health, energy, stomach, water, light;
  };

  // A seed picks the level that is its remainder. In place of one: the episode runs for a tick, or
  // stays as it is.
  static constexpr std::int64_t go_on = -1, hold = -2;

  // Each level has run a tick. `arrivals` spawn the creatures, which see `reach` voxels each way.
  Pastures(std::vector<World> levels, std::vector<Command> arrivals, std::size_t count, Int3 reach,
           int threads);

  [[nodiscard]] std::size_t count() const { return episodes_.size(); }
  [[nodiscard]] std::size_t agents_each() const { return agents_each_; }
  [[nodiscard]] Int3 view_size() const { return reach_ + reach_ + Int3{1, 1, 1}; }
  [[nodiscard]] std::size_t view_bytes() const;

  // There is a seed for each realm, and all else for each agent of each realm. The views and the
  // gauges come zeroed. An action is rest, east, south, west, north, eat, drink or attack.
  void step(std::span<const std::int64_t> seeds, std::span<const std::int64_t> actions,
            std::span<std::uint8_t> views, std::span<Gauges> gauges);

  [[nodiscard]] const World& world(std::size_t index) const { return begun(index).world; }
  [[nodiscard]] const std::vector<Entity>& agents(std::size_t index) const {
    return begun(index).agents;
  }
  // Carries on an episode that those two gave.
  void resume(std::size_t index, World world, std::vector<Entity> agents) {
    episodes_.at(index) = {std::move(world), std::move(agents)};
  }

 private:
  struct Episode {
    World world;
    std::vector<Entity> agents;
  };

  [[nodiscard]] Episode begin(std::uint64_t seed) const;
  [[nodiscard]] const Episode& begun(std::size_t index) const;
  void observe(const Episode& episode, std::uint8_t* views, Gauges* gauges) const;

  std::vector<World> levels_;
  std::vector<Command> arrivals_;
  Int3 reach_;
  Jobs jobs_;
  std::size_t agents_each_ = 0;
  std::vector<std::optional<Episode>> episodes_;
};

}  // namespace corrie::python
