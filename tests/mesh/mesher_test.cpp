#include <gtest/gtest.h>

#include "core/random.hpp"
#include "mesh/shapes.hpp"
#include "mesh/terrain_mesher.hpp"

namespace corrie::mesh {
namespace {

using Triangle = std::array<dvec3, 3>;

double chance(std::integral auto... keys) {
  return random_fraction(7, keys...);
}

double hill(int x, int z) {
  return 14 + 6 * std::sin(x * 0.11) * std::cos(z * 0.13) + 0.05 * x + 0.1 * chance(x, z);
}

Terrain hills() {
  Heightfield field = {.columns = 70, .rows = 65};
  for (int at = 0; at < 70 * 65; ++at) field.heights.push_back(hill(at % 70, at / 70));
  return Terrain::from(field);
}

// With caves, a house, a pane and a bridge, all across the borders of chunks.
Terrain built_on() {
  Terrain terrain = hills();
  terrain.fill(Ball{{32, 12, 30}, 7}, material::air);
  terrain.fill({{0, 3, 40}, {50, 6, 44}}, material::air);
  terrain.fill({{60, 0, 28}, {70, 24, 35}}, material::wood);
  terrain.fill({{10, 26, 31}, {64, 27, 34}}, material::rock);
  terrain.fill({{28, 5, 55}, {36, 25, 56}}, material::glass);
  terrain.fill({{40, 20, 5}, {44, 23, 9}}, material::sand, 400'000);
  return terrain;
}

void add_triangles(const TriangleMesh<VoxelVertex>& mesh, Int3 corner, std::vector<Triangle>& all) {
  for (std::size_t at = 0; at < mesh.indices.size(); ++at) {
    const auto [x, y, z] = mesh.vertices[mesh.indices[at]].position;
    (at % 3 == 0 ? all.emplace_back() : all.back())[at % 3] =
        dvec3(x, y, z) + dvec3(corner.x, 0, corner.z);
  }
}

// Each chunk is at a random detail, up to the coarsest given.
std::vector<Triangle> opaque_triangles(const Terrain& terrain, TerrainStyle style, int coarsest,
                                       int seed = 0) {
  std::vector<Triangle> all;
  for (const StackKey key : chunks_to_mesh(terrain, terrain.bounds())) {
    const auto detail = static_cast<int>(chance(seed, key.x, key.z) * (coarsest + 1));
    add_triangles(mesh_chunk(terrain, key, style, detail).opaque, key.corner(), all);
  }
  return all;
}

dvec3 area_of(const Triangle& t) {
  return glm::cross(t[1] - t[0], t[2] - t[0]) / 2.;
}

// How far along a ray the nearest front face is, and the nearest back face.
std::array<double, 2> nearest(const std::vector<Triangle>& all, dvec3 from, dvec3 way) {
  std::array<double, 2> found = {1e9, 1e9};
  for (const Triangle& t : all) {
    const auto side = [&](int k) {
      return glm::dot(glm::cross(t[k] - from, t[(k + 1) % 3] - from), way);
    };
    const double a = side(0), b = side(1);
    if (a * b < 0 || a * side(2) < 0 || b * side(2) < 0) continue;
    const double facing = glm::dot(area_of(t), way),
                 along = glm::dot(area_of(t), t[0] - from) / facing;
    if (along > 0) found[facing < 0 ? 0 : 1] = std::min(found[facing < 0 ? 0 : 1], along);
  }
  return found;
}

TEST(Blocks, HaveTheAreaAndVolumeThatACountOfVoxelsGives) {
  const Terrain terrain = built_on();
  const auto opaque = [&](Int3 at) {
    if (!terrain.bounds().contains(at) || terrain.get(Layer::material, at) == material::glass)
      return 0.;
    return terrain.get(Layer::solid, at) / full_voxel;
  };
  double area = 0, volume = 0;
  terrain.for_each(Layer::solid, terrain.bounds(), [&](Int3 at, double /*solid*/) {
    const double own = opaque(at);
    if (own == 0) return;
    volume += own;
    for (const Int3 step : {Int3{1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}}) {
      area += std::max(own - opaque(at + step), 0.);
    }
    area += (own < 1 || opaque(at + Int3{0, 1, 0}) == 0) + (opaque(at - Int3{0, 1, 0}) < 1);
  });
  double meshed_area = 0, meshed_volume = 0;
  for (const Triangle& t : opaque_triangles(terrain, TerrainStyle::blocks, 0)) {
    meshed_area += glm::length(area_of(t));
    meshed_volume += glm::dot(area_of(t), t[0]) / 3;
  }
  EXPECT_NEAR(meshed_area, area, 0.01);
  EXPECT_NEAR(meshed_volume, volume, 0.01);
}

TEST(Blocks, ABoxIsTwelveTrianglesAndGlassHidesNothing) {
  Terrain terrain({32, 70, 32});
  terrain.fill({{3, 2, 4}, {30, 60, 20}}, material::rock);
  terrain.fill({{3, 2, 20}, {30, 60, 22}}, material::glass);
  const ChunkMesh chunk = mesh_chunk(terrain, {}, TerrainStyle::blocks);
  EXPECT_EQ(chunk.opaque.indices.size(), 3 * 12);
  EXPECT_EQ(chunk.clear.indices.size(), 3 * 10);
}

TEST(SmoothGround, PassesThroughEachColumnsTrueHeight) {
  const Terrain terrain = hills();
  ASSERT_EQ(style_for(terrain), TerrainStyle::smooth);
  const std::vector triangles = opaque_triangles(terrain, TerrainStyle::smooth, 0);
  for (int x = 1; x < 69; x += 5) {
    for (int z = 1; z < 64; z += 6) {
      const double drop = nearest(triangles, {x + 0.50001, 100, z + 0.50002}, {0, -1, 0})[0];
      EXPECT_NEAR(terrain.datum() + 100 - drop, hill(x, z), 1e-4);
    }
  }
}

TEST(LevelsOfDetail, NoRayFindsACrackBetweenAnyTwo) {
  const Terrain terrain = built_on();
  for (const TerrainStyle style : {TerrainStyle::blocks, TerrainStyle::smooth}) {
    for (int seed = 0; seed < 4; ++seed) {
      const std::vector triangles =
          opaque_triangles(terrain, style, seed == 0 ? 0 : coarsest_detail, seed);
      // A ray that met a back face first would have slipped inside the ground.
      for (int ray = 0; ray < 250; ++ray) {
        const dvec3 from = dvec3(chance(ray, 0), 0, chance(ray, 1)) * 200. + dvec3(-65, 45, -65);
        dvec3 to = {1 + 68 * chance(ray, 2), 1 + 15 * chance(ray, 3), 1 + 63 * chance(ray, 4)};
        if (ray % 2 == 0) to[ray % 4] = 32.01;
        const auto [front, back] = nearest(triangles, from, to - from);
        ASSERT_LE(front, back + 1e-7)
            << "style " << static_cast<int>(style) << ", seed " << seed << ", ray " << ray;
      }
    }
  }
}

TEST(LevelsOfDetail, EachHasFewerTriangles) {
  const Terrain terrain = hills();
  for (const TerrainStyle style : {TerrainStyle::blocks, TerrainStyle::smooth}) {
    const auto count = [&](int detail) {
      return mesh_chunk(terrain, {1, 1}, style, detail).opaque.indices.size();
    };
    EXPECT_LT(2 * count(1), count(0));
    EXPECT_LT(count(2), count(1));
    EXPECT_LT(count(3), count(2));
  }
}

TEST(Shapes, EncloseTheirVolumes) {
  const auto volume_of = [](const Mesh& mesh) {
    double volume = 0;
    for (std::size_t at = 0; at < mesh.indices.size(); at += 3) {
      const auto corner = [&](int k) {
        return dvec3(mesh.vertices[mesh.indices[at + k]].position);
      };
      volume += glm::dot(glm::cross(corner(0), corner(1)), corner(2)) / 6;
    }
    return volume;
  };
  EXPECT_NEAR(volume_of(box({1, 2, 3})), 6, 1e-6);
  EXPECT_NEAR(volume_of(capsule(1, 5, 128)), M_PI * (3 + 4. / 3), 0.02);
  EXPECT_NEAR(volume_of(cylinder(1, 0, 3, 128)), M_PI, 0.01);
}

TEST(Clips, AHigherPriorityTakesOnlyTheNodesThatItMoves) {
  const auto holding = [](const std::vector<int>& nodes, float x) {
    Clip clip;
    for (const int node : nodes)
      clip.channels.push_back({.node = node, .times = {0}, .values = {{x, 0, 0, 0}}});
    return clip;
  };
  const Model model = {.nodes = {{}, {}}};
  const Clip walk = holding({0, 1}, 2), run = holding({0, 1}, 6), wave = holding({1}, 10);
  const auto places = [&](const std::vector<Playing>& playing) {
    const std::vector nodes = pose_nodes(model, playing);
    return std::pair(nodes[0][3].x, nodes[1][3].x);
  };
  EXPECT_EQ(places({{&wave, 0, 1}, {&walk}}), std::pair(2.F, 10.F));
  EXPECT_EQ(places({{&wave, 0, -1}, {&walk}}), std::pair(2.F, 2.F));
  EXPECT_EQ(places({{&walk, 0, 0, 0.75}, {&run, 0, 0, 0.25}}), std::pair(3.F, 3.F));
  EXPECT_EQ(places({{&wave, 0, 1, 0.5}, {&walk}}), std::pair(2.F, 6.F));
}

TEST(Clips, ACubicThroughTheEndsOfAParabolaIsThatParabola) {
  // x = t^2 from t = 1 to 3, whose slopes there are 2 and 6.
  const Clip clip = {
      .channels = {{.curve = Clip::Curve::cubic,
                    .times = {1, 3},
                    .values = {vec4(0), vec4(1), vec4(2), vec4(6), vec4(9), vec4(0)}}}};
  for (const float t : {0.F, 1.F, 1.4F, 2.5F, 7.F}) {
    EXPECT_NEAR(pose_nodes({.nodes = {{}}}, {{&clip, t}})[0][3].x,
                std::pow(std::clamp(t, 1.F, 3.F), 2), 1e-5);
  }
}

}  // namespace
}  // namespace corrie::mesh
