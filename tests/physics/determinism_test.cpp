#include <hwy/targets.h>

#include "core/archive.hpp"
#include "physics/controllers.hpp"
#include "physics/yard.hpp"

namespace corrie {
namespace {

// A little of everything, and a heap that is large enough for threads to share.
Yard fairground(int threads, int side) {
  Yard yard;
  yard.jobs = Jobs(threads);
  yard.lay_terrain();
  yard.terrain->fill(Ball{{4, 1, 4}, 3}, material::rock, 700'000);
  yard.add(sheet(4), {{8, 2, 4}, about({1, 0, 0}, 0.3)}, fixed);
  std::vector<Collider> shapes = {box(), ball(), capsule(), frustum(), domino()};
  shapes[1].restitution = 0.5;
  for (int n = 0; n < 25; ++n) {
    const BodyId id =
        yard.add(shapes[n % 5], {{4. + n % 3 * 2, 4 + n * 0.4, 4}, about({1, 2, 3}, n)});
    if (n < 20) continue;
    yard.physics.join(
        id, id - 1,
        {.kind = static_cast<JointKind>(n % 5), .lower = -1, .upper = 3, .motor = {1, 1}});
  }
  for (int n = 0; n < side * side * 4; ++n) {
    const auto [y, rest] = std::div(n, side * side);
    const auto [x, z] = std::div(rest, side);
    yard.add(box(), {{20. + x + y * 0.3, 1.5 + y, 20. + z + y * 0.3}});
  }
  for (int n = 0; n < 200; ++n) yard.add(ball(0.1), {{50, 1.5, 2 + n * 0.3}});
  yard.add(box(), {{12, 2, 12}});
  yard.add(box(), {{12, 2, 12}});
  yard.physics.add(biped({6, 8, 6}));
  return yard;
}

TEST(Determinism, BodiesOnOneTwoAndEightThreadsGiveOneHash) {
  const auto hash_on = [](int threads) {
    Yard yard = fairground(threads, 12);
    yard.step(25);
    return yard.hash();
  };
  const Hash alone = hash_on(1);
  EXPECT_EQ(hash_on(2), alone);
  EXPECT_EQ(hash_on(8), alone);
}

// A change of the rules changes this. Every processor and compiler must then agree on the new one.
TEST(Determinism, BodiesOnEveryInstructionSetGiveTheGoldenHash) {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    Yard yard = fairground(1, 2);
    const BodyId walker = yard.add(capsule(), {{12, 2, 4}}, RigidBody{.kinematic = true});
    const BodyId cart = yard.add(box({2, 0.4, 1}), {{12, 2, 30}}, RigidBody{.mass = 500});
    Character character = {.walk = {-3, 0, 0.1}};
    Vehicle vehicle = {
        .throttle = 0.3, .steer = 0.2, .wheels = {{{1, 0, 0}, true}, {{-1, 0, 1}}, {{-1, 0, -1}}}};
    for (int n = 0; n < 150; ++n) {
      walk(character, yard.physics, walker, yard.around());
      drive(vehicle, yard.physics, cart, yard.around());
      yard.step();
    }
    EXPECT_EQ(yard.hash(), 0xd4d2f8d0e03b44daU) << hwy::TargetName(target);
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(Determinism, APileThatIsHalfAsleepIsRestoredFiveTimesOntoOnePath) {
  Yard yard;
  yard.lay_terrain();
  for (int n = 0; n < 15; ++n) yard.add(domino(), {{20. + n % 3 * 2.1, 1.5 + n % 5, 8}});
  yard.step(90);
  ASSERT_TRUE(yard.physics.at_rest());
  for (int n = 0; n < 15; ++n) yard.add(domino(), {{30. + n % 3 * 2.1, 1.6 + n % 5 * 1.1, 8}});
  yard.add(ball(), {{14, 1.5, 8}, {}, {9, 0, 0}}, RigidBody{.mass = 30});
  yard.step(10);
  MemoryArchive archive;
  Saver saver(archive);
  const Value link = yard.physics.save(saver);
  const auto path = [&] {
    std::vector<Hash> hashes(300);
    for (Hash& hash : hashes) {
      yard.step();
      hash = yard.hash();
    }
    return hashes;
  };
  const std::vector<Hash> first = path();
  for (int again = 0; again < 5; ++again) {
    Loader loader(archive);
    yard.physics = Physics::load(Reader(link, "bodies"), loader);
    EXPECT_EQ(path(), first);
  }
}

// Loading drops every cache, too.
TEST(Determinism, BodiesSavedAtEveryStepRunOnAsTheyWouldHave) {
  Yard original = fairground(1, 2);
  for (int n = 0; n < 30; ++n) original.add(domino(), {{40. + n % 3 * 2.1, 1.5 + n % 10, 8}});
  original.add(ball(), {{30, 1.5, 8}, {}, {9, 0, 0}}, RigidBody{.mass = 30});
  Yard reloaded = original;
  std::size_t most_islands = 0;
  for (int n = 0; n < 200; ++n) {
    for (Yard* yard : {&original, &reloaded}) {
      if (n == 90) yard->physics.remove(24);
      if (n == 95) yard->add(ball(), {{4, 9, 4}});
    }
    MemoryArchive archive;
    Saver saver(archive);
    Loader loader(archive);
    const Value link = reloaded.physics.save(saver);
    reloaded.physics = Physics::load(Reader(link, "bodies"), loader);
    original.step();
    reloaded.step();
    ASSERT_EQ(reloaded.hash(), original.hash()) << "step " << n;
    most_islands = std::max(most_islands, original.physics.islands.size());
  }
  EXPECT_GT(most_islands, 200);
}

}  // namespace
}  // namespace corrie
