#include <numeric>
#include <set>

#include "core/error_of.hpp"
#include "render/sight.hpp"

namespace corrie {
namespace {

using Land = Sight;

TEST_F(Land, ACaveIsDarkUntilALampIsLitOrItsRoofIsOpened) {
  World world = floored({48, 16, 48});
  world.apply(Fill{{{0, 1, 0}, {48, 9, 48}}, "rock"});
  world.apply(Fill{{{20, 1, 20}, {44, 6, 44}}, "air"});
  look({32, 4, 42}, {32, 1, 32});
  EXPECT_LT(colour(world, {32, 1, 32}).y, 8);

  World lit = world;
  lit.apply(Fill{{{29, 1, 32}, {30, 2, 33}}, "lamp"});
  const Vec3 near = colour(lit, {31, 1, 33});
  EXPECT_GT(near.x, 120);
  EXPECT_GT(near.x, near.z + 30);
  EXPECT_GT(near.x, colour(lit, {36, 1, 31}).x + 40);
  EXPECT_GT(colour(lit, {29.5, 1.5, 33}).y, 235);

  world.apply(Fill{{{30, 6, 30}, {34, 9, 34}}, "air"});
  EXPECT_GT(colour(world, {32, 1, 32}).y, 40);
}

TEST_F(Land, TheSunFollowsTheRealmsDay) {
  World world({.size = Int3{32, 8, 32}, .climate = {.sun = 1, .day_length = 1}});
  world.apply(Fill{{{0, 0, 0}, {32, 1, 32}}, "rock"});
  world.apply(Fill{{{14, 1, 8}, {18, 5, 24}}, "rock"});
  look({16, 50, 16}, {16, 0, 16});
  const auto east_less_west = [&] {
    return colour(world, {20, 1, 14}).y - colour(world, {12, 1, 14}).y;
  };
  world.step(1);
  EXPECT_GT(east_less_west(), 25);
  world.step(4);
  const double noon = colour(world, {4, 1, 16}).y;
  world.step(4);
  EXPECT_LT(east_less_west(), -25);
  world.step(6);
  const Vec3 night = colour(world, {4, 1, 16});
  EXPECT_LT(night.y, noon / 2);
  EXPECT_GT(night.z, night.x + 5);
}

TEST_F(Land, DeepWaterHidesItsBedAndFastWaterFoams) {
  World world = floored({48, 16, 16}, "bedrock");
  world.apply(Fill{{{0, 1, 0}, {24, 7, 16}}, "sand"});
  world.apply(Pour{{{24, 1, 0}, {48, 7, 16}}});
  world.apply(Pour{{{0, 7, 0}, {48, 8, 16}}, full_voxel / 10});
  look({24, 45, 8}, {24, 7, 8});
  const Vec3 shallow = colour(world, {14, 7, 8}), deep = colour(world, {34, 7, 8});
  EXPECT_GT(shallow.x, deep.x + 70);
  EXPECT_GT(deep.z, deep.x + 30);

  World flood = floored({48, 16, 16}, "bedrock");
  flood.apply(Pour{{{0, 1, 0}, {12, 9, 16}}});
  const auto white_pixels = [&] {
    const Image image = renderer.render(flood, shot);
    int count = 0;
    for (int at = 30 * 128; at < 66 * 128; ++at) count += image.rgb[3 * at] > 150 ? 1 : 0;
    return count;
  };
  EXPECT_EQ(white_pixels(), 0);
  flood.step(25);
  EXPECT_GT(white_pixels(), 50);
}

TEST_F(Land, WavesBendWhatIsSeenThroughThem) {
  World world = floored({8, 4, 8}, "sand");
  world.apply(Fill{{{4, 0, 0}, {8, 1, 8}}, "bedrock"});
  shot.width = shot.height = 256;
  look({4, 6, 4}, {4, 0, 4});
  const auto wander = [&] {
    const Image image = renderer.render(world, shot);
    std::set<int> edges;
    for (int row = 0; row < 256; ++row) {
      const auto green = [&](int column) { return image.rgb[3 * (256 * row + column) + 1]; };
      int column = 100;
      while (column < 160 && 2 * green(column) > green(100) + green(160)) ++column;
      edges.insert(column);
    }
    return *edges.rbegin() - *edges.begin();
  };
  EXPECT_EQ(wander(), 0);
  world.apply(Pour{{{0, 1, 0}, {8, 2, 8}}});
  EXPECT_GE(wander(), 3);
}

TEST_F(Land, CloudAndSnowAreDrawnWhereTheWorldHasThem) {
  Climate climate = Climate::temperate(40);
  climate.temperature = 80;
  World world(
      {.size = Int3{128, 24, 128}, .voxel_size = 40, .edges = Edges::open, .climate = climate});
  world.apply(Fill{{{0, 0, 0}, {128, 1, 128}}, "bedrock"});
  look({2560, 60'000, 2560}, {2560, 0, 2560});
  shot.field_of_view = 0.1;
  shot.hour = 12;
  EXPECT_LT(colour(world, {2560, 40, 2560}).y, 110);
  world.step(700);

  const auto place_of = [&](MapLayer layer, bool most) {
    const ColumnMap map = world.map(layer, {{24, 0, 24}, {104, 1, 104}});
    const auto at =
        (most ? std::ranges::max_element(map.values) : std::ranges::min_element(map.values)) -
        map.values.begin();
    return Vec3{40. * static_cast<double>(24 + at % 80), 400, 40. * static_cast<int>(24 + at / 80)};
  };
  shot.effects.water = shot.effects.rain = false;
  EXPECT_GT(colour(world, place_of(MapLayer::cloud, true)).y, 160);
  EXPECT_LT(colour(world, place_of(MapLayer::cloud, false)).y, 110);
  shot.effects.water = true;
  shot.effects.clouds = false;
  EXPECT_GT(colour(world, place_of(MapLayer::ice, true)).y, 200);

  // From under the cloud, with the sun behind it.
  Vec3 shade = place_of(MapLayer::cloud, true);
  shade.y = 40;
  look(shade + Vec3{0, 30, 1}, shade);
  const double sunlit = colour(world, shade).y;
  shot.effects.clouds = true;
  EXPECT_LT(colour(world, shade).y, sunlit - 15);
}

TEST_F(Land, AFrozenPondHasASurfaceOfIce) {
  World world = floored({8, 8, 8}, "bedrock");
  world.apply(Pour{{{0, 1, 0}, {8, 2, 8}}});
  look({4, 9, 4.1}, {4, 2, 4});
  const std::size_t middle = pixel(world, {4, 2, 4});
  EXPECT_EQ(renderer.capture(world, shot).segments[middle], segment::water);
  const double liquid = colour(world, {4, 2, 4}).x;
  for (int turn = 0; turn < 40; ++turn) {
    world.apply(Heat{{world.bounds()}, 1});
    world.step(64);
  }
  const Capture capture = renderer.capture(world, shot);
  EXPECT_EQ(capture.segments[middle], segment::ice);
  EXPECT_NEAR(capture.depth[middle], 7, 0.15);
  EXPECT_GT(colour(world, {4, 2, 4}).x, liquid + 80);
}

TEST_F(Land, NoSkyShowsBetweenLevelsOfDetail) {
  Materials materials;
  const MaterialId red = materials.define({.name = "red", .colour = {255, 0, 0}, .glow = 8});
  Heightfield ground = generate_valley({.columns = 256, .rows = 256, .cell_size = 1});
  ground.cover.assign(ground.heights.size(), red);
  const World world({.materials = materials}, ground);
  shot.effects.haze = shot.effects.shadows = false;
  look({128, 130, 250}, {128, 0, 150});
  for (const TerrainStyle style : {TerrainStyle::smooth, TerrainStyle::blocks}) {
    shot.terrain = style;
    shot.effects.lod = false;
    const Image whole = renderer.render(world, shot);
    const std::size_t all_triangles = renderer.costs().triangles;
    shot.effects.lod = true;
    const Image coarse = renderer.render(world, shot);
    EXPECT_LT(renderer.costs().triangles, all_triangles);
    int cracks = 0;
    for (std::size_t at = coarse.rgb.size() / 6 * 3; at < coarse.rgb.size(); at += 3) {
      cracks += coarse.rgb[at + 2] > coarse.rgb[at] + 30 ? 1 : 0;
      ASSERT_LT(whole.rgb[at + 2], whole.rgb[at] + 30);
    }
    EXPECT_EQ(cracks, 0);
  }
}

TEST_F(Land, ProbesCarryTheColourOfACliffToTheGroundAtItsFoot) {
  Materials materials;
  materials.define({.name = "red", .colour = {255, 20, 20}});
  World world({.size = Int3{64, 16, 64}, .materials = materials});
  world.apply(Fill{{{0, 0, 0}, {64, 1, 64}}, "rock"});
  world.apply(Fill{{{56, 1, 0}, {64, 14, 64}}, "red"});
  look({32, 90, 32}, {32, 0, 32});
  const auto redder_at_the_foot = [&] {
    const Vec3 foot = colour(world, {52, 1, 32}), far = colour(world, {6, 1, 32});
    return (foot.x - foot.z) - (far.x - far.z);
  };
  EXPECT_LT(redder_at_the_foot(), 3);
  shot.effects.ibl = true;
  EXPECT_GT(redder_at_the_foot(), 10);
}

TEST_F(Land, OnlyWhatWasEditedIsMeshedAgainAndTheWorldIsLeftAsItWas) {
  World world = floored({320, 8, 320});
  const World before = world;
  shot.effects.lod = false;
  look({160, 60, 220}, {170, 0, 170});
  TerrainMeshes meshes;
  const Image first = renderer.render(world, shot);
  EXPECT_EQ(renderer.costs().chunks_meshed, 100);
  EXPECT_EQ(meshes.changed(world).size(), 100);
  EXPECT_EQ(world.hash(), before.hash());

  world.step();
  renderer.render(world, shot);
  EXPECT_EQ(renderer.costs().chunks_meshed, 0);
  EXPECT_TRUE(meshes.changed(world).empty());

  world.apply(Fill{{{170, 1, 170}, {174, 5, 174}}, "lamp"});
  const Image edited = renderer.render(world, shot);
  EXPECT_LE(renderer.costs().chunks_meshed, 9);
  EXPECT_LE(meshes.changed(world).size(), 9);
  EXPECT_FALSE(edited.rgb == first.rgb);
  EXPECT_TRUE(edited.rgb == Renderer().render(world, shot).rgb);
  EXPECT_TRUE(renderer.render(before, shot).rgb == first.rgb);
}

TEST_F(Land, ThereIsNoCrackAndNoShakeFarFromTheOrigin) {
  std::vector<float> at_home;
  shot.width = shot.height = 400;
  for (const int far : {0, 20'011, 1'000'003}) {
    World world({.size = Int3{1 << 20, 16, 1 << 20}});
    const Int3 corner = {far, 0, far};
    world.apply(Fill{{corner, corner + Int3{100, 1, 100}}, "rock"});
    for (int at = 0; at < 300; ++at) {  // many small faces, which meet large ones in T-junctions
      const Int3 low = corner + Int3{at * 37 % 97, 0, at * at % 89};
      world.apply(Fill{{low, low + Int3{1 + at % 2, 1 + at % 3, 1}}, "wood"});
    }
    look({far + 41.3, 22, far + 70.7}, {far + 50., 0, far + 55.});
    const Capture capture = renderer.capture(world, shot);
    EXPECT_EQ(std::ranges::count(capture.segments, segment::sky), 0) << far;
    if (far == 0) at_home = capture.depth;
    const int moved =
        std::transform_reduce(at_home.begin(), at_home.end(), capture.depth.begin(), 0, std::plus(),
                              [](float a, float b) { return std::abs(a - b) > 1e-3 ? 1 : 0; });
    EXPECT_LT(moved, 400 * 400 / 500) << far;  // a pixel on an outline may fall either side
  }
}

TEST_F(Land, WithNoCameraAllOfItIsInViewAndFillsThePicture) {
  for (const Int3 size : {Int3{200, 4, 20}, {8, 90, 8}, {30, 2, 150}}) {
    World world({.size = size + Int3{40, 40, 40}, .voxel_size = 0.25});
    world.apply(Fill{{{}, size}, "rock"});
    const Capture capture = renderer.capture(world, shot);
    Box seen = {{128, 96, 0}, {}};
    for (int at = 0; at < 128 * 96; ++at) {
      if (capture.segments[at] == segment::sky) continue;
      seen = {{std::min(seen.low.x, at % 128), std::min(seen.low.y, at / 128)},
              {std::max(seen.high.x, at % 128), std::max(seen.high.y, at / 128)}};
    }
    EXPECT_TRUE(seen.low.x > 0 && seen.low.y > 0 && seen.high.x < 127 && seen.high.y < 95);
    EXPECT_GT(std::max(seen.size().x / 128., seen.size().y / 96.), 0.85);
  }
  EXPECT_EQ(std::ranges::count(renderer.capture(World(), shot).segments, segment::sky), 128 * 96);
  look({1, 2, 3}, {1, 2, 3});
  EXPECT_EQ(error_of([&] { renderer.render(World(), shot); }),
            "the eye is at the point that it looks at");
}

}  // namespace
}  // namespace corrie
