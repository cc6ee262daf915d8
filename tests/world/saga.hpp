// Seeded worlds that use every kind of state, and seeded things to do to them.
#pragma once

#include <string>
#include <utility>

#include "core/random.hpp"
#include "corrie/error.hpp"
#include "corrie/world.hpp"
#include "world/whims.hpp"

namespace corrie {

struct Luck {
  double value = 0;
  std::int32_t draws = 0;

  static auto describe() {
    return Record<Luck>("luck").field("value", &Luck::value).field("draws", &Luck::draws);
  }
};

inline Schema lucky_schema() {
  Schema schema;
  schema.define<Luck>();
  return schema;
}

// Its result depends on the order in which it meets the entities.
inline System gamble() {
  return {.name = "gamble", .writes = {"luck"}, .run = [](Tick& tick) {
            tick.query().each([&](Luck& luck) { luck = {tick.dice().fraction(), luck.draws + 1}; });
          }};
}

struct SagaOptions {
  Int3 size = {45, 18, 37};  // no less than 36x18x12
  bool streams = false;
  int calm = 1;  // commands come before one tick in so many
};

// What happens at a tick depends only on the seed and that tick, so any copy can be played on.
class Saga {
 public:
  explicit Saga(std::uint64_t seed) : Saga(seed, {.streams = seed % 8 >= 6}) {}
  Saga(std::uint64_t seed, const SagaOptions& options) : seed_(seed), options_(options) {}

  [[nodiscard]] World begin() const {
    WorldOptions options = {.size = options_.size,
                            .edges = seed_ % 2 == 1 ? Edges::open : Edges::closed,
                            .seed = scramble(seed_),
                            .threads = 1,
                            .climate = seed_ % 3 != 0 ? Climate::temperate(1) : Climate(),
                            .schema = lucky_schema()};
    options.materials.define({.name = "clay", .permeability = 0.01});
    options.flavours = Flavours(options.schema, flavours());
    World world(options);
    world.add_system(gamble());
    settle_main(world);
    world.open_realm({.name = "void",
                      .bounds = Bounds{{-50, -50, -50}, {50, 50, 50}},
                      .grid = SpatialGrid{.cell_size = 2, .hysteresis = 0.5, .tiers = {3}},
                      .parent = "main",
                      .tags = {"far"}});
    if (options_.streams) world.apply(SetStreaming{0, 3});
    world.apply(PourDepth{1.5});
    Whims whims(~seed_, 0, options_.size);
    for (int edit = 0; edit < 40; ++edit) offer(world, whims.command());
    return world;
  }

  // Commands are given before a tick, and none after the last.
  void play(World& world, std::uint64_t ticks) const {
    for (; ticks > 0; --ticks) {
      prompt(world);
      advance(world);
    }
  }

  // Gives the commands of the coming tick.
  void prompt(World& world) const {
    if ((world.tick() + 1) % era == 0) renew(world);
    Whims whims(seed_, world.tick(), options_.size);
    // Commands before the first tick would be part of the world as built, to which it rewinds.
    if (world.tick() == 0 || whims.below(options_.calm) != 0) return;
    while (whims.below(5) < 3) offer(world, whims.command());
    if (options_.streams && whims.below(4) == 0) look_about(world, whims);
  }

  // A command that waited may name what has gone since, but the tick itself must never fail.
  static void advance(World& world) {
    std::uint64_t after_failure = 0;  // a hash, which changes as each such command is dropped
    for (const std::uint64_t now = world.tick(); world.tick() == now;) {
      try {
        world.step();
      } catch (const Error&) {
        if (world.tick() != now || std::exchange(after_failure, world.hash()) == world.hash())
          throw;
      }
    }
  }

 private:
  static constexpr std::uint64_t era = 400;  // ticks

  [[nodiscard]] int ground() const { return options_.size.y - Whims::sky; }

  static Value flavours() {
    const auto wheel = [](double x, double z) {
      return Value{{"position", Vec3{x, 0, z}}, {"steered", x > 0}};
    };
    return {{"hen", {{"luck", {{"draws", 1}}}}},
            {"reed", {{"plant", {{"flood", 9}, {"growth", 9000}, {"water", 0}}}}},
            {"vole",
             {{"creature", {{"eats", Value::array({"reed", "vole"})}, {"maturity", 0}}},
              {"weapon", {{"damage", 60}}}}},
            {"porter", {{"mover", {{"carry", 5}}}}},
            {"stone", {{"mover", {{"kind", "item"}}}}},
            {"arrow", {{"mover", {{"kind", "projectile"}}}, {"weapon", {{"damage", 30}}}}},
            {"crate", {{"collider", {{"restitution", 0.3}}}, {"rigid_body", {{"mass", 2}}}}},
            {"cart",
             {{"collider", {{"size", Vec3{2, 0.4, 1}}}},
              {"rigid_body", {{"mass", 500}}},
              {"vehicle", {{"wheels", Value::array({wheel(1, 0), wheel(-1, 1), wheel(-1, -1)})}}}}},
            {"walker",
             {{"collider", {{"shape", "capsule"}}}, {"character", {{"walk", Vec3{1, 0, 0}}}}}}};
  }

  static void offer(World& world, const Command& command) {
    try {
      world.apply(command);
    } catch (const Error&) {  // it names something that is not there, or is there already
    }
  }

  void settle_main(World& world) const {
    world.apply(Fill{Box{{}, {options_.size.x, ground(), options_.size.z}}, "soil"});
    world.apply(Scatter{"reed", 40});
    world.apply(Scatter{"vole", 6});
    for (int n = 0; n < 6; ++n)
      world.apply(Spawn{"crate", Vec3{9 + 0.3 * n, ground() + 1 + 1.1 * n, 9}});
    offer(world, world.has_realm("cellar")
                     ? Command{.action = ResetRealm{}, .realm = "cellar"}
                     : Command{OpenRealm{{.name = "cellar", .like = "main", .divisor = 3}}});
  }

  // Lest the world end as a flooded heap. Main is cleared by edits, and so keeps whatever it leaks.
  void renew(World& world) const {
    for (const RealmId realm : world.realms()) world.apply(realm, EmptyRealm{});
    world.apply(Heat{world.bounds()});
    world.apply(Fill{Box{{0, ground(), 0}, options_.size}, "air"});
    world.apply(Drain{world.bounds()});
    settle_main(world);
  }

  static void look_about(World& world, Whims& whims) {
    if (!world.entities().named("eye")) {
      world.apply(Spawn{.name = "eye", .values = {{"viewpoint", Value::table()}}});
    }
    const Int3 at = whims.voxel();
    world.apply(Teleport{"eye", "main", Vec3{1. * at.x, 1, 1. * at.z}});
    world.apply(Command{SetStreaming{32 * whims.below(2), 1 + whims.below(4)},
                        world.tick() + whims.below(3)});
  }

  std::uint64_t seed_;
  SagaOptions options_;
};

}  // namespace corrie
