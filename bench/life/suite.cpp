#include <cmath>

#include "core/random.hpp"
#include "corrie/world.hpp"
#include "life/stages.hpp"
#include "measure.hpp"
#include "row.hpp"
#include "world/state.hpp"

namespace corrie::bench {
namespace {

Value species() {
  return {{"grass", {{"plant", Value::table()}}},
          {"rabbit", {{"creature", {{"eats", Value::array({"grass"})}}}}},
          {"fox",
           {{"creature", {{"eats", Value::array({"rabbit"})}, {"sight", 12}}},
            {"mover", {{"speed", 2.8}}},
            {"weapon", Value::table()}}}};
}

// Flat soil with no climate.
World plain_of(std::int64_t columns) {
  const auto side = static_cast<int>(std::sqrt(static_cast<double>(columns)));
  World world(
      {.size = Int3{side, 4, side}, .threads = 1, .flavours = Flavours(Schema(), species())});
  world.keep_history({.enabled = false});
  world.apply(Fill{{{0, 0, 0}, {side, 1, side}}, "soil"});
  return world;
}

// The same density at any size: 16 columns and 3 plants to a creature, and one fox in twenty.
World herd_of(std::int64_t creatures) {
  World world = plain_of(16 * creatures);
  world.apply(Tune{{{"sun", 10}, {"day_length", 10}}});  // so that it is timed about noon
  world.apply(Scatter{"grass", 3 * creatures});
  world.apply(Scatter{"rabbit", creatures - creatures / 20});
  world.apply(Scatter{"fox", creatures / 20});
  world.step(32);
  return world;
}

// Milliseconds a tick. Each run is of the same ticks, in which each creature decides twice.
double tick_of(const World& start, int threads) {
  constexpr int ticks = 20;
  World world = start.fork();
  world.set_threads(threads);
  world.step();
  return time_of([&] { world.step(ticks); }).wall / ticks * 1e3;
}

// The three take turns, so that whatever else the machine does falls on each.
void measure_creatures(std::vector<Row>& rows) {
  const World small = herd_of(10'000);
  const World large = herd_of(100'000);
  double few = INFINITY;
  double many = INFINITY;
  double shared = INFINITY;
  for (int round = 0; round < 6; ++round) {
    few = std::min(few, tick_of(small, 1));
    many = std::min(many, tick_of(large, 1));
    shared = std::min(shared, tick_of(large, 2));
  }
  rows.push_back(times_more(
      {"a tick of one creature among 100,000", "among 10,000", many * 10, few * 100, "ns"}, 1.5));
  rows.push_back(
      times_less({"100,000 creatures, two threads", "one thread", shared, many, "ms"}, 1.6));
}

// They are grown, hold their water and need nothing, so the water has no work either.
void measure_plants(std::vector<Row>& rows) {
  constexpr std::int64_t plants = 1'000'000;
  World world = plain_of(2 * plants);
  world.apply(SetFlavour{"grass", {{"plant", {{"transpiration", 0}, {"upkeep", 0}}}}});
  world.apply(Scatter{"grass", plants});
  constexpr int ticks = 64;
  world.step(ticks);
  const double ours = best_of(3, [&] { world.step(ticks); }).wall / ticks * 1e3;

  const Realm& realm = *state_of(world).realms[0].realm;
  Terrain terrain = realm.terrain();
  Page<Water> water = make_page<Water>(realm.water());
  LifeBooks books = *realm.life();
  const auto ignore = [](const Edit& /*edit*/) {};
  const LivingLand land = {realm.setting(state_of(world).jobs), terrain, water, books, ignore};
  Deferred later;
  LifeTick tick(land, world.entities(), world.flavours(), later);
  const double each = best_of(3, [&] { tend_plants(tick, 1); }).wall * 1e3;
  rows.push_back(
      times_less({"a million idle plants", "tending each once a tick", ours, each, "ms"}, 10));

  const auto age = [&] {
    world.entities().query().each([](Growth& growth, const Tissue& tissue) {
      if (tissue.biomass > 0) growth.age += 0.05;
    });
  };
  rows.push_back(compared({"a million idle plants", "a query that only ages each", ours,
                           best_of(3, age).wall * 1e3, "ms"}));
}

// Hills over a level of halls, 256 x 64 x 256, with a lamp every 16 voxels or so in the halls.
Terrain mine() {
  Terrain terrain({256, 64, 256});
  for (int x = 0; x < 256; x += 8) {
    for (int z = 0; z < 256; z += 8) {
      const auto height = static_cast<int>(32 + random_bits(1, x, z) % 8);
      terrain.fill({{x, 0, z}, {x + 8, height, z + 8}}, material::rock);
    }
  }
  for (int x = 0; x < 256; x += 16) {
    for (int z = 0; z < 256; z += 16) {
      terrain.fill({{x + 2, 16, z}, {x + 14, 22, z + 16}}, material::air);
      terrain.fill({{x, 16, z + 2}, {x + 16, 22, z + 14}}, material::air);
      const Int3 lamp = {x + 4 + static_cast<int>(random_bits(2, x, z) % 8), 21, z + 8};
      terrain.fill(box_of(lamp), material::lamp);
    }
  }
  return terrain;
}

void measure_light(std::vector<Row>& rows) {
  const Terrain without = mine();
  Light light(without, without.bounds());
  const double whole = best_of(5, [&] { keep(Light(without, without.bounds())); }).wall * 1e6;
  const auto update = [&](Int3 at) {
    Terrain with = without;
    const Box edited = with.fill(box_of(at), material::lamp).bounds;
    const auto on_and_off = [&] {
      light.update(with, edited);
      light.update(without, edited);
    };
    return best_of(50, on_and_off).wall / 2 * 1e6;
  };
  const std::string peer = "relighting 256x64x256";
  rows.push_back(times_less({"a lamp in a hall", peer, update({130, 18, 130}), whole, "us"}, 100));
  rows.push_back(
      times_less({"a lamp on the hills", peer, update({130, 40, 130}), whole, "us"}, 100));
}

}  // namespace

std::vector<Row> run_suite() {
  std::vector<Row> rows;
  measure_creatures(rows);
  measure_plants(rows);
  measure_light(rows);
  return rows;
}

}  // namespace corrie::bench
