#include <gtest/gtest.h>

#include <map>

#include "core/archive.hpp"
#include "core/maths.hpp"
#include "core/random.hpp"
#include "fracture/quarry.hpp"
#include "voxel/terrain_column.hpp"

namespace corrie {
namespace {

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : seed_(seed) {}
  std::int32_t below(std::int32_t limit) {
    return static_cast<std::int32_t>(random_bits(seed_, ++thrown_) % limit);
  }
  Int3 within(Int3 size) { return {below(size.x), below(size.y), below(size.z)}; }

 private:
  std::uint64_t seed_, thrown_ = 0;
};

constexpr Int3 quarry_size = {72, 44, 72};

// A tree of corridors on a lattice, with a few loops.
void build_maze(Quarry& quarry, Dice& dice) {
  constexpr int pitch = 6;
  quarry.build(Box{{}, {1, pitch, 1}});
  VoxelList path = {{0, pitch, 0}};
  std::set<Int3> reached = {path.front()};
  while (!path.empty()) {
    const Int3 from = path.back();
    for (int tries = 0; tries < 12 && path.back() == from; ++tries) {
      const Int3 to = from + across_face[dice.below(cube_faces)] * pitch;
      if (!quarry.terrain.bounds().contains(to)) continue;
      const bool is_new = to.y > 0 && reached.insert(to).second;
      if (is_new || dice.below(60) == 0) quarry.build(around(cube_at(from), cube_at(to)));
      if (is_new) path.push_back(to);
    }
    if (path.back() == from) path.pop_back();
  }
}

Int3 on_circle(double radius, double angle, double y) {
  return {static_cast<std::int32_t>(35 + radius * cosine(angle)), static_cast<std::int32_t>(y),
          static_cast<std::int32_t>(35 + radius * sine(angle))};
}

void build_spirals(Quarry& quarry, Dice& dice) {
  for (const double radius : {8., 20., 32.}) {
    const double pitch = 1 + dice.below(10) / 10.;
    for (int step = 0; step * pitch < 42 * radius * 2; ++step) {
      const double angle = step / radius / 2;
      quarry.build(cube_at(on_circle(radius, angle, angle * pitch), 2));
    }
  }
}

void build_rings(Quarry& quarry, Dice& dice) {
  for (int ring = 0; ring < 5; ++ring) {
    const double radius = 10 + dice.below(22);
    const double y = 6 + ring * 8;
    for (int step = 0; step < 400; ++step) {
      quarry.build(cube_at(on_circle(radius, step / 63., y), 2));
    }
    const Int3 hung = on_circle(radius, dice.below(6), y);
    quarry.build(ring % 2 == 0 ? cube_at(hung) : Box{{hung.x, 0, hung.z}, hung + Int3{1, 1, 1}},
                 ring % 2 == 0 ? material::bedrock : material::rock);
  }
}

// A little denser than the least at which it hangs together, about a corner of eight chunks.
void build_noise(Quarry& quarry, Dice& dice) {
  for_each_cube({{20, 20, 20}, {44, 44, 44}}, 1, [&](Int3 at, const Box&) {
    if (dice.below(100) < 38) quarry.build(cube_at(at));
  });
  for (int post = 0; post < 6; ++post) {
    const Int3 top = Int3{20, 24, 20} + dice.within({24, 16, 24});
    quarry.build(Box{{top.x, 0, top.z}, top + Int3{1, 1, 1}});
  }
}

Quarry random_quarry(int seed, Dice& dice) {
  Quarry quarry(quarry_size);
  std::array{build_maze, build_spirals, build_rings, build_noise}[seed % 4](quarry, dice);
  for (const VoxelList& floating : quarry.flood_fill()) {
    for (const Int3 at : floating) quarry.build(cube_at(at), material::air);
  }
  return quarry;
}

void random_edit(Quarry& quarry, Dice& dice, bool may_add = true) {
  const Int3 at = quarry.some_solid(dice.below(1 << 30));
  const int kind = dice.below(may_add ? 10 : 5);
  if (kind < 3) {
    quarry.edit(cube_at(at, 1 + dice.below(2)));
  } else if (kind < 5) {
    quarry.edit(Ball{{at.x + 0.5, at.y + 0., at.z + 0.}, 1 + dice.below(20) / 10.});
  } else if (kind < 9) {
    const Int3 step = across_face[dice.below(cube_faces)];
    quarry.edit(around(cube_at(at), cube_at(at + step * dice.below(40))), material::wood);
  } else {
    const MaterialId id = dice.below(4) == 0 ? material::bedrock : material::rock;
    quarry.edit(cube_at(dice.within(quarry_size), 2), id);
  }
}

TEST(Connectivity, PiecesEqualAFloodFillsOverTenThousandEdits) {
  std::size_t pieces = 0;
  for (int seed = 0; seed < 100; ++seed) {
    Dice dice(seed);
    Quarry quarry = random_quarry(seed, dice);
    for (int edit = 0; edit < 100; ++edit) {
      random_edit(quarry, dice);
      quarry.search();
      ASSERT_TRUE(quarry.connectivity.idle());
      pieces += quarry.found.size();
      ASSERT_TRUE(std::exchange(quarry.found, {}) == quarry.flood_fill()) << seed << " " << edit;
    }
  }
  EXPECT_GT(pieces, 2000);
}

TEST(Connectivity, PiecesAreTheSameWhenColumnsComeAndGoInRandomOrder) {
  int waits = 0;
  for (int seed = 0; seed < 100; ++seed) {
    Dice dice(1000 + seed);
    Quarry quarry = random_quarry(seed, dice);
    for (int edit = 0; edit < 100; ++edit) {
      random_edit(quarry, dice);
      std::map<StackKey, TerrainColumn> absent;
      for (const StackKey key : stacks_under(quarry.terrain.bounds())) {
        if (dice.below(2) == 0) absent.emplace(key, quarry.terrain.unload(key));
      }
      while (!absent.empty() || !quarry.connectivity.idle()) {
        quarry.search(1 + dice.below(3000));
        if (!quarry.connectivity.idle() && quarry.connectivity.waiting(quarry.terrain)) {
          ASSERT_FALSE(absent.empty());
          ++waits;
        }
        const StackKey key = {dice.below(3), dice.below(3)};
        if (const auto column = absent.extract(key)) {
          quarry.terrain.reload(key, column.mapped());
        } else if (dice.below(20) == 0) {
          absent.emplace(key, quarry.terrain.unload(key));
        }
      }
      ASSERT_TRUE(std::exchange(quarry.found, {}) == quarry.flood_fill()) << seed << " " << edit;
    }
  }
  EXPECT_GT(waits, 1000);
}

Connectivity saved_and_loaded(const Quarry& quarry) {
  if (quarry.connectivity.idle()) return {};
  MemoryArchive archive;
  Saver saver(archive);
  const Value link = quarry.connectivity.save(saver);
  Loader loader(archive);
  return Connectivity::load(Reader(link, "cuts"), loader, quarry.terrain);
}

TEST(Connectivity, EditsDuringSlowSearchesLeaveNothingAfloatAndASaveChangesNothing) {
  for (int seed = 0; seed < 16; ++seed) {
    Dice dice(2000 + seed);
    Quarry quarry = random_quarry(seed, dice);
    Quarry twin = quarry;
    Dice twin_dice = dice;
    int unfinished = 0;
    for (int tick = 0; tick < 40 || !quarry.connectivity.idle(); ++tick) {
      if (tick < 40) {
        random_edit(quarry, dice, false);
        random_edit(twin, twin_dice, false);
      }
      quarry.search(150);
      twin.search(150);
      twin.connectivity = saved_and_loaded(twin);
      ASSERT_EQ(quarry.connectivity.hash(), twin.connectivity.hash());
      ASSERT_EQ(quarry.terrain.hash(), twin.terrain.hash());
      unfinished += quarry.connectivity.idle() ? 0 : 1;
    }
    EXPECT_GT(unfinished, 0);
    quarry.flood_fill();
    EXPECT_TRUE(quarry.agrees());
  }
}

TEST(Connectivity, TwoArmsInOneBranchAreToldApart) {
  Quarry quarry({64, 64, 8});
  quarry.build(Box{{1, 0, 1}, {2, 50, 2}});
  quarry.build(Box{{3, 2, 1}, {4, 50, 2}});  // beside the first all the way, and never touching
  quarry.build(Box{{1, 49, 1}, {4, 50, 2}});
  quarry.edit(cube_at({2, 49, 1}));
  quarry.search();
  ASSERT_EQ(quarry.found.size(), 1);
  EXPECT_EQ(quarry.found.begin()->size(), 48);
  EXPECT_EQ(quarry.found.begin()->front(), (Int3{3, 2, 1}));
}

TEST(Connectivity, WhatWasBuiltInMidAirStaysUntilAnEditReachesIt) {
  Quarry quarry({32, 32, 32});
  quarry.build(Box{{0, 0, 0}, {32, 12, 32}});
  quarry.build(Box{{12, 12, 12}, {20, 24, 20}});
  quarry.build(Box{{21, 22, 21}, {24, 24, 24}});  // in a corner of the ball's box, but not in it
  quarry.build(cube_at({22, 18, 16}));
  quarry.build(cube_at({16, 18, 22}));
  quarry.edit(Ball{{16, 18, 16}, 6});
  quarry.search();
  EXPECT_EQ(quarry.terrain.get(Layer::material, {21, 22, 21}), material::rock);
  quarry.found.clear();
  quarry.edit(cube_at({23, 23, 23}));
  quarry.search();
  ASSERT_EQ(quarry.found.size(), 1);
  EXPECT_EQ(quarry.found.begin()->size(), 17);
}

TEST(Connectivity, AChunkThatStoodIsLookedAtAgainAfterAChangeFarUnderIt) {
  Quarry quarry({8, 128, 8});
  quarry.build(Box{{1, 0, 1}, {2, 120, 2}});
  quarry.edit(cube_at({1, 119, 1}));
  quarry.search();
  ASSERT_TRUE(quarry.found.empty());
  quarry.build(cube_at({1, 5, 1}), material::air);
  quarry.edit(cube_at({1, 118, 1}));
  quarry.search();
  ASSERT_EQ(quarry.found.size(), 1);
  EXPECT_EQ(quarry.found.begin()->size(), 112);
}

// The worst shape: it weaves between two chunks, so that most of its lumps are tiny.
TEST(Connectivity, TheDefaultBudgetDecidesAHundredThousandVoxelsInOneTick) {
  Quarry quarry({34, 258, 512});
  quarry.build(Box{{31, 0, 0}, {32, 2, 1}});
  for (std::int32_t y = 2; y < 258; y += 2) {
    for (std::int32_t z = 0; z < 512; z += 2) {
      quarry.build(Box{{31, y, z}, {33, y + 1, z + 1}});
      quarry.build(cube_at({z % 4 == 0 ? 32 : 31, y, z + 1}));
    }
    if (y < 256) quarry.build(cube_at({31, y + 1, 0}));
  }
  quarry.edit(cube_at({31, 1, 0}));
  Quarry slow = quarry;
  quarry.search();
  ASSERT_EQ(quarry.found.size(), 1);
  EXPECT_GT(quarry.found.begin()->size(), 98'000);

  int ticks = 0;
  for (; !slow.connectivity.idle(); ++ticks) slow.search(10'000);
  EXPECT_GE(ticks, 9);
  EXPECT_TRUE(slow.found == quarry.found);
}

TEST(Connectivity, ASmallCutDoesNotWaitBehindAHugeOne) {
  Quarry quarry({256, 40, 256});
  quarry.build(Box{{0, 4, 0}, {256, 5, 256}});
  quarry.build(Box{{0, 0, 0}, {1, 4, 1}});
  quarry.build(Box{{255, 36, 255}, {256, 40, 256}});
  quarry.edit(cube_at({0, 2, 0}));
  quarry.search(300);
  quarry.edit(cube_at({255, 36, 255}));
  quarry.search(300);
  EXPECT_EQ(quarry.found.size(), 1);
  EXPECT_FALSE(quarry.connectivity.idle());
}

TEST(Connectivity, ASearchThatKeepsStartingAgainHoldsUpNoOther) {
  Quarry quarry({512, 8, 80});
  for (const std::int32_t z : {0, 70}) {
    quarry.build(Box{{0, 4, z}, {512, 6, z + 2}});
    quarry.edit(cube_at({0, 4, z}));
  }
  for (int tick = 0; tick < 30; ++tick) {
    quarry.build(cube_at({1, 6, 0}), tick % 2 == 0 ? material::wood : material::air);
    quarry.search(300);
  }
  ASSERT_EQ(quarry.found.size(), 1);
  EXPECT_EQ(quarry.found.begin()->front().z, 71);
}

}  // namespace
}  // namespace corrie
