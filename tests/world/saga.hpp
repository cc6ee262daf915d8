// Seeded worlds that use every kind of state, and seeded things to do to them.
#pragma once

#include <string>

#include "core/random.hpp"
#include "corrie/error.hpp"
#include "corrie/world.hpp"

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

// What happens at a tick depends only on the seed and that tick, so any copy can be played on.
class Saga {
 public:
  static constexpr Int3 size = {45, 18, 37};

  explicit Saga(std::uint64_t seed) : seed_(seed) {}

  World begin() {
    WorldOptions options = {.size = size,
                            .edges = seed_ % 2 == 1 ? Edges::open : Edges::closed,
                            .seed = scramble(seed_),
                            .threads = 1,
                            .climate = seed_ % 3 != 0 ? Climate::temperate(1) : Climate(),
                            .schema = lucky_schema()};
    options.materials.define({.name = "clay", .permeability = 0.01});
    options.flavours = Flavours(
        options.schema,
        {{"hen", {{"luck", {{"draws", 1}}}}},
         {"reed", {{"plant", {{"flood", 9}, {"growth", 9000}, {"water", 0}}}}},
         {"vole",
          {{"creature", {{"eats", Value::array({"reed", "vole"})}, {"maturity", 0}}},
           {"weapon", {{"damage", 60}}}}},
         {"crate", {{"collider", {{"restitution", 0.3}}}, {"rigid_body", {{"mass", 2}}}}},
         {"walker",
          {{"collider", {{"shape", "capsule"}}}, {"character", {{"walk", Vec3{1, 0, 0}}}}}}});
    World world(options);
    world.add_system(gamble());
    world.apply(Fill{Box{{}, {size.x, 8, size.z}}, "soil"});
    world.apply(Scatter{"reed", 40});
    world.apply(Scatter{"vole", 6});
    for (int n = 0; n < 6; ++n) world.apply(Spawn{"crate", Vec3{9 + 0.3 * n, 9 + 1.1 * n, 9}});
    world.open_realm({.name = "cellar", .like = "main", .divisor = 3});
    world.open_realm({.name = "void",
                      .bounds = Bounds{{-50, -50, -50}, {50, 50, 50}},
                      .grid = SpatialGrid{.cell_size = 2, .hysteresis = 0.5, .tiers = {3}},
                      .parent = "main",
                      .tags = {"far"}});
    if (streams()) world.apply(SetStreaming{0, 3});
    world.apply(PourDepth{1.5});
    for (int edit = 0; edit < 40; ++edit) meddle(world);
    return world;
  }

  // Commands are given before a tick, and none after the last.
  void play(World& world, std::uint64_t ticks) {
    for (; ticks > 0; --ticks) {
      rolls_ = (world.tick() + 1) << 16;
      while (below(2) == 0) meddle(world);
      if (streams() && below(4) == 0) look_about(world);
      for (const std::uint64_t now = world.tick(); world.tick() == now;) {
        try {
          world.step();
        } catch (const Error&) {  // a command that waited names what has gone since
        }
      }
    }
  }

 private:
  [[nodiscard]] bool streams() const { return seed_ % 8 >= 6; }
  int below(int limit) { return static_cast<int>(random_bits(seed_, rolls_++) % limit); }
  Int3 voxel(Int3 within = size) { return {below(within.x), below(within.y), below(within.z)}; }
  std::string name(const char* stem) { return stem + std::to_string(below(3)); }
  Region region() {
    const Int3 low = voxel();
    if (below(3) == 0) return Ball{{low.x + 0.25, 1. * low.y, 1. * low.z}, 1.5 + below(4)};
    return Box{low, low + voxel({14, 6, 14}) + Int3{1, 1, 1}};
  }

  std::shared_ptr<const Model> post() {
    return std::make_shared<const Model>(Model{
        .size = {1, 6, 2},
        .palette = {{3, {.name = name("paint"), .colour = {9, 9, 9}}}},
        .layers = {{Layer::material, {{0, 0, 0, 6, 3}}}, {Layer::water, {{0, 1, 2, 4, 5e5}}}}});
  }

  Action on_voxels() {
    switch (below(14)) {
      case 12:
        return PlaceModel{post(), voxel(), Rotation{0.6, 0, 0, 0.8}};
      case 13:
        return Humidify{region(), below(999)};
      case 0:
        return Fill{region(), "clay"};
      case 1:
        return Fill{region(), "air"};
      case 2:
        return SetVoxels{.region = region(),
                         .solid = 1 + below(full_voxel),
                         .mass = 0.1F * static_cast<float>(below(99)),
                         .direction = Direction::west,
                         .stackable = false};
      case 3:
        return Pour{region(), 1 + below(full_voxel)};
      case 4:
        return Drain{region()};
      case 5:
        return Rain{1000. * below(99), 1.3, region()};
      case 6:
        return Spring{voxel(), below(200'000), name("well")};
      case 7:
        return Sink{voxel(), below(200'000), name("well")};
      case 8:
        return Pump{voxel(), voxel(), below(200'000), name("pump")};
      case 9:
        return Heat{region(), 40. + below(200)};
      case 10:
        return SetEdges{below(2) == 0 ? Edges::open : Edges::closed};
      default:
        return Tune{{{"gravity", 1. + below(9)}, {"simultaneous_movement", below(2)}}};
    }
  }

  Action on_entities() {
    switch (below(10)) {
      case 0:
        return Set{name("hen"), {{"health", {{"current", below(99)}}}}};
      case 1:
        return Set{.entity = name("hen"), .remove = {"health"}, .flavour = name("kind")};
      case 2:
        return Destroy{name("hen")};
      case 3:
        return CreateFlavour{name("kind"), {{"base", "hen"}, {"velocity", Vec3{1, 2, 3}}}};
      case 4:
        return CopyFlavour{"hen", name("kind")};
      case 5:
        return SetFlavour{name("kind"), {{"luck", {{"draws", below(9)}}}}};
      case 6:
        return DeleteFlavour{name("kind")};
      default:
        return Spawn{"hen", Vec3{0.1 * below(99), 9, 1}, Rotation{0, 1, 0, 0}, name("hen")};
    }
  }

  Action on_life() {
    const Int3 low = voxel();
    const Box few = {low, low + Int3{2, 2, 2}};
    const Status venom = {.name = "venom", .seconds = 0.3 * (1 + below(9)), .damage = 9};
    switch (below(10)) {
      case 0:
        return Fill{few, std::array{"sand", "wood", "lamp"}[below(3)]};
      case 1:
        return Fling{few, {below(9) - 4., 3, 1}};
      case 2:
        return Ignite{region()};
      case 3:
        return Afflict{Region(few), venom};
      case 4:
        return Afflict{name("vole"), venom};
      case 5:
        return Move{name("vole"), low, Vec3{1. * below(3), 0, 0}};
      case 6:
        return Act{name("vole"), static_cast<Deed>(below(10)), {1, 0, -1}};
      case 7:
        return Scatter{"reed", 3};
      default:
        return Spawn{"vole", Vec3{low.x + 0.5, 10, low.z + 0.5}, {}, name("vole")};
    }
  }

  Action on_bodies() {
    const Vec3 place = {8 + 0.1 * below(30), 9 + 0.5 * below(9), 9};
    switch (below(10)) {
      case 0:
      case 1:
        return Push{name("crate"), {below(9) - 4., 9, 1}};
      case 2:
        return Set{name("crate"),
                   {{"joint", {{"kind", "ball"}, {"to", name("crate")}, {"break_force", 40}}}}};
      case 3:
        return Destroy{name("crate")};
      case 4:
        return Teleport{name("crate"), below(2) == 0 ? "cellar" : "main", place};
      case 5:
        return SetFlavour{"crate", {{"collider", {{"shape", below(2) == 0 ? "sphere" : "box"}}}}};
      case 6:
        return Spawn{"walker", place, {}, name("walker")};
      default:
        return Spawn{"crate", place, {}, name("crate")};
    }
  }

  Action on_pieces() {
    const Int3 at = voxel();
    switch (below(5)) {
      case 0:
        return Explode{{1. * at.x, at.y + 0.5, 1. * at.z}, 1.5 + below(3), 1. * below(20)};
      case 1:
        return Tune{{{"settle_after", 0.2 * below(3)},
                     {"overloading", below(4) == 0},
                     {"fracture_budget", below(3) == 0 ? 20 : 1e5}}};
      case 2:
        return Fill{Box{{at.x, 13, at.z}, {at.x + 4, 15, at.z + 3}},
                    below(2) == 0 ? "ice" : "soil"};
      case 3:
        return Teleport{name("log"), name("room"), Vec3{9, 12, 9}};
      default:
        const Value log = {{"high", Int3{5, 1, 2}}, {"material", material::wood}};
        return Spawn{"",
                     Vec3{1. * at.x, 12, 1. * at.z},
                     {},
                     name("log"),
                     {{"voxels", {{"boxes", Value::array({log})}}}}};
    }
  }

  Action on_realms() {
    switch (below(12)) {
      case 0:
      case 1:
        return OpenRealm{{.name = name("room"),
                          .like = "cellar",
                          .when_unobserved = Unobserved::sleep,
                          .sleep_after = 6}};
      case 2:
        return SetRealm{.divisor = 1 + below(4)};
      case 3:
        return ResetRealm{.seed = ~std::uint64_t{0}};
      case 4:
        return CloseRealm{};
      case 5:
        return Pin{};
      case 6:
        return Unpin{};
      case 7:
        return Wake{};
      case 8:
        return Reseed{scramble(rolls_)};
      default:
        return Teleport{name("hen"), below(2) == 0 ? "void" : name("room"),
                        Vec3{1, 2, 0.5 * below(9)}};
    }
  }

  void look_about(World& world) {
    if (!world.entities().named("eye")) {
      world.apply(Spawn{.name = "eye", .values = {{"viewpoint", Value::table()}}});
    }
    const Int3 at = voxel();
    world.apply(Teleport{"eye", "main", Vec3{1. * at.x, 1, 1. * at.z}});
    world.apply(Command{SetStreaming{32 * below(2), 1 + below(4)}, world.tick() + below(3)});
  }

  void meddle(World& world) {
    constexpr std::array subjects = {&Saga::on_voxels,   &Saga::on_voxels, &Saga::on_entities,
                                     &Saga::on_entities, &Saga::on_life,   &Saga::on_realms,
                                     &Saga::on_bodies,   &Saga::on_pieces};
    Command command = {(this->*subjects.at(below(subjects.size())))()};
    if (below(4) == 0) command.tick = world.tick() + below(25);
    if (below(3) == 0) command.realm = below(2) == 0 ? "cellar" : name("room");
    try {
      world.apply(command);
    } catch (const Error&) {  // it names something that is not there, or is there already
    }
  }

  std::uint64_t seed_, rolls_ = 0;
};

}  // namespace corrie
