#include <set>

#include "corrie/appearance.hpp"
#include "render/sight.hpp"

namespace corrie {
namespace {

class Things : public Sight {
 protected:
  static World world_of(const Value& flavours) {
    World world({.size = Int3{24, 16, 24}, .flavours = Flavours(Schema(), flavours)});
    world.apply(Fill{{{0, 0, 0}, {24, 1, 24}}, "rock"});
    return world;
  }

  // The middle of the pixels that show an entity, as a column.
  double column_of(const World& world, Entity entity) {
    const Capture capture = renderer.capture(world, shot);
    double sum = 0, count = 0;
    for (std::size_t at = 0; at < capture.segments.size(); ++at) {
      if (capture.segments[at] != static_cast<std::int64_t>(entity.id())) continue;
      sum += static_cast<double>(at % shot.width);
      ++count;
    }
    return count > 0 ? sum / count : -1;
  }
};

TEST_F(Things, MoveSmoothlyBetweenTicksAndAreNeverDrawnWhereTheyWere) {
  World world = world_of({{"crate", {{"appearance", Value::table()}}}});
  const Entity crate =
      world.flavours().spawn(world.entities(), world.flavours()["crate"], {8, 4, 12});
  look({12, 4, 40}, {12, 4, 12});
  const double start = column_of(world, crate);
  const World before = world;
  world.entities().query().each([](Position& position) { position.x += 8; });
  const double end = column_of(world, crate);
  EXPECT_NEAR(end - start, 8 * 48 / std::tan(0.3) / 28, 1);

  shot.earlier = &before;
  shot.blend = 0.25;
  EXPECT_NEAR(column_of(world, crate), start + (end - start) / 4, 1);
  const Entity other =
      world.flavours().spawn(world.entities(), world.flavours()["crate"], {12, 8, 12});
  EXPECT_NEAR(column_of(world, crate), start + (end - start) / 4, 1);
  EXPECT_NEAR(column_of(world, other), 63.5, 1);

  shot.earlier = nullptr;
  world.entities().destroy(crate);
  EXPECT_EQ(column_of(world, crate), -1);
  EXPECT_EQ(column_of(before, crate), start);
}

TEST_F(Things, AFlavoursAppearanceReachesItsEntitiesAtOnce) {
  const auto painted = [](int red, int blue) {
    World world = world_of(
        {{"ball", {{"appearance", {{"scale", 3}, {"colour", Value::array({red, 0, blue})}}}}}});
    world.apply(Spawn{"ball", Vec3{12, 4, 12}});
    return world;
  };
  look({12, 6, 24}, {12, 4, 12});
  const Vec3 red = colour(painted(220, 0), {12, 4, 12}),
             blue = colour(painted(0, 220), {12, 4, 12});
  EXPECT_GT(red.x, red.z + 80);
  EXPECT_GT(blue.z, blue.x + 80);
}

TEST_F(Things, PlantsAndCreaturesStandOnTheGround) {
  World world = world_of(
      {{"oak", {{"plant", {{"size", 500'000}}}}}, {"hare", {{"creature", Value::table()}}}});
  world.apply(Spawn{"oak", Vec3{10.5, 1.5, 12.5}});
  world.apply(Spawn{"hare", Vec3{13.5, 1.5, 12.5}});
  shot.width = shot.height = 200;
  look({12, 1.001, 22}, {12, 1.001, 12});
  const Capture capture = renderer.capture(world, shot);
  std::set<std::int64_t> at_the_ground, overhead;
  for (int column = 0; column < 200; ++column) {
    at_the_ground.insert(capture.segments[98 * 200 + column]);
    overhead.insert(capture.segments[40 * 200 + column]);
  }
  EXPECT_EQ(at_the_ground.size(), 3);  // with the sky
  EXPECT_EQ(overhead.size(), 2);
}

}  // namespace
}  // namespace corrie
