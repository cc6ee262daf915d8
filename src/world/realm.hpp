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

class Deferred;
class Entities;
class Flavours;
struct Bodies;
class PieceGrid;
struct Breakage;
struct Fragment;
struct LifeBooks;
struct Loosened;
struct Piece;
struct PieceFrame;
struct Streaming;
class Vault;

class Realm {
 public:
  Realm(Terrain terrain, Page<Settings> settings, Edges edges, double tick_rate,
        std::uint64_t seed);
  // Out of line, so that what its pages hold need not be known here.
  Realm(const Realm& other);
  Realm(Realm&& other) noexcept;
  Realm& operator=(const Realm& other);
  Realm& operator=(Realm&& other) noexcept;
  ~Realm();

  // A command about voxels, water or constants, which has been checked. One that is `building`
  // cuts nothing loose, unless it is an explosion.
  void perform(const Action& action, const Jobs& jobs, bool building = false);
  void step(const Jobs& jobs);
  // The life of the coming tick, or of one so many `behind` it. See corrie::step_life().
  void step_life(Entities& entities, const Flavours& flavours, const Jobs& jobs,
                 std::uint64_t behind, std::uint64_t visited, Deferred& later);
  void loosen(std::span<const Loosened> voxels);
  // Takes out of the terrain what is found, in that many ticks, to be cut off or overloaded.
  std::vector<Fragment> break_off(std::uint64_t ticks, const Jobs& jobs);
  // Writes a piece to the terrain, and returns whether it could.
  bool settle(const PieceGrid& grid, const PieceFrame& frame, const Piece& piece, const Jobs& jobs);
  // Shares a piece's water among those voxels of the ground.
  void give_back(std::int64_t soaked, std::span<const Int3> ground, const Jobs& jobs);
  void set_settings(Page<Settings> settings);
  void set_seed(std::uint64_t seed) { seed_ = seed; }
  // For a mirror, whose land is run elsewhere.
  void show(Terrain terrain, Page<Water> water, std::uint64_t tick);
  void prune() { terrain_.prune(); }

  [[nodiscard]] bool at_rest(const Jobs& jobs) const;
  [[nodiscard]] bool may_break() const;
  [[nodiscard]] Total water_lent() const;  // to pieces
  void hash_into(Hasher& hasher) const;
  // To and from a table of sections.
  [[nodiscard]] Value save(Saver& saver) const;
  static Realm load(const Reader& sections, Loader& loader, const Jobs& jobs,
                    const std::shared_ptr<Vault>& vault);
  [[nodiscard]] const UnknownSections& unknown() const { return unknown_; }

  [[nodiscard]] const Terrain& terrain() const { return terrain_; }
  [[nodiscard]] bool has_voxels() const { return terrain_.size() != Int3{}; }
  [[nodiscard]] const Water& water() const;
  [[nodiscard]] const LifeBooks* life() const;  // null until something has lived there
  [[nodiscard]] const Page<Bodies>& bodies() const { return bodies_; }
  [[nodiscard]] Page<Bodies>& bodies() { return bodies_; }
  [[nodiscard]] const Streaming* streaming() const;  // null unless it streams
  [[nodiscard]] const Page<Settings>& settings() const { return settings_; }
  [[nodiscard]] Edges edges() const { return edges_; }
  [[nodiscard]] double tick_rate() const { return tick_rate_; }
  [[nodiscard]] std::uint64_t seed() const { return seed_; }
  [[nodiscard]] std::uint64_t tick() const { return tick_; }
  // Good while the realm and the jobs stay where they are, until the realm next changes.
  [[nodiscard]] Setting setting(const Jobs& jobs) const;

 private:
  friend class Streamer;
  struct Perform;

  [[nodiscard]] bool needs_water(const Jobs& jobs) const;
  Water& write_water();
  LifeBooks& write_life();
  void disturb_bodies(const Box& voxels);
  Breakage& write_breakage();
  Fragment cut_out(PieceGrid grid, const Jobs& jobs);
  void weigh_again(const Box& box);
  void pass_on(const Edit& edit, const Setting& setting);
  // For an edit after which what the region reached must hold on to an anchor, or fall.
  void undermine(const Edit& edit, const Region& region, const Setting& setting);

  Terrain terrain_;
  Page<Water> water_;        // empty until there is water or weather
  Page<LifeBooks> life_;     // empty until something lives or comes loose
  Page<Bodies> bodies_;      // empty until an entity is solid
  Page<Breakage> breakage_;  // empty until the terrain is edited, once it is built
  Page<Streaming> streaming_;
  Page<Settings> settings_;
  Edges edges_;
  double tick_rate_;
  std::uint64_t seed_;
  std::uint64_t tick_ = 0;
  UnknownSections unknown_;
};

}  // namespace corrie
