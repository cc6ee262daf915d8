#include "draw/studio.hpp"

namespace corrie::draw {
namespace {

constexpr float pi = M_PI;

using Lighting = Studio;

TEST_F(Lighting, AWhiteFurnaceGainsNoEnergy) {
  frame.even_sky = 1;
  for (const bool ibl : {false, true}) {
    for (const float metallic : {0.F, 1.F}) {
      for (const float roughness : {0.F, 0.25F, 0.5F, 0.75F, 1.F}) {
        frame.effects.ibl = ibl;
        frame.batches.clear();
        add(ball, {.metallic = metallic, .roughness = roughness}, placed({}, vec3(3)));
        // Rough metal loses what would bounce twice between its facets. All else keeps all.
        const float least = metallic == 1 && roughness > 0.3 ? 0.28F : 0.88F;
        for (const vec3 light : radiance()) {
          ASSERT_LE(light.g, 1.005) << ibl << metallic << roughness;
          ASSERT_GE(light.g, metallic == 0 ? 0.99 : least) << ibl << metallic << roughness;
        }
      }
    }
  }
}

TEST_F(Lighting, ABallGivesBackNoMoreOfALampsLightThanItCatches) {
  frame.lens.field_of_view = 0.0105F;
  look({0, 0, 200}, {});
  frame.studio_sun = vec3(1);
  const float pixel_area = std::pow(400 * std::tan(frame.lens.field_of_view / 2) / 96, 2);
  for (const float metallic : {0.F, 1.F}) {
    for (const float roughness : {0.35F, 0.9F}) {
      frame.batches.clear();
      add(ball, {.metallic = metallic, .roughness = roughness}, placed({}));
      constexpr int views = 16;
      double flux = 0;
      for (int view = 0; view < views; ++view) {
        const float cosine = (2.F * view + 1) / views - 1;
        frame.sun = {std::sqrt(1 - cosine * cosine), 0, cosine};
        for (const vec3 light : radiance()) flux += light.g * pixel_area * 4 * pi / views;
      }
      EXPECT_LT(flux, 1.01 * pi) << metallic << roughness;
      EXPECT_GT(flux, (metallic == 1 && roughness > 0.5 ? 0.4 : 0.9) * pi) << metallic << roughness;
    }
  }
}

TEST_F(Lighting, AHighlightIsAsBrightAsCookAndTorranceSay) {
  frame.lens.size = {95, 95};
  frame.studio_sun = vec3(1);
  frame.sun = {std::sin(0.5F), 0, std::cos(0.5F)};
  add(cube, {.colour = {0.8, 0.8, 0.8, 1}, .roughness = 0.5}, placed({0, 0, -0.5}, {5, 5, 1}));
  const double a2 = std::pow(0.25, 2), nh = std::cos(0.25), nl = std::cos(0.5);
  const double facets = a2 / (pi * std::pow(nh * nh * (a2 - 1) + 1, 2));
  const double unshadowed = 2 / (1 + std::sqrt(1 + a2 * std::pow(std::tan(0.5), 2)));
  EXPECT_NEAR(radiance()[pixel({})].g, facets * unshadowed * 0.8 / (4 * nl) * nl, 0.005);
}

TEST_F(Lighting, NoSurfaceShadowsItselfAtAnyHeightOfTheSun) {
  frame.studio_sun = vec3(3);
  look({0, 2, 30}, {0, 0, 20});
  add(cube, matte(vec3(1)), placed({0, -1, 0}, {300, 2, 300}));
  for (const float height : {0.06F, 0.3F, 0.8F, 1.57F}) {
    frame.sun = {0.6F * std::cos(height), std::sin(height), 0.8F * std::cos(height)};
    frame.effects.shadows = false;
    const std::vector plain = radiance();
    frame.effects.shadows = true;
    const std::vector shadowed = radiance();
    for (std::size_t at = 0; at < plain.size(); ++at)
      ASSERT_NEAR(shadowed[at].g, plain[at].g, 0.003) << height;
  }
}

TEST_F(Lighting, NorDoesTheLitSideOfABall) {
  frame.studio_sun = vec3(3);
  add(ball, matte(vec3(1)), placed({0, 0, 0}, vec3(3)));
  for (const vec3 sun : {vec3(0, 1, 0.1), vec3(1, 0.3, 0.5), vec3(-0.2, 0.4, 1)}) {
    frame.sun = glm::normalize(sun);
    frame.effects.shadows = false;
    const std::vector plain = radiance();
    frame.effects.shadows = true;
    const std::vector shadowed = radiance();
    EXPECT_GT(std::ranges::count_if(plain, [](vec3 light) { return light.g > 0.1; }), 1000);
    for (std::size_t at = 0; at < plain.size(); ++at)
      ASSERT_NEAR(shadowed[at].g, plain[at].g, 0.01) << at;
  }
}

TEST_F(Lighting, AShadowLiesWhereTheSunsRaysPutItInEachCascade) {
  frame.effects.shadows = true;
  frame.studio_sun = vec3(3);
  frame.sun = glm::normalize(vec3(1, 1, 0));
  frame.lens.size = {200, 200};
  look({0, 3, 0}, {0, 0, -12});
  add(cube, matte(vec3(1)), placed({0, -1, -90}, {200, 2, 200}));
  for (const float far : {6.F, 20.F, 90.F})
    add(cube, matte(vec3(1)), placed({20, 20, -far}, {far / 6, 0.1, far / 2}));
  const std::vector light = radiance();
  for (const float far : {6.F, 20.F, 90.F}) {
    EXPECT_LT(light[pixel({far / 24, 0, -far})].g, 0.01) << far;
    EXPECT_GT(light[pixel({far / 8, 0, -far})].g, 0.5) << far;
  }
}

TEST_F(Lighting, AmbientOcclusionDarkensACornerAndNotTheOpenFloor) {
  frame.even_sky = 1;
  frame.effects.ssao = true;
  frame.lens.size = {200, 200};
  look({0, 5, 7}, {});
  add(cube, matte(vec3(1)), placed({0, -1, 0}, {40, 2, 40}));
  add(cube, matte(vec3(1)), placed({0, 0, -1}, {40, 40, 2}));
  const std::vector light = radiance();
  EXPECT_LT(light[pixel({0, 0, 0.06})].g, 0.8);
  EXPECT_GT(light[pixel({0, 0, 2.5})].g, 0.98);
}

TEST_F(Lighting, AMirrorShowsWhatStandsOnItWhereItsImageWouldBe) {
  frame.even_sky = 0.1;
  look({0, 1.5, 8}, {});
  add(cube, {.roughness = 0}, placed({0, -1, 0}, {30, 2, 30}));
  add(cube, unlit({1, 0, 0}), placed({0, 0.5, 0}));
  add(cube, unlit({0, 0, 1}), placed({0, 1.5, 0}));
  EXPECT_NEAR(radiance()[pixel({0, -0.5, 0.5})].r, 0.1, 0.02);
  frame.effects.ssr = true;
  const std::vector light = radiance();
  EXPECT_LT(glm::distance(light[pixel({0, -0.5, 0.5})], {1, 0, 0}), 0.1);
  EXPECT_LT(glm::distance(light[pixel({0, -1.5, 0.5})], {0, 0, 1}), 0.1);
  EXPECT_LT(glm::distance(light[pixel({2, -0.5, 0.5})], vec3(0.1)), 0.03);
}

TEST_F(Lighting, FogThickensWithDistanceAndIsDarkWhereAShadowCrossesIt) {
  frame.effects.fog = frame.effects.shadows = true;
  frame.studio_sun = vec3(3);
  frame.sun = {0, 1, 0};
  look({0, 1, 19}, {0, 1, 0});
  add(cube, unlit(vec3(0)), placed({0, -0.5, 0}, {40, 1, 40}));
  add(cube, unlit(vec3(0)), placed({0, 5, -20}, {40, 10, 1}));
  add(cube, unlit(vec3(0)), placed({-10, 10, 0}, {20, 0.2, 40}));
  const std::vector light = radiance();
  const float far = light[pixel({8, 1, -19})].g;
  EXPECT_GT(far, 3 * light[pixel({1, 0, 14})].g);
  EXPECT_GT(light[pixel({1, 0, 14})].g, 0);
  EXPECT_LT(light[pixel({-8, 1, -19})].g, 0.1 * far);
}

TEST_F(Lighting, ClearThingsAreBlendedFromTheBackInWhateverOrderTheyCame) {
  const auto pane = [](vec3 colour) {
    return Surface{.colour = {colour, 0.5}, .alpha = Surface::Alpha::blend, .unlit = true};
  };
  add(cube, pane({1, 0, 0}), placed({0, 0, 2}));
  add(cube, pane({0, 0, 1}), placed({0, 0, -2}));
  add(cube, pane({0, 1, 0}), placed({}));
  EXPECT_LT(glm::distance(radiance()[pixel({})], {0.5, 0.25, 0.125}), 0.01);
}

}  // namespace
}  // namespace corrie::draw
