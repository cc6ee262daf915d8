#include <set>
#include <utility>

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

  static std::int64_t segment_of(const World& world, const std::optional<Hit>& hit) {
    if (!hit) return segment::sky;
    if (hit->entity) return static_cast<std::int64_t>(hit->entity.id());
    const Vec3 inside = hit->point - hit->normal * 1e-3;
    const Int3 voxel = {static_cast<int>(inside.x), static_cast<int>(inside.y),
                        static_cast<int>(inside.z)};
    return -world.voxel(voxel).material;
  }

  // Whether a pixel shows the surface that a ray meets, a little way off its middle.
  bool shows_what_is_met(const World& world, const Capture& capture, int at, double right,
                         double down) const {
    const Camera& camera = capture.camera;
    const int row = at / shot.width;
    const double x = at % shot.width + 0.5, y = row + 0.5;
    const auto hit = world.realm().raycast(camera.eye, camera.ray(x + right, y + down), 1e3);
    if (capture.segments[at] != segment_of(world, hit)) return false;
    if (!hit) return true;
    const auto across = [&](Vec3 v) {
      return v.x * hit->normal.x + v.y * hit->normal.y + v.z * hit->normal.z;
    };
    const double depth = across(hit->point - camera.eye) / across(camera.ray(x, y));
    return std::abs(capture.depth[at] - depth) < (hit->entity ? 0.05 : 0.003);
  }

  // Faces overlap by a fiftieth of a pixel, so a pixel on an edge may show either side of it. Round
  // things are drawn as polygons, so a few pixels on their outlines may show neither.
  void expect_rays_to_agree(const World& world, std::size_t kinds, int round_outlines = 0) {
    const Capture capture = renderer.capture(world, shot);
    int differing = 0;
    for (int at = 0; at < shot.width * shot.height; ++at) {
      bool agrees = shows_what_is_met(world, capture, at, 0, 0);
      for (int down = -8; down <= 8 && !agrees; ++down) {
        for (int right = -8; right <= 8 && !agrees; ++right)
          agrees = shows_what_is_met(world, capture, at, right / 256., down / 256.);
      }
      differing += agrees ? 0 : 1;
    }
    EXPECT_EQ(std::set(capture.segments.begin(), capture.segments.end()).size(), kinds);
    EXPECT_LE(differing, round_outlines);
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
  // It is turned as the root of a URDF file is, whose z is up.
  const RobotLink base = {.name = "base",
                          .rotation = {-std::sqrt(0.5), 0, 0, std::sqrt(0.5)},
                          .mass = 1,
                          .inertia = {1, 1, 1},
                          .parts = {{{.size = {1, 1, 3}}}}};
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
  world.entities().spawn(Position{{16, 5, 18}}, Rotation(), BodyState(), Velocity(),
                         AngularVelocity(), RobotJoints(), Robot{{base, arm}, true});
  world.step(25);
  look({14.3, 14.1, 33}, {12, 1, 12.2});
  expect_rays_to_agree(world, 9, 128 * 96 / 500);
}

TEST_F(Things, GroundFromHeightsIsCapturedAsRaysMeetIt) {
  const World world({}, generate_meadow(24, 24));
  look({12.3, 24.1, 20}, {12, 0, 12.2});
  shot.field_of_view = 0.4;
  expect_rays_to_agree(world, 1);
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

TEST_F(Things, SandIsSeenOnItsWayDown) {
  World world = world_of(Value::table());
  world.apply(Fill{{{12, 1, 12}, {13, 12, 13}}, "rock"});
  world.apply(Fill{{{12, 12, 12}, {13, 13, 13}}, "sand"});
  world.apply(Fill{{{12, 1, 12}, {13, 12, 13}}, "air"});
  world.step(25);
  Entity falling;
  std::as_const(world).entities().query().with<Grain>().each([&](Entity one) { falling = one; });
  ASSERT_TRUE(falling);
  const Vec3 at =
      world.entities().get<Transit>(falling)->shown_at(*world.entities().get<Position>(falling), 1);
  EXPECT_LT(at.y, 11);
  look({12.5, at.y, 22}, at);
  const Capture capture = renderer.capture(world, shot);
  EXPECT_EQ(capture.segments[pixel(world, at)], falling.id());
  EXPECT_NEAR(capture.depth[pixel(world, at)], 9, 1e-3);
}

TEST_F(Things, FireShinesAtNight) {
  World world = world_of(Value::table());
  world.apply(Fill{{{12, 1, 12}, {13, 2, 13}}, "wood"});
  shot.hour = 0;
  look({12.5, 3, 20}, {12.5, 2, 12.5});
  const auto fiery_pixels = [&] {
    const Image image = renderer.render(world, shot);
    int count = 0;
    for (std::size_t at = 0; at < image.rgb.size(); at += 3)
      count += image.rgb[at] > 200 && image.rgb[at] > image.rgb[at + 2] + 30 ? 1 : 0;
    return count;
  };
  EXPECT_EQ(fiery_pixels(), 0);
  world.apply(Ignite{{{12, 1, 12}, {13, 3, 13}}});
  world.step();
  EXPECT_GT(fiery_pixels(), 20);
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
