#include <gmock/gmock.h>

#include "corrie/error.hpp"
#include "physics/yard.hpp"

namespace corrie {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr RigidBody restless = {.can_sleep = false};

TEST(Bodies, FreeFallIsHalfGTSquared) {
  Yard yard;
  const BodyId id = yard.add(ball(), {{0, 100, 0}});
  yard.step(120);
  EXPECT_NEAR(100 - yard.at(id).y, g * 2, g * 2 * 0.003);
  EXPECT_NEAR(yard[id].velocity.y, -g * 2, 1e-3);
}

TEST(Bodies, ABounceRisesByTheSquareOfTheRestitution) {
  for (Collider collider : {ball(), box()}) {
    for (const double drop : {2.0, 3.1, 7.7}) {
      Yard yard;
      yard.lay_terrain();
      collider.restitution = 0.7;
      const BodyId id = yard.add(collider, {{8, 1.5 + drop, 8}});
      while (yard[id].velocity.y <= 0) yard.step();
      while (yard[id].velocity.y > 0) yard.step();
      EXPECT_NEAR(yard.at(id).y - 1.5, 0.49 * drop, 0.015 * drop);
    }
  }
}

TEST(Bodies, ABoxSlidesOnlyPastTheAngleOfFriction) {
  for (const double angle : {std::atan(0.5) - 0.01, std::atan(0.5) + 0.01, 0.7}) {
    Yard yard;
    const Quat tilt = about({1, 0, 2}, angle);
    yard.add(box({100, 1, 100}), {{}, tilt}, fixed);
    const BodyId id =
        yard.add(box({1, 0.5, 1}), {(tilt * Float3{0, 0.75, 0}).wide(), tilt}, restless);
    yard.step(120);
    EXPECT_NEAR(length(yard[id].velocity),
                std::max(2 * g * (sine(angle) - 0.5 * cosine(angle)), 0.), 0.02);
  }
}

TEST(Bodies, ABallThatSlidesEndsUpRollingAtFiveSevenths) {
  Yard yard;
  yard.lay_floor();
  const BodyId id = yard.add(ball(), {{0, 0.5, 0}, {}, {7, 0, 0}});
  yard.step(120);
  EXPECT_NEAR(yard[id].velocity.x, 5, 0.02);
}

TEST(Bodies, ABallThatRollsSlowlyDoesNotDriveItself) {
  Yard yard;
  yard.lay_floor();
  const BodyId id = yard.add(ball(), {{0, 0.5, 0}, {}, {0.015, 0, 0}, {0, 0, -0.03}}, restless);
  yard.step(600);
  EXPECT_NEAR(yard[id].velocity.x, 0.015, 0.001);
}

TEST(Bodies, ATumblingBoxKeepsItsMomentumAndEnergyAndFlipsOver) {
  Yard yard;
  yard.gravity = 0;
  const BodyId id = yard.add(box({1, 2, 3}), {.spin = {0.05, 4, 0.05}});
  const auto momentum = [&] {
    return yard[id].rotation.matrix().turn(Mat3::diagonal({13, 10, 5})) * yard[id].spin;
  };
  const Float3 before = momentum();
  const float energy = dot(before, yard[id].spin);
  float lowest = 1;
  for (int n = 0; n < 1200; ++n) {
    yard.step();
    lowest = std::min(lowest, yard[id].rotation.matrix().y.y);
  }
  EXPECT_LT(length(momentum() - before), 1e-3 * length(before));
  EXPECT_NEAR(dot(momentum(), yard[id].spin), energy, 0.01 * energy);
  EXPECT_LT(lowest, -0.9);
}

TEST(Bodies, ARodOrAPlankThatTumblesFastKeepsItsMomentumAndEnergy) {
  for (const Vec3 size : {Vec3{0.1, 0.1, 3}, Vec3{0.1, 0.2, 2}, Vec3{1, 2, 3}}) {
    Yard yard;
    yard.gravity = 0;
    const BodyId id = yard.add(box(size), {.spin = {10, 10, 10}});
    const auto [x, y, z] = Float3::of(scaled(Double3::of(size), Double3::of(size)));
    const Mat3 inertia = Mat3::diagonal({y + z, z + x, x + y});
    const auto momentum = [&] { return yard[id].rotation.matrix().turn(inertia) * yard[id].spin; };
    const Float3 before = momentum();
    const float energy = dot(before, yard[id].spin);
    yard.step(3600);
    EXPECT_LT(length(momentum() - before), 1e-3 * length(before));
    EXPECT_NEAR(dot(momentum(), yard[id].spin), energy, 1e-3 * energy);
  }
}

TEST(Bodies, OneThatIsBuriedComesOutOnTop) {
  for (const Collider& collider : {box(), ball()}) {
    Yard yard;
    yard.lay_terrain();
    yard.terrain->fill(Box{{0, 1, 0}, {16, 3, 16}}, material::rock);
    const BodyId id = yard.add(collider, {{8, 1.5, 8}});
    yard.step(300);
    EXPECT_LT(distance(yard.at(id), {8, 3.5, 8}), 0.05);
  }
}

// Each returns the top box.
BodyId stack_pyramid(Yard& yard, const RigidBody& rigid) {
  BodyId peak = 0;
  for (int level = 0; level < 15; ++level) {
    for (int n = 0; n < (15 - level) * (15 - level); ++n) {
      const auto [x, z] = std::div(n, 15 - level);
      peak = yard.add(box(), {{10 + x + level / 2., 1.5 + level, 10 + z + level / 2.}}, rigid);
    }
  }
  return peak;
}

BodyId stack_tower(Yard& yard, const RigidBody& rigid) {
  BodyId top = 0;
  for (int n = 0; n < 20; ++n) top = yard.add(box(), {{40 + n % 3 * 0.01, 1.5 + n, 40}}, rigid);
  return top;
}

TEST(Stacks, APyramidAndATowerStandForAMinuteAndSleep) {
  Yard yard;
  yard.lay_terrain();
  const BodyId peak = stack_pyramid(yard, {});
  ASSERT_EQ(peak, 1240);
  const BodyId top = stack_tower(yard, {});
  yard.step(3600);
  EXPECT_TRUE(yard.physics.at_rest());
  EXPECT_LT(distance(yard.at(peak), {17, 15.5, 17}), 0.02);
  EXPECT_LT(distance(yard.at(top), {40.01, 20.5, 40}), 0.05);
}

TEST(Stacks, TenCubesDoNotCreepOnAnyGround) {
  Yard yard;
  yard.lay_terrain();
  yard.add(box({4, 1, 4}), {{20, 1.5, 8}}, RigidBody{.kinematic = true});
  yard.add(box({4, 1, 4}), {{30, 1.5, 8}}, RigidBody{.mass = 100, .can_sleep = false});
  std::vector<std::pair<BodyId, Vec3>> tops;
  for (const Vec3 base : {Vec3{10, 1.5, 8}, Vec3{20, 2.5, 8}, Vec3{30, 2.5, 8}}) {
    for (int n = 0; n < 9; ++n) yard.add(box(), {base + Vec3{0, 1. * n, 0}}, restless);
    tops.emplace_back(yard.add(box(), {base + Vec3{0, 9, 0}}, restless), base);
  }
  // Each box has the inertia of a sixth of its mass, but for the slab, which hardly turns.
  const auto energy = [&] {
    double sum = 0;
    for (const Body& body : yard.physics.bodies) {
      if (body.inverse_mass == 0) continue;
      sum += (g * body.position.y + squared(body.velocity) / 2 + squared(body.spin) / 12) /
             body.inverse_mass;
    }
    return sum;
  };
  const double before = energy();
  for (int second = 0; second < 120; ++second) {
    yard.step(60);
    ASSERT_LT(energy(), before);
  }
  for (const auto& [id, base] : tops) {
    EXPECT_LT(std::hypot(yard.at(id).x - base.x, yard.at(id).z - base.z), 0.01);
    EXPECT_NEAR(yard.at(id).y, base.y + 9, 0.02);
    EXPECT_LT(length(yard[id].velocity), 0.005);
  }
}

TEST(Stacks, TenCubesSleepWithinFiveSecondsAndWakeWhenUndermined) {
  enum class Ground { terrain, platform, slab };
  for (const Ground ground : {Ground::terrain, Ground::platform, Ground::slab}) {
    Yard yard;
    yard.lay_terrain();
    yard.terrain->fill(Box{{0, 1, 0}, {16, 2, 16}}, material::rock);
    const double foot = ground == Ground::terrain ? 2 : 3;
    for (int n = 0; n < 10; ++n) yard.add(box(), {{8, foot + 0.5 + n, 8}});
    if (ground != Ground::terrain) {
      yard.add(box({3, 1, 3}), {{8, 2.5, 8}},
               RigidBody{.mass = 100, .kinematic = ground == Ground::platform});
    }
    yard.step(300);
    ASSERT_TRUE(yard.physics.at_rest());
    EXPECT_LT(std::hypot(yard.at(10).x - 8, yard.at(10).z - 8), 0.01);
    yard.terrain->fill(Box{{6, 1, 6}, {10, 2, 10}}, material::air);
    yard.physics.disturb({{6, 1, 6}, {10, 2, 10}});
    yard.step(300);
    EXPECT_NEAR(yard.at(10).y, foot + (ground == Ground::platform ? 9.5 : 8.5), 0.02);
  }
}

// Sleep would hide a slow fall, or a hum.
TEST(Stacks, ATowerAndAPyramidThatMayNotSleepStandStill) {
  for (const bool tower : {true, false}) {
    Yard yard;
    yard.lay_terrain();
    const BodyId top = tower ? stack_tower(yard, restless) : stack_pyramid(yard, restless);
    const Vec3 start = yard.at(top);
    yard.step(tower ? 3600 : 180);
    EXPECT_LT(distance(yard.at(top), start), 0.03);
    for (const Body& body : yard.physics.bodies) ASSERT_LT(length(body.velocity), 0.005);
  }
}

TEST(Stacks, BodiesThatBeginInsideEachOtherPartWithoutBeingThrown) {
  Yard yard;
  yard.lay_terrain();
  for (int n = 0; n < 5; ++n) yard.add(box(), {{8, 1.3 + n * 0.8, 8}});
  for (int n = 0; n < 180; ++n) {
    yard.step();
    ASSERT_LT(yard.at(5).y, 5.6);
  }
  EXPECT_LT(distance(yard.at(5), {8, 5.5, 8}), 0.02);
}

TEST(Stacks, AHundredToOneHolds) {
  Yard yard;
  yard.lay_terrain();
  const BodyId light = yard.add(box(), {{8, 1.5, 8}});
  const BodyId heavy = yard.add(box(), {{8.1, 2.5, 8}}, RigidBody{.mass = 100});
  yard.step(600);
  EXPECT_LT(distance(yard.at(light), {8, 1.5, 8}), 0.02);
  EXPECT_LT(distance(yard.at(heavy), {8.1, 2.5, 8}), 0.03);
  EXPECT_TRUE(yard.physics.at_rest());
}

TEST(Stacks, AHeavyBoxThatLandsOnALightOneStaysOnIt) {
  for (const double mass : {1., 10., 100.}) {
    Yard yard;
    yard.lay_terrain();
    yard.add(box(), {{8, 1.5, 8}});
    const BodyId heavy = yard.add(box(), {{8, 4, 8}}, RigidBody{.mass = mass});
    while (yard.at(heavy).y > 2.51) yard.step();
    for (int n = 0; n < 120; ++n) {
      yard.step();
      ASSERT_NEAR(yard.at(heavy).y, 2.47, 0.06) << mass;
    }
    EXPECT_LT(distance(yard.at(heavy), {8, 2.5, 8}), 0.03) << mass;
  }
}

TEST(Stacks, ASleeperWakesWhenItIsHitOrItsSupportGoes) {
  Yard yard;
  yard.lay_floor();
  const BodyId low = yard.add(box(), {{0, 0.5, 0}});
  const BodyId high = yard.add(box(), {{0, 1.5, 0}});
  const BodyId apart = yard.add(box(), {{9, 0.5, 0}});
  yard.step(60);
  ASSERT_TRUE(yard.physics.at_rest());
  yard.physics.remove(low);
  EXPECT_FALSE(yard[apart].awake);
  yard.add(ball(0.4), {{6, 0.5, 0}, {}, {8, 0, 0}});
  yard.step(90);
  EXPECT_NEAR(yard.at(high).y, 0.5, 0.01);
  EXPECT_GT(yard.at(apart).x, 9.3);
}

TEST(Shapes, EachRestsOnEachAtTheRightHeight) {
  const std::vector<Collider> movers = {box(), ball(), capsule(0.5, 1.6), frustum(), domino()};
  std::vector<Collider> grounds = movers;
  grounds.push_back(sheet(4, 0.5));
  const auto lying = [](const Collider& c, Float3 axis) {
    return c.shape == ShapeKind::capsule ? about(axis, std::acos(0)) : Quat{};
  };
  for (std::size_t under = 0; under <= grounds.size(); ++under) {
    for (const Collider& mover : movers) {
      Yard yard;
      if (under == grounds.size()) yard.lay_terrain();
      const BodyId id = yard.add(mover, {{8, 1.7, 8}, lying(mover, {1, 0, 0})});
      if (under < grounds.size())
        yard.add(grounds[under], {{8, 0.5, 8}, lying(grounds[under], {0, 0, 1})}, fixed);
      yard.step(40);
      EXPECT_LT(distance(yard.at(id), {8, 1.5, 8}), 0.01)
          << choices(mover.shape)[int(mover.shape)] << " on " << under;
    }
  }
}

TEST(Shapes, AHeapOfEveryShapeSettlesInAPitWithoutSinking) {
  Yard yard;
  yard.lay_terrain();
  yard.terrain->fill(Box{{0, 1, 0}, {12, 30, 12}}, material::rock);
  yard.terrain->fill(Box{{3, 1, 3}, {9, 30, 9}}, material::air);
  const std::vector<Collider> shapes = {box(), ball(), capsule(), frustum(), domino()};
  for (int n = 0; n < 40; ++n) {
    yard.add(shapes[n % 5],
             {{4.6 + n % 2 * 2.7, 3 + n * 0.65, 4.6 + (n & 2) * 1.35}, about({1, 2, 3}, n)},
             RigidBody{.angular_damping = 2});
  }
  yard.step(1500);
  EXPECT_TRUE(yard.physics.at_rest());
  for (BodyId id = 1; id <= 40; ++id) {
    const Probe probe = {yard.physics.shapes[id].get(), yard[id].position, yard[id].rotation};
    EXPECT_GT(yard.at(id).y, 1.45);
    for (const BodyHit& hit : overlaps(yard.physics, &*yard.terrain, probe, {.except = id})) {
      EXPECT_GT(hit.distance, -0.01) << id << " in " << hit.body;
    }
  }
}

TEST(Shapes, AHullAndACompoundWeighAsTheBoxThatTheyMake) {
  Collider corners = {{.shape = ShapeKind::hull}};
  for (int n = 0; n < 27; ++n)
    corners.points.push_back(Double3::of(Int3{n % 3, n / 3 % 3 / 2, n / 18}).wide());
  for (const Collider& collider : {corners, domino()}) {
    const Shape shape(collider, true);
    EXPECT_NEAR(shape.inertia.x.x, 2. / 12, 1e-6);
    EXPECT_NEAR(shape.inertia.y.y, 5. / 12, 1e-6);
    EXPECT_NEAR(shape.inertia.x.y, 0, 1e-6);
  }
  EXPECT_EQ(Shape(corners, true).pieces[0].hull->faces.size(), 6);
}

TEST(Shapes, AConcaveMeshIsSplitAndKeepsItsHollow) {
  Collider corner = {{.shape = ShapeKind::mesh}};
  for (const double z : {-1, 1}) {
    for (const auto& [x, y] : {std::pair(0., 0.), {3, 0}, {3, 1}, {1, 1}, {1, 3}, {0, 3}}) {
      corner.points.push_back({x, y, z});
    }
  }
  for (std::uint32_t n = 0; n < 6; ++n) {
    const std::uint32_t next = (n + 1) % 6;
    corner.triangles.insert(corner.triangles.end(), {{n, next, next + 6}, {n, next + 6, n + 6}});
    if (n > 0 && n < 5)
      corner.triangles.insert(corner.triangles.end(), {{0, next, n}, {6, n + 6, next + 6}});
  }
  Yard yard;
  yard.lay_floor();
  const BodyId step = yard.add(corner, {});
  const BodyId id = yard.add(ball(), {{1.6, 3, 0}});
  yard.step(90);
  EXPECT_EQ(yard.physics.shapes[step]->pieces.size(), 2);
  EXPECT_NEAR(yard.physics.shapes[step]->centre.x, 1.1, 1e-4);
  EXPECT_NEAR(yard.at(id).y, 1.5, 0.01);
}

TEST(Shapes, NothingBumpsAtTheSeamsOfVoxelsOrTriangles) {
  for (const bool voxels : {true, false}) {
    for (Collider collider : {box(), ball(), capsule(0.5, 1), frustum()}) {
      for (const float speed : {2.F, 20.F}) {
        Yard yard;
        if (voxels) {
          // A thin crust over hollows, so that no two boxes of it merge.
          yard.terrain.emplace(Int3{64, 32, 64}, 0.25);
          yard.terrain->fill(Box{{0, 0, 0}, {64, 4, 64}}, material::rock);
          for (int n = 0; n < 64; n += 2) {
            yard.terrain->fill(Box{{n, 0, 0}, {n + 1, 3, 64}}, material::air);
            yard.terrain->fill(Box{{n, 4, 0}, {n + 1, 5, 64}}, material::rock, 10);
          }
        } else {
          yard.add(sheet(16), {{8, 1, 8}}, fixed);
        }
        collider.friction = 0;
        const BodyId id =
            yard.add(collider, {{2, 1.5, 3}, about({0, 1, 0}, 0.3), {speed, 0, speed / 2}});
        yard.step(static_cast<int>(600 / speed));
        EXPECT_LT(distance(yard.at(id), {12, 1.5, 8}), 0.02)
            << voxels << choices(collider.shape)[int(collider.shape)] << speed;
      }
    }
  }
}

TEST(Shapes, NonsenseIsRefusedByName) {
  Yard yard;
  const auto refuses = [&](const Collider& collider, Placement placement, double mass,
                           const char* why) {
    EXPECT_THAT([&] { yard.add(collider, placement, RigidBody{mass}); },
                ThrowsMessage<Error>(HasSubstr(why)));
  };
  Collider flat = sheet(2);
  refuses(flat, {}, 1, "flat");
  flat.shape = ShapeKind::hull;
  refuses(flat, {}, 1, "flat");
  refuses(box({1, 0, 1}), {}, 1, "size");
  refuses(ball(NAN), {}, 1, "radius");
  for (const double mass : {0., -1., std::nan("")}) refuses(box(), {}, mass, "mass");
  refuses(box(), {{NAN, 0, 0}}, 1, "position");
  refuses(box(), {.velocity = {NAN, 0, 0}}, 1, "velocity");
  EXPECT_EQ(yard.physics.bodies.size(), 1);
}

TEST(FastBodies, NoneGoesThroughAThinWallOrAFallingSlab) {
  for (int shot = 0; shot < 20; ++shot) {
    Yard yard;
    yard.terrain.emplace(Int3{256, 64, 64}, 0.1);
    yard.terrain->fill(Box{{200, 0, 0}, {201, 64, 64}}, material::rock);
    const BodyId slab = yard.add(box({0.1, 6, 6}), {{20, 3, 20}}, RigidBody{.mass = 1000});
    const Collider bullet = shot % 2 == 0 ? ball(0.1) : box({0.2, 0.2, 0.2});
    const BodyId at_wall =
        yard.add(bullet, {{5 + shot * 0.27, 3, 3}, about({1, 2, 3}, shot), {200, 3, 5}});
    const BodyId at_slab =
        yard.add(bullet, {{5 + shot * 0.27, 3, 20}, about({1, 2, 3}, shot), {200, 0, 0}});
    yard.step(12);
    EXPECT_LT(yard.at(at_wall).x, 20);
    EXPECT_LT(yard.at(at_slab).x, yard.at(slab).x);
    EXPECT_NEAR(yard[slab].velocity.x * 1000 + yard[at_slab].velocity.x, 200, 0.1);
  }
}

TEST(FastBodies, OneThatStrikesAtAnAngleGlancesOffWithoutSpin) {
  Yard yard;
  yard.gravity = 0;
  Collider bullet = ball(0.1);
  bullet.friction = 0;
  const BodyId id = yard.add(bullet, {{0, 0, 0}, {}, {150, 0, 100}});
  yard.add(box({0.1, 50, 50}), {{6.5, 0, 0}}, fixed);
  yard.step(6);
  EXPECT_LT(distance(yard.at(id), {6.35, 0, 10}), 0.01);
  EXPECT_LT(length(yard[id].spin), 1);
}

TEST(FastBodies, TwoThatMeetHeadOnNeverSwapSidesAndANearMissIsAMiss) {
  for (int shot = 0; shot < 20; ++shot) {
    Yard yard;
    const BodyId left = yard.add(ball(0.1), {{0, 0, 0}, {}, {150, 0, 0}});
    const BodyId right = yard.add(ball(0.1), {{10 + shot * 0.25, 0, 0}, {}, {-150, 0, 0}});
    const BodyId past = yard.add(ball(0.1), {{12, 0, 0.25}, {}, {-150, 0, 0}});
    yard.step(10);
    EXPECT_LT(yard.at(left).x, yard.at(right).x);
    EXPECT_NEAR(yard[left].velocity.x + yard[right].velocity.x, 0, 1e-3);
    EXPECT_EQ(yard[past].velocity.x, -150);
    EXPECT_EQ(yard.physics.contacts.at(0).b, yard[right].owner);
  }
}

TEST(Bodies, ADropIsTheSameFarFromTheOrigin) {
  const auto path = [](double x) {
    Yard yard;
    yard.add(box({20, 2, 20}), {{x, -1, 0}}, fixed);
    const BodyId id = yard.add(box(), {{x, 2, 0}, about({1, 0, 2}, 0.4), {2, 0, 0}});
    yard.step(200);
    return yard.at(id) - Vec3{x, 0, 0};
  };
  for (const double x : {2e4, -2e4, 1e6, -1e6}) EXPECT_LT(distance(path(x), path(0)), 1e-3);
}

TEST(Bodies, ADropIsTheSameAtTheFarSideOfTheWidestTerrain) {
  const auto path = [](std::int32_t x) {
    Yard yard;
    yard.terrain.emplace(Int3{1 << 20, 32, 32});
    yard.terrain->fill(Box{{x, 0, 0}, {x + 16, 1, 16}}, material::rock);
    const BodyId id = yard.add(box(), {{x + 4., 3, 8}, about({1, 0, 2}, 0.4), {2, 0, 0}});
    yard.step(200);
    return yard.at(id) - Vec3{1. * x, 0, 0};
  };
  EXPECT_NEAR(path(0).y, 1.5, 0.005);
  for (const std::int32_t x : {20'000, 1'000'000}) EXPECT_LT(distance(path(x), path(0)), 1e-3);
}

TEST(Bodies, MasksAndSensorsLetThemThroughAndOnlySensorsTell) {
  Yard yard;
  Collider ghost = box();
  ghost.mask = 2;
  Collider gate = box();
  gate.sensor = true;
  yard.add(ghost, {{0, 5, 0}}, fixed);
  const BodyId sensor = yard.add(gate, {{0, 2, 0}}, fixed);
  const BodyId id = yard.add(ball(), {{0, 7, 0}});
  yard.step(90);
  EXPECT_NEAR(yard[id].velocity.y, -1.5 * g, 1e-3);
  ASSERT_EQ(yard.physics.contacts.size(), 2);
  EXPECT_EQ(yard.physics.contacts[0].a, yard[sensor].owner);
  EXPECT_TRUE(yard.physics.contacts[0].began);
  EXPECT_FALSE(yard.physics.contacts[1].began);
}

TEST(Bodies, AKinematicPlatformCarriesWhatSleptOnIt) {
  Yard yard;
  const BodyId platform = yard.add(box({8, 1, 8}), {}, RigidBody{.kinematic = true});
  const BodyId id = yard.add(box(), {{0, 1, 0}});
  yard.step(60);
  ASSERT_TRUE(yard.physics.at_rest());
  yard.physics.place(platform, {.velocity = {0.5, 0.25, 0}});
  yard.step(240);
  EXPECT_LT(distance(yard.at(platform), {2, 1, 0}), 1e-5);
  EXPECT_LT(distance(yard.at(id), {2, 2, 0}), 0.04);
}

TEST(Queries, RaysAndSweepsMeetEachShapeWhereItIs) {
  for (const Collider& collider :
       {box(), ball(), capsule(0.5, 1), frustum(), domino(), sheet(4, 0.5)}) {
    Yard yard;
    yard.lay_terrain();
    const BodyId id = yard.add(collider, {{8, 5, 8}}, fixed);
    const Terrain* terrain = &*yard.terrain;
    const auto ray = cast_ray(yard.physics, terrain, {8, 20, 8}, {0, -1, 0}, 100);
    ASSERT_TRUE(ray);
    EXPECT_EQ(ray->body, id);
    EXPECT_NEAR(ray->distance, 14.5, 1e-4);
    EXPECT_NEAR(ray->normal.y, 1, 1e-4);
    const Shape probe(ball(0.25), true);
    EXPECT_NEAR(
        sweep(yard.physics, terrain, {&probe, {8, 20, 8}}, {0, -1, 0}, 100).value().distance, 14.25,
        2e-3);
    EXPECT_EQ(overlaps(yard.physics, terrain, {&probe, {8, 5.7, 8}}).size(), 1);
    EXPECT_EQ(overlaps(yard.physics, terrain, {&probe, {8, 5.8, 8}}).size(), 0);
    const auto past = cast_ray(yard.physics, terrain, {-4, 5, 30}, unit(Float3{3, -1, 0}), 100);
    EXPECT_LT(distance(past.value().point, {8, 1, 30}), 1e-3);
  }
}

TEST(Queries, TheBroadPhaseFindsWhatTestingEveryBoxWould) {
  BroadPhase broad_phase;
  std::vector<Extent> boxes;
  const auto scattered = [](int n) {
    const auto at = [n](double rate) { return static_cast<float>(sine(n * rate)); };
    const Float3 centre = Float3{at(1.1), at(2.3), at(3.7)} * 30;
    return Extent{centre, centre}.grown(n % 97 == 0 ? 5000 : 0.1F + n % 7 * std::abs(at(5.9)));
  };
  for (int n = 0; n < 500; ++n) {
    broad_phase.insert(n, scattered(n + 500));
    broad_phase.move(n, scattered(n + 500), boxes.emplace_back(scattered(n)));
  }
  for (const Extent& query : boxes) {
    const Line line(query.centre(), unit(-query.centre() + Float3{3, 0, 1}));
    std::vector<int> found(boxes.size());
    std::vector<bool> crossed(boxes.size());
    broad_phase.for_each(query, [&](std::uint32_t id) { ++found[id]; });
    broad_phase.along(line, 40, 0, [&](std::uint32_t id) { crossed[id] = true; });
    for (std::size_t n = 0; n < boxes.size(); ++n) {
      ASSERT_EQ(found[n], boxes[n].meets(query));
      ASSERT_EQ(crossed[n], line.meets(boxes[n], 40));
    }
  }
}

}  // namespace
}  // namespace corrie
