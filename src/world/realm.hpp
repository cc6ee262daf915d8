// The voxels and water of one realm, with its own seed, clock, constants and ledgers. It refers to
// nothing outside, so it can be copied, stepped or reset alone.
#pragma once

#include <cstdint>

#include "core/jobs.hpp"
#include "core/page.hpp"
#include "corrie/commands.hpp"
#include "voxel/terrain.hpp"
#include "water/water.hpp"
#include "world/settings.hpp"

namespace corrie {

class Realm {
 public:
  Realm(Terrain terrain, Page<Settings> settings, Edges edges, double tick_rate,
        std::uint64_t seed);

  // A command about voxels, water or constants, which has been checked.
  void perform(const Action& action, const Jobs& jobs);
  void step(const Jobs& jobs);
  void set_settings(Page<Settings> settings);
  void set_seed(std::uint64_t seed) { seed_ = seed; }
  void prune() { terrain_.prune(); }

  [[nodiscard]] bool at_rest(const Jobs& jobs) const;
  void hash_into(Hasher& hasher) const;
  // To and from a table of sections.
  [[nodiscard]] Value save(Saver& saver) const;
  static Realm load(const Reader& sections, Loader& loader, const Jobs& jobs);
  [[nodiscard]] const UnknownSections& unknown() const { return unknown_; }

  [[nodiscard]] const Terrain& terrain() const { return terrain_; }
  [[nodiscard]] bool has_voxels() const { return terrain_.size() != Int3{}; }
  [[nodiscard]] const Water& water() const;
  [[nodiscard]] const Page<Settings>& settings() const { return settings_; }
  [[nodiscard]] Edges edges() const { return edges_; }
  [[nodiscard]] double tick_rate() const { return tick_rate_; }
  [[nodiscard]] std::uint64_t seed() const { return seed_; }
  [[nodiscard]] std::uint64_t tick() const { return tick_; }
  // Good while the realm and the jobs stay where they are, until the realm next changes.
  [[nodiscard]] Setting setting(const Jobs& jobs) const;

 private:
  struct Perform;

  [[nodiscard]] bool needs_water(const Jobs& jobs) const;
  Water& write_water();

  Terrain terrain_;
  Page<Water> water_;  // empty until there is water or weather
  Page<Settings> settings_;
  Edges edges_;
  double tick_rate_;
  std::uint64_t seed_;
  std::uint64_t tick_ = 0;
  UnknownSections unknown_;
};

}  // namespace corrie
