#include <gtest/gtest.h>

#include <map>
#include <set>

#include "core/maths.hpp"
#include "core/random.hpp"
#include "fracture/piece_shape.hpp"
#include "fracture/settling.hpp"
#include "physics/queries.hpp"
#include "voxel/matter.hpp"
#include "voxel/terrain.hpp"

namespace corrie::piece_tests {
namespace {

using Cells = std::map<Int3, Stuff>;

Cells cells_of(const VoxelRuns& voxels) {
  Cells cells;
  for_each_voxel(voxels.runs, [&](Int3 at, std::uint32_t stuff) {
    EXPECT_TRUE(cells.emplace(at, voxels.stuffs[stuff]).second);
  });
  return cells;
}

Cells cells_of(const PieceGrid& grid) {
  return cells_of({grid.stuffs(), grid.runs()});
}

Cells cells_of(const Terrain& terrain) {
  return cells_of(terrain.read(std::array{terrain.bounds()}));
}

// Of two materials. Some voxels are partial, and some have a mass of their own.
Terrain noise(std::uint64_t seed, Int3 size, double density, bool partial = true) {
  Terrain terrain(size, 0.5);
  for_each_cube(terrain.bounds(), 1, [&](Int3 at, const Box& voxel) {
    const auto draw = [&](int which) { return random_fraction(seed, at.x, at.y, at.z, which); };
    if (draw(0) > density) return;
    terrain.fill(voxel, draw(1) < 0.7 ? material::rock : material::wood,
                 partial && draw(2) < 0.1 ? 300'000 : full_voxel);
    if (draw(3) < 0.1) terrain.set({.region = voxel, .mass = 7});
  });
  return terrain;
}

PieceGrid grid_of(const Terrain& terrain) {
  return PieceGrid(terrain.read(std::array{terrain.bounds()}));
}

std::set<Cells> flood_fill(Cells left) {
  std::set<Cells> parts;
  while (!left.empty()) {
    Cells part;
    for (std::vector<Int3> open = {left.begin()->first}; !open.empty();) {
      const Int3 at = open.back();
      open.pop_back();
      if (!part.insert(left.extract(at)).inserted) continue;
      for (const Int3 step : {Int3{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}) {
        open.insert(open.end(), {at + step, at - step});
      }
    }
    parts.insert(part);
  }
  return parts;
}

Rotation turned(Double3 axis, double angle) {
  const Double3 v = unit(axis) * sine(angle / 2);
  return {v.x, v.y, v.z, cosine(angle / 2)};
}

TEST(PieceGrid, VoxelsLeaveATerrainAndComeBackUnchanged) {
  const Terrain before = noise(1, {37, 35, 11}, 0.6);
  const PieceGrid grid(grid_of(before).boxes(), before.materials());
  Terrain after = before;
  const std::vector<Stuff> air(grid.stuffs().all().size());
  EXPECT_EQ(after.write(grid.runs(), air).removed, before.solid_voxels());
  EXPECT_EQ(after.hash(), Terrain(before.size(), 0.5).hash());
  after.write(grid.runs(), grid.stuffs().all());
  EXPECT_EQ(after.hash(), before.hash());
  EXPECT_EQ(after.solid_voxels(), before.solid_voxels());
}

TEST(PieceGrid, ItsPartsAreThoseOfAFloodFill) {
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    const PieceGrid grid = grid_of(noise(seed, {9, 8, 7}, 0.25 + 0.01 * static_cast<double>(seed)));
    std::set<Cells> parts;
    for (const PieceGrid& part : grid.parts()) parts.insert(cells_of(part));
    EXPECT_EQ(parts, flood_fill(cells_of(grid))) << seed;
  }
}

TEST(PieceGrid, ShardsAreEachWholeAndTogetherHoldEveryVoxel) {
  const PieceGrid grid = grid_of(noise(2, {12, 6, 9}, 1));
  const std::vector<PieceGrid> shards = grid.shards(5, 6);
  EXPECT_GE(shards.size(), 6);
  Cells all;
  for (const PieceGrid& shard : shards) {
    Cells own = cells_of(shard);
    EXPECT_EQ(flood_fill(own).size(), 1);
    all.merge(own);
    EXPECT_TRUE(own.empty());
  }
  EXPECT_EQ(all, cells_of(grid));
}

TEST(PieceShape, MassCentreAndInertiaAreTheSumsOverItsVoxels) {
  const Terrain terrain = noise(3, {6, 9, 5}, 0.8);
  double mass = 0;
  Double3 moment;
  Matrix3<double> inertia;
  terrain.for_each(Layer::mass, terrain.bounds(), [&](Int3 at, double kg) {
    const Double3 size = {0.5, 0.5 * terrain.get(Layer::solid, at) / full_voxel, 0.5};
    const Double3 centre = Double3::of(at) * 0.5 + size * 0.5;
    const Double3 across = Double3{1, 1, 1} * squared(size) - scaled(size, size);
    mass += kg;
    moment += centre * kg;
    inertia =
        inertia +
        (Matrix3<double>::of_point(centre) + Matrix3<double>::diagonal(across * (1. / 12))) * kg;
  });
  const Double3 centre = moment * (1 / mass);
  inertia = inertia * (1 / mass) + Matrix3<double>::of_point(centre) * -1.0;
  const PieceMass piece = weigh(grid_of(terrain).boxes(), terrain.materials(), 0.5);
  EXPECT_EQ(piece.voxels, terrain.solid_voxels());
  EXPECT_NEAR(piece.mass, mass, 1e-6 * mass);
  EXPECT_LT(length(piece.centre * 0.5 - centre), 1e-6);
  for (int n = 0; n < 3; ++n) EXPECT_LT(length(piece.inertia[n] - inertia[n]), 1e-6);
}

TEST(PieceShape, ItsBoxesCoverItsVoxelsAndNothingElse) {
  for (const Int3 size : {Int3{6, 5, 7}, {14, 30, 14}}) {
    const Terrain terrain = noise(4, size, 0.75, false);
    const ShapePtr shape = shape_of(grid_of(terrain).boxes(), terrain.materials(), 0.5);
    for_each_cube(terrain.bounds(), 1, [&](Int3 at, const Box& /*voxel*/) {
      const Float3 point =
          (Float3::of(at) + Float3{0.5, 0.5, 0.5} - Float3::of(size) * 0.5F) * 0.5F - shape->centre;
      ASSERT_EQ(shape->meets({point, point}), terrain.get(Layer::solid, at) > 0);
    });
  }
}

TEST(Settling, NothingIsLostOrMergedAtAnyAngle) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Terrain terrain({32, 32, 32}, 0.5);
    terrain.fill(Box{{}, {32, 12, 32}}, material::soil);
    terrain.fill(Box{{0, 12, 0}, {32, 13, 32}}, material::soil, 400'000);
    const PieceGrid piece = grid_of(noise(seed, {9, 5, 7}, 0.9));
    const auto census = [](std::initializer_list<Cells> all) {
      std::multiset<Stuff> stuffs;
      for (const Cells& cells : all) {
        for (const auto& [at, stuff] : cells) stuffs.insert(stuff);
      }
      return stuffs;
    };
    const auto before = census({cells_of(terrain), cells_of(piece)});
    const auto angle = static_cast<double>(seed);
    const VoxelRuns voxels =
        settled(piece, piece.boxes().frame({8.1, 7.4, 8}, turned({1, angle, 2}, angle), 0.5),
                terrain)
            .value();
    terrain.write(voxels.runs, voxels.stuffs.all());
    EXPECT_EQ(census({cells_of(terrain)}), before) << seed;
  }
}

// No open voxel on one side of it has a way through faces to the other, below its top.
TEST(Settling, AWallStaysTightAtAnyAngleOnGroundOfAnyHeight) {
  for (int n = 0; n < 12; ++n) {
    const Units ground = 1 + n * 80'000;
    Terrain terrain({48, 12, 48});
    terrain.fill(Box{{}, {48, 1, 48}}, material::soil, ground);
    const PieceVoxels wall = {{{{}, {{2, 4, 40}}}}};
    const Vec3 position = {24.3, 2 + 1. * ground / full_voxel, 24};
    const VoxelRuns voxels = settled({wall, terrain.materials()},
                                     wall.frame(position, turned({0, 1, 0}, 0.07 * n), 1), terrain)
                                 .value();
    terrain.write(voxels.runs, voxels.stuffs.all());
    Cells open;
    for_each_cube({{0, 0, 14}, {48, 3, 34}}, 1, [&](Int3 at, const Box& /*voxel*/) {
      if (terrain.get(Layer::solid, at) < full_voxel) open[at] = {};
    });
    for (const Cells& side : flood_fill(open)) {
      EXPECT_FALSE(side.contains({0, 1, 24}) && side.contains({47, 1, 24})) << n;
    }
  }
}

TEST(Settling, APieceThatReachesPastTheRealmStaysOut) {
  const Terrain terrain({8, 8, 8});
  const PieceVoxels cube = {{{{}, {{4, 4, 4}}}}};
  EXPECT_TRUE(settled({cube, terrain.materials()}, cube.frame({6, 2, 4}, {}, 1), terrain));
  EXPECT_FALSE(settled({cube, terrain.materials()}, cube.frame({7, 2, 4}, {}, 1), terrain));
}

// The test that pieces share against the one that any two shapes use, on the same boxes.
TEST(PieceContacts, TwoPiecesOverlapWhereTheirVoxelsDo) {
  const Terrain terrain = noise(6, {4, 3, 4}, 0.6, false);
  const ShapePtr piece = shape_of(grid_of(terrain).boxes(), terrain.materials(), 0.5);
  Collider cubes = {{.shape = ShapeKind::compound}};
  for (const Convex& box : piece->pieces) {
    cubes.parts.push_back(
        {{.size = box.half.wide() * 2}, (box.frame.origin + piece->centre).wide()});
  }
  const auto compound = std::make_shared<const Shape>(cubes, true);
  int met = 0;
  for (int n = 0; n < 400; ++n) {
    const auto draw = [&](int which) { return 2 * random_fraction(7, n, which) - 1; };
    const Quat turn = Quat::of(turned({draw(0), draw(1), draw(2)}, 3 * draw(3)));
    const Vec3 at = unit(Double3{draw(4), draw(5), draw(6)}).wide() * (2.1 + 0.5 * draw(7));
    const auto depth = [&](const ShapePtr& shape) {
      Physics physics;
      physics.add({shape});
      const auto hits =
          overlaps(physics, nullptr, {shape.get(), at + (turn * shape->centre).wide(), turn});
      return hits.empty() ? 0 : -hits[0].distance;
    };
    const float expected = depth(compound);
    if (expected == 0) {
      EXPECT_EQ(depth(piece), 0) << n;
    } else if (expected > 0.03F) {
      EXPECT_GT(depth(piece), 0) << n;
      ++met;
    }
  }
  EXPECT_GT(met, 100);
}

}  // namespace
}  // namespace corrie::piece_tests
