// A world: materials and flavours, and a realm of voxels, water and entities that runs tick by
// tick.
//
// A copy is independent of its original, and shares all data with it until one of them changes.
// Many threads may read one world, or one may change it. Bad input throws Error and changes
// nothing.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "corrie/commands.hpp"
#include "corrie/constants.hpp"
#include "corrie/entities.hpp"
#include "corrie/flavours.hpp"
#include "corrie/geometry.hpp"
#include "corrie/heightfield.hpp"
#include "corrie/layers.hpp"
#include "corrie/ledger.hpp"
#include "corrie/materials.hpp"
#include "corrie/schema.hpp"
#include "corrie/system.hpp"

namespace corrie {

struct WorldOptions {
  std::optional<Int3> size;          // voxels; by default what the terrain needs, else 64x32x64
  std::optional<double> voxel_size;  // metres; the terrain's cell size, else by default 1
  double tick_rate = 20;             // ticks a second
  Edges edges = Edges::closed;
  std::uint64_t seed = 0;
  int threads = 0;  // zero means one a core; it never changes a result
  Constants constants;
  Climate climate;
  Materials materials;
  Schema schema;
  Flavours flavours;  // made from that schema
};

struct Summary {
  std::uint64_t tick = 0;
  std::uint64_t hash = 0;
  bool at_rest = false;
  double seconds = 0;  // of real time, spent in ticks
  Int3 size;
  WaterLedger water;
  EnergyLedger energy;
  std::int64_t solid_voxels = 0;  // those that hold any solid
  std::size_t entities = 0;
};

class World {
 public:
  // Nothing but air.
  explicit World(const WorldOptions& options = {});
  // Bedrock, rock and a thin cover up to the terrain's heights, with sky above.
  World(const WorldOptions& options, const Heightfield& terrain);

  World(const World& other);
  World(World&& other) noexcept;
  World& operator=(World other) noexcept;
  ~World();

  // A command with a tick is checked now, and lands then. Those of one tick land in this order.
  Outcome apply(const Command& command);
  Outcome apply(Action action) { return apply(Command{std::move(action)}); }

  // It runs in every tick from now on, after the commands and before the water.
  void add_system(System system);
  // If a system throws, that tick ends without the systems after it or anything deferred, and the
  // exception is then passed on.
  void step(std::uint64_t ticks = 1);
  // Whether no command is pending, and another tick would move no water.
  [[nodiscard]] bool at_rest() const;

  [[nodiscard]] Int3 size() const;
  [[nodiscard]] Box bounds() const { return {{}, size()}; }
  [[nodiscard]] double voxel_size() const;  // metres
  [[nodiscard]] double datum() const;       // the height of y = 0 in the terrain's own terms
  [[nodiscard]] double tick_rate() const;
  [[nodiscard]] Edges edges() const;
  [[nodiscard]] std::uint64_t seed() const;
  [[nodiscard]] const Constants& constants() const;
  [[nodiscard]] const Climate& climate() const;
  [[nodiscard]] const Materials& materials() const;
  [[nodiscard]] const Flavours& flavours() const;
  [[nodiscard]] const Entities& entities() const;
  [[nodiscard]] Entities& entities();
  [[nodiscard]] int threads() const;
  void set_threads(int threads);

  [[nodiscard]] std::uint64_t tick() const;  // how many have run
  [[nodiscard]] std::uint64_t hash() const;  // of all that decides the future
  // Each ledger is counted afresh, which costs about a tick.
  [[nodiscard]] WaterLedger water_ledger() const;
  [[nodiscard]] EnergyLedger energy_ledger() const;
  [[nodiscard]] Summary summary() const;

  [[nodiscard]] Voxel voxel(Int3 at) const;
  // The box lies within the bounds and holds at most 2^28 voxels: read more in slabs.
  // Any layer can be read as float, and those that are not real as std::int32_t.
  template <class T = std::int32_t>
    requires std::same_as<T, std::int32_t> || std::same_as<T, float>
  [[nodiscard]] View<T> layer(Layer which, const Box& box) const;
  // Visits the voxels of the box where the layer is not zero, in a fixed order.
  void for_each(Layer which, const Box& box, const std::function<void(Int3, double)>& visit) const;
  // Of every column, or of those under a box; at most 2^28 of them.
  [[nodiscard]] Map map(MapLayer which) const { return map(which, bounds()); }
  [[nodiscard]] Map map(MapLayer which, const Box& box) const;

  // The bytes that a layer stores. Those that are worked out from others store none.
  [[nodiscard]] std::size_t memory(Layer which) const;
  // Keeps one copy of chunks that have come to be equal. It changes no value, nor the hash.
  void prune();

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace corrie
