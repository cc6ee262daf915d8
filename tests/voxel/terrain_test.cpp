#include "voxel/terrain.hpp"

#include <gmock/gmock.h>

#include <map>
#include <set>
#include <utility>

#include "core/random.hpp"
#include "corrie/error.hpp"

namespace corrie {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

template <class Visit>
void for_each_voxel(const Box& box, const Visit& visit) {
  for (int x = box.low.x; x < box.high.x; ++x) {
    for (int y = box.low.y; y < box.high.y; ++y) {
      for (int z = box.low.z; z < box.high.z; ++z) visit(Int3{x, y, z});
    }
  }
}

// What a terrain should do, with no sharing and no tiles. Voxels are 1 m.
struct Model {
  struct Cell {
    MaterialId id = material::air;
    Units solid = 0;
    std::optional<double> biomass, mass;
    std::optional<Direction> direction;
  };

  Box bounds;
  Materials materials;
  std::map<Int3, Cell> cells;
  std::set<std::pair<int, int>> outside;

  template <class Change>
  Edit edit(const Region& region, const Change& change) {
    Edit record;
    for_each_voxel(region.bounds().clipped(bounds), [&](Int3 at) {
      if (!region.contains(at) || outside.contains({at.x, at.z})) return;
      Cell& cell = cells[at];
      const Cell old = cell;
      change(cell);
      if (cell.id == old.id && cell.solid == old.solid) return;
      record.include({{at, at + Int3{1, 1, 1}}, 1, old.solid == 0, cell.solid == 0});
    });
    return record;
  }

  [[nodiscard]] Cell cell(Int3 at) const { return cells.contains(at) ? cells.at(at) : Cell{}; }

  [[nodiscard]] float get(Layer layer, Int3 at) const {
    const Cell found = cell(at);
    const Material& made_of = materials[found.id];
    VoxelFlags flags = made_of.flags;
    flags.direction = found.direction.value_or(flags.direction);
    return static_cast<float>(layer == Layer::material  ? found.id
                              : layer == Layer::solid   ? found.solid
                              : layer == Layer::biomass ? found.biomass.value_or(made_of.biomass)
                              : layer == Layer::mass
                                  ? found.mass.value_or(made_of.density * found.solid / full_voxel)
                                  : flags.packed());
  }
};

class RandomEdits : public testing::TestWithParam<int> {
 protected:
  static constexpr Int3 size = {70, 41, 37};

  void SetUp() override {
    for (int n = 0; n < 30; ++n) {
      const auto [got, wanted] = edit_both();
      ASSERT_EQ(got.bounds, wanted.bounds) << "edit " << n;
      ASSERT_EQ(got.changed, wanted.changed);
      ASSERT_EQ(got.added, wanted.added);
      ASSERT_EQ(got.removed, wanted.removed);
      if (pick(8) == 0) terrain.prune();
    }
  }

  int pick(int count) { return static_cast<int>(random_bits(GetParam(), ++draws) % count); }
  Int3 pick_voxel() { return {pick(size.x), pick(size.y), pick(size.z)}; }

  Region pick_region() {
    const Int3 at = pick_voxel();
    if (pick(3) == 0) return Ball{{at.x + 0.5 * pick(2), 1.0 * at.y, 1.0 * at.z}, 0.5 * pick(60)};
    if (pick(3) == 0) return {{-5, 8 * pick(3), -5}, {99, 8 * pick(6), 99}};
    return {at - Int3{pick(30), pick(30), pick(30)}, at + Int3{pick(30), pick(30), pick(30)}};
  }

  std::pair<Edit, Edit> edit_both() {
    const Region region = pick_region();
    const int kind = pick(12);
    if (kind < 7) {
      const auto id = static_cast<MaterialId>(kind < 2 ? 0 : 2 + pick(4));
      const Units solid = id == material::air ? 0
                          : pick(4) == 0      ? 1 + pick(full_voxel)
                                              : full_voxel;
      return {terrain.fill(region, id, solid), model.edit(region, [&](Model::Cell& cell) {
                cell = {id, solid};
              })};
    }
    return kind == 7 && GetParam() % 2 == 0 ? mark_both() : set_both(region);
  }

  std::pair<Edit, Edit> mark_both() {
    const Int3 low = {pick(size.x), 0, pick(size.z)};
    const Box box = {low, low + Int3{1 + pick(12), size.y, 1 + pick(12)}};
    const Edit wanted = model.edit(box, [](Model::Cell& cell) { cell = {}; });
    for_each_voxel(box, [&](Int3 at) { model.outside.emplace(at.x, at.z); });
    return {terrain.mark_outside(box), wanted};
  }

  std::pair<Edit, Edit> set_both(const Region& region) {
    SetVoxels values = {region};
    if (pick(3) == 0) values.solid = 1 + pick(full_voxel);
    if (pick(2) == 0) values.biomass = pick(3) * full_voxel / 2;
    if (pick(2) == 0) values.mass = pick(2) == 0 ? 2700.0F : 0.0F;
    if (pick(2) == 0) values.direction = static_cast<Direction>(pick(3));
    return {terrain.set(values), model.edit(region, [&](Model::Cell& cell) {
              if (values.solid && cell.solid > 0) cell.solid = *values.solid;
              if (values.solid) cell.mass.reset();
              if (values.biomass) cell.biomass = values.biomass;
              if (values.mass) cell.mass = values.mass;
              if (values.direction) cell.direction = values.direction;
            })};
  }

  Terrain terrain{size};
  Model model{terrain.bounds()};
  int draws = 0;
};

INSTANTIATE_TEST_SUITE_P(Seeds, RandomEdits, testing::Range(0, 6));

TEST_P(RandomEdits, EveryWayOfReadingAgreesWithAPlainMap) {
  const Box box = {{pick(9), pick(9), pick(9)}, size - Int3{pick(9), pick(9), pick(9)}};
  for (const Layer layer :
       {Layer::material, Layer::solid, Layer::biomass, Layer::mass, Layer::flags}) {
    std::vector<float> wanted;
    std::map<Int3, double> not_zero;
    for_each_voxel(box, [&](Int3 at) {
      wanted.push_back(model.get(layer, at));
      if (wanted.back() != 0) not_zero[at] = wanted.back();
    });
    std::vector<float> got(wanted.size(), -1);
    terrain.read(layer, box, std::span(got));
    EXPECT_TRUE(got == wanted) << name_of(layer);

    terrain.for_each(layer, box, [&](Int3 at, double value) {
      ASSERT_EQ(not_zero[at], value);
      ASSERT_EQ(terrain.get(layer, at), value);
      not_zero.erase(at);
    });
    EXPECT_TRUE(not_zero.empty()) << name_of(layer);
  }
  EXPECT_EQ(terrain.solid_voxels(),
            std::ranges::count_if(model.cells, [](auto& cell) { return cell.second.solid > 0; }));
}

TEST_P(RandomEdits, GapsAreTheOpenRunsOfEachColumn) {
  Gaps gaps;
  for_each_voxel({{-32, 0, 0}, {96, 1, 64}}, [&](Int3 at) {
    if (at.z % chunk_side == 0) terrain.read_gaps(at.x >> 5, at.z >> 5, gaps);
    const bool outside = !model.bounds.contains(at) || model.outside.contains({at.x, at.z});
    ASSERT_EQ(gaps.outside[at.z % chunk_side * chunk_side + (at.x & 31)], outside);

    std::vector<std::tuple<Units, Units, float>> wanted;
    for (int y = 0; y < size.y && !outside; ++y) {
      const Model::Cell cell = model.cell({at.x, y, at.z});
      const Model::Cell below = model.cell({at.x, y - 1, at.z});
      if (cell.solid == full_voxel) continue;
      if (y == 0 || cell.solid > 0 || below.solid == full_voxel) {
        const MaterialId under = cell.solid > 0 ? cell.id : below.id;
        wanted.emplace_back(y * full_voxel + cell.solid, 0, model.materials[under].permeability);
      }
      std::get<1>(wanted.back()) = y + 1 == size.y ? open_sky : (y + 1) * full_voxel;
    }
    std::vector<std::tuple<Units, Units, float>> got;
    for (const Gap& gap : gaps.column(at.x & 31, at.z & 31)) {
      got.emplace_back(gap.floor, gap.ceiling, gap.permeability);
    }
    ASSERT_EQ(got, wanted) << at.x << ", " << at.z;
  });
}

TEST_P(RandomEdits, TheHashDependsOnValuesAndNotOnHistory) {
  Terrain rebuilt(size);
  for (const auto& [at, cell] : model.cells) {
    const Box voxel = {at, at + Int3{1, 1, 1}};
    rebuilt.fill(voxel, cell.id, cell.solid);
    if (!cell.biomass && !cell.mass && !cell.direction) continue;
    rebuilt.set({.region = voxel,
                 .biomass = static_cast<Units>(model.get(Layer::biomass, at)),
                 .mass = model.get(Layer::mass, at),
                 .direction = cell.direction});
  }
  for (const auto& [x, z] : model.outside) rebuilt.mark_outside({{x, 0, z}, {x + 1, 1, z + 1}});
  EXPECT_EQ(rebuilt.hash(), terrain.hash());
  rebuilt.prune();
  EXPECT_EQ(rebuilt.hash(), terrain.hash());
  rebuilt.set({.region = rebuilt.bounds(), .load_capacity = 1});
  EXPECT_NE(rebuilt.hash(), terrain.hash());
}

TEST(Terrain, ACopyIsUntouchedByEditsToTheOriginal) {
  Terrain terrain({96, 64, 96});
  terrain.fill({{0, 0, 0}, {96, 40, 96}}, material::rock);
  const Terrain copy = terrain;
  const Hash before = copy.hash();
  terrain.fill(Ball{{40, 30, 40}, 12}, material::air);
  EXPECT_EQ(copy.get(Layer::material, {40, 30, 40}), material::rock);
  EXPECT_NE(terrain.hash(), before);
  terrain.fill({{0, 0, 0}, {96, 40, 96}}, material::rock);
  EXPECT_EQ(terrain.hash(), before);
}

TEST(Terrain, AVoxelAtItsDefaultStoresNothing) {
  Terrain terrain({64, 32, 64});
  const Box plank = {{3, 3, 3}, {40, 5, 9}};
  terrain.fill(plank, material::wood);
  terrain.set({.region = plank, .biomass = 7, .mass = 600});
  EXPECT_GT(terrain.memory(Layer::biomass), 0);
  EXPECT_EQ(terrain.memory(Layer::mass), 0);
  terrain.set({.region = plank, .biomass = full_voxel});
  EXPECT_EQ(terrain.memory(Layer::biomass), 0);
  terrain.fill(plank, material::air);
  EXPECT_EQ(terrain.memory(Layer::solid), 0);
}

TEST(Terrain, UniformRockAndEmptySkyCostAlmostNothing) {
  Terrain terrain({4096, 2000, 4096});
  terrain.fill({{1, 0, 1}, {4095, 1001, 4095}}, material::rock);
  EXPECT_EQ(terrain.solid_voxels(), 4094LL * 1001 * 4094);
  EXPECT_LT(terrain.memory(Layer::material) + terrain.memory(Layer::solid), 2'000'000);
}

TEST(Terrain, PruningSharesChunksThatCameToBeEqual) {
  Terrain terrain({640, 32, 32});
  for (int x = 0; x < 640; x += 32) terrain.fill(Ball{{x + 16.0, 16, 16}, 10}, material::glass);
  const std::size_t before = terrain.memory(Layer::solid);
  terrain.prune();
  EXPECT_LT(terrain.memory(Layer::solid), before / 10);
  terrain.fill({{16, 16, 16}, {17, 17, 17}}, material::air);
  EXPECT_EQ(terrain.get(Layer::material, {48, 16, 16}), material::glass);
}

TEST(Terrain, TheWidestRealmCostsOnlyWhatIsInIt) {
  Terrain terrain(max_realm_size);
  terrain.fill({max_realm_size - Int3{2, 2, 2}, max_realm_size + Int3{9, 9, 9}}, material::sand);
  int visited = 0;
  terrain.for_each(Layer::solid, terrain.bounds(), [&](Int3, double) { ++visited; });
  EXPECT_EQ(visited, 8);
  EXPECT_LT(terrain.memory(Layer::solid), 10'000);
  EXPECT_EQ(terrain.fill(terrain.bounds(), material::air).removed, 8);
}

TEST(Terrain, AnAbsurdEditIsRefusedAndChangesNothing) {
  Terrain terrain(max_realm_size);
  const Hash before = terrain.hash();
  EXPECT_THAT([&] { terrain.fill(terrain.bounds(), material::rock); },
              ThrowsMessage<Error>(HasSubstr("16384 x 16384")));
  EXPECT_THAT(
      [&] {
        terrain.fill(Ball{{9000, 1000, 9000}, 5000}, material::rock);
      },
      ThrowsMessage<Error>(HasSubstr("radius of 650")));
  EXPECT_NO_THROW(terrain.check_size(Ball{{9000, 1000, 9000}, 650}));
  EXPECT_EQ(terrain.hash(), before);
  EXPECT_THAT([] { Terrain({8, 2001, 8}); }, ThrowsMessage<Error>(HasSubstr("2000")));
}

}  // namespace
}  // namespace corrie
