#include <set>

#include "corrie/appearance.hpp"
#include "render/sight.hpp"

namespace corrie {
namespace {

Value triple(double x, double y, double z) {
  return Vec3{x, y, z};
}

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

  // Round things are drawn as polygons, so a few pixels on their outlines may differ.
  void expect_rays_to_agree(const World& world, std::size_t kinds, int one_in = 400) {
    const Capture capture = renderer.capture(world, shot);
    std::set<std::int64_t> seen;
    int differing = 0;
    for (int at = 0; at < shot.width * shot.height; ++at) {
      const int row = at / shot.width;
      const Vec3 ray = capture.camera.ray(at % shot.width + 0.5, row + 0.5);
      const std::optional<Hit> hit = world.realm().raycast(capture.camera.eye, ray, 1e3);
      auto expected = static_cast<std::int64_t>(hit ? hit->entity.id() : 0);
      if (hit && !hit->entity) {
        const Vec3 inside = hit->point - hit->normal * 1e-3;
        expected = -world
                        .voxel({static_cast<int>(inside.x), static_cast<int>(inside.y),
                                static_cast<int>(inside.z)})
                        .material;
      }
      seen.insert(expected);
      const double depth = hit ? hit->distance / std::hypot(ray.x, ray.y, ray.z) : 0;
      const bool agrees =
          capture.segments[at] == expected &&
          (!hit || std::abs(capture.depth[at] - depth) < (hit->entity ? 0.05 : 0.003));
      differing += agrees ? 0 : 1;
    }
    EXPECT_EQ(seen.size(), kinds);
    EXPECT_LT(differing, shot.width * shot.height / one_in);
  }
};

TEST_F(Things, DepthAndSegmentsAgreeWithRaycasts) {
  const Value points =
      Value::array({triple(0, 2, 0), triple(1, 0, 1), triple(-1, 0, 1), triple(0, 0, -2)});
  const Value parts = Value::array({{{"shape", "sphere"}, {"position", triple(1, 0, 0)}},
                                    {{"shape", "box"}, {"size", triple(2, 0.3, 1)}}});
  const std::array<Value, 5> colliders = {
      Value{{"shape", "box"}, {"size", triple(1, 2, 3)}},
      Value{{"shape", "sphere"}, {"radius", 1.2}}, Value{{"shape", "capsule"}, {"height", 3}},
      Value{{"shape", "hull"}, {"points", points}}, Value{{"shape", "compound"}, {"parts", parts}}};
  Value flavours;
  for (int at = 0; at < 5; ++at)
    flavours[std::string(1, 'a' + at)] = {{"collider", colliders[at]},
                                          {"rigid_body", Value::table()}};
  World world = world_of(flavours);
  world.apply(Fill{Ball{{12, 1, 6}, 4}, "wood"});
  world.apply(SetVoxels{.region = {{2, 0, 15}, {9, 1, 20}}, .solid = 370'000});
  for (int at = 0; at < 5; ++at) {
    world.apply(
        Spawn{std::string(1, 'a' + at), Vec3{4. + 4 * at, 4, 13}, Rotation{0.36, 0.48, 0, 0.8}});
  }
  const RobotLink arm = {.name = "arm",
                         .joint = "elbow",
                         .parent = 0,
                         .kind = JointKind::revolute,
                         .position = {0, 0.5, 0},
                         .axis = {0, 0, 1},
                         .mass = 1,
                         .centre = {1.5, 0, 0},
                         .inertia = {1, 1, 1},
                         .parts = {{{.size = {2, 0.4, 0.4}}, {1.5, 0, 0}}}};
  world.entities().spawn(
      Position{{16, 5, 18}}, Rotation(), BodyState(), Velocity(), AngularVelocity(), RobotJoints(),
      Robot{{{.name = "base", .mass = 1, .inertia = {1, 1, 1}, .parts = {{}}}, arm}, true});
  world.step(25);
  look({14.3, 14.1, 33}, {12, 1, 12.2});
  expect_rays_to_agree(world, 9);
}

TEST_F(Things, GroundFromHeightsIsCapturedAsRaysMeetIt) {
  const World world({}, generate_meadow(24, 24));
  look({12.3, 24.1, 20}, {12, 0, 12.2});
  shot.field_of_view = 0.4;
  expect_rays_to_agree(world, 1, 200);  // every column has an outline
}

TEST_F(Things, AFallingPieceIsDrawnWhereRaysMeetIt) {
  World world = world_of(Value::table());
  world.apply(Fill{{{11, 1, 11}, {12, 9, 12}}, "rock"});
  world.apply(Fill{{{6, 9, 10}, {19, 10, 14}}, "wood"});
  world.apply(Fill{{{6, 10, 10}, {8, 13, 12}}, "rock"});
  world.apply(Fill{{{11, 8, 11}, {12, 9, 12}}, "air"});
  world.step(30);
  look({14.3, 16.1, 35}, {12, 5, 12.2});
  expect_rays_to_agree(world, 3);
}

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
    World world = world_of({{"ball",
                             {{"collider", {{"shape", "sphere"}, {"radius", 2}}},
                              {"appearance", {{"colour", Value::array({red, 0, blue})}}}}}});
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
