#include "light/light.hpp"

#include <gtest/gtest.h>

#include "core/random.hpp"

namespace corrie {
namespace {

Box voxel_at(Int3 at) {
  return {at, at + Int3{1, 1, 1}};
}

template <class Visit>
void for_each_voxel(const Box& box, const Visit& visit) {
  for_each_cube(box, 1, [&](Int3 at, const Box& /*voxel*/) { visit(at); });
}

// The rule itself, applied to every voxel until light can have gone no further.
VoxelArray<int> by_the_rule(const Terrain& terrain, LightKind kind) {
  const Box all = terrain.bounds();
  const Int3 size = all.size();
  std::vector<int> levels(static_cast<std::size_t>(size.x) * size.y * size.z);
  std::vector<bool> opaque(levels.size());
  const auto index = [&](Int3 at) { return (at.x * size.y + at.y) * size.z + at.z; };
  const auto material = [&](Int3 at) -> const Material& {
    return terrain.materials()[static_cast<MaterialId>(terrain.get(Layer::material, at))];
  };
  for_each_voxel(all, [&](Int3 at) {
    opaque[index(at)] = terrain.get(Layer::solid, at) > 500'000 && !material(at).clear;
  });
  for_each_voxel(all, [&](Int3 at) {
    bool open = true;
    for (int y = at.y; y < size.y; ++y) open = open && !opaque[index({at.x, y, at.z})];
    levels[index(at)] = kind == LightKind::lamp ? material(at).glow : open ? full_light : 0;
  });
  for (int pass = 0; pass < full_light; ++pass) {
    for_each_voxel(all, [&](Int3 at) {
      for (const Int3 step : {Int3{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}) {
        for (const Int3 from : {at + step, at - step}) {
          if (opaque[index(at)] || !all.contains(from)) continue;
          levels[index(at)] = std::max(levels[index(at)], levels[index(from)] - 1);
        }
      }
    });
  }
  return {all, levels};
}

int differences(const Light& light, const Terrain& terrain) {
  int count = 0;
  for (const LightKind kind : {LightKind::sky, LightKind::lamp}) {
    const VoxelArray<int> right = by_the_rule(terrain, kind);
    for_each_voxel(light.known(),
                   [&](Int3 at) { count += light.level(kind, at) != right[at] ? 1 : 0; });
  }
  return count;
}

TEST(Light, ALampLosesALevelAVoxelAndGoesRoundWalls) {
  Terrain terrain({40, 8, 8});
  terrain.fill(terrain.bounds(), material::rock);
  terrain.fill({{1, 1, 1}, {39, 2, 4}}, material::air);
  terrain.fill({{6, 1, 1}, {7, 2, 3}}, material::rock);
  terrain.fill(voxel_at({4, 1, 1}), material::lamp);
  const Light light(terrain, terrain.bounds());
  EXPECT_EQ(light.level(LightKind::lamp, {5, 1, 1}), 14);
  EXPECT_EQ(light.level(LightKind::lamp, {7, 1, 1}), 8);
  EXPECT_EQ(light.level(LightKind::lamp, {30, 1, 1}), 0);
  EXPECT_EQ(light.level(LightKind::sky, {5, 1, 1}), 0);
}

TEST(Light, TheSkyShinesThroughGlassAndSetsAtNight) {
  Terrain terrain({8, 8, 8});
  terrain.fill({{0, 5, 0}, {8, 6, 8}}, material::rock);
  terrain.fill(voxel_at({2, 5, 2}), material::glass);
  const Light light(terrain, terrain.bounds());
  const Climate climate = {.sun = 10, .day_length = 100};
  EXPECT_NEAR(light.brightness({2, 0, 2}, daylight(climate, 500, 20)), 1, 1e-12);
  EXPECT_NEAR(light.brightness({5, 0, 2}, daylight(climate, 500, 20)), 12. / 15, 1e-12);
  EXPECT_EQ(light.brightness({2, 0, 2}, daylight(climate, 1500, 20)), 0);
  EXPECT_EQ(daylight({}, 500, 20), 0);
}

TEST(Light, LocalUpdatesEqualAFullRecomputation) {
  Materials materials;
  const MaterialId ember = materials.define({.name = "ember", .clear = true, .glow = 6});
  const std::array kinds = {material::air,   material::air,  material::air, material::rock,
                            material::glass, material::lamp, ember};
  Terrain terrain({70, 20, 20}, 1, materials);
  terrain.fill({{0, 0, 0}, {70, 12, 20}}, material::rock);
  terrain.fill({{2, 3, 2}, {68, 9, 18}}, material::air);
  Light whole(terrain, terrain.bounds());
  Light part(terrain, {{50, 0, 4}, {54, 1, 9}});
  const Light before = whole;
  const Terrain untouched = terrain;

  int draws = 0;
  const auto below = [&](std::size_t end) {
    return static_cast<int>(random_bits(7, draws++) % end);
  };
  for (int edit = 1; edit <= 400; ++edit) {
    const Int3 low = {below(70), below(20), below(20)};
    const Box box = {low, low + Int3{1 + below(5), 1 + below(5), 1 + below(5)}};
    const Units solid = below(4) == 0 ? 1 + below(full_voxel) : full_voxel;
    const Edit done = terrain.fill(box, kinds[below(kinds.size())], solid);
    whole.update(terrain, done.bounds);
    part.update(terrain, done.bounds);
    const Light fresh(terrain, terrain.bounds());
    int wrong = 0;
    for_each_cube(terrain.bounds(), 1, [&](Int3 at, const Box& /*voxel*/) {
      for (const LightKind kind : {LightKind::sky, LightKind::lamp}) {
        wrong += whole.level(kind, at) != fresh.level(kind, at) ? 1 : 0;
      }
    });
    ASSERT_EQ(wrong, 0) << edit;
    if (edit % 100 != 0) continue;
    ASSERT_EQ(differences(whole, terrain), 0) << edit;
    ASSERT_EQ(differences(part, terrain), 0) << edit;
  }
  EXPECT_EQ(differences(Light(terrain, terrain.bounds()), terrain), 0);
  EXPECT_EQ(differences(before, untouched), 0);
}

}  // namespace
}  // namespace corrie
