#include "scenes.hpp"

#include <array>

#include "core/maths.hpp"

namespace corrie::bench {
namespace {

using enum Solid::Kind;

Solid cube() {
  return {box, {0.5F, 0.5F, 0.5F}};
}

// A hexagonal prism.
Solid nut() {
  Solid solid = {hull};
  for (int n = 0; n < 12; ++n) {
    const double angle = n % 6 * 1.0471975512;
    solid.points.push_back(
        Float3::of(Vec3{cosine(angle) * 0.55, n < 6 ? 0.35 : -0.35, sine(angle) * 0.55}));
  }
  return solid;
}

Float3 scatter(int n) {
  return Float3::of(Vec3{sine(n * 12.9898), sine(n * 78.233), sine(n * 37.719)});
}

// The nth place in a square, about the origin.
Float3 on_grid(int n, int count, float spacing) {
  const auto side = static_cast<int>(std::ceil(std::sqrt(count)));
  const auto [x, z] = std::div(n, side);
  return Float3::of(Vec3{x - (side - 1) / 2., 0, z - (side - 1) / 2.}) * spacing;
}

}  // namespace

Scene pyramid() {
  Scene scene = {{cube()}};
  for (int level = 0; level < 15; ++level) {
    const int count = (15 - level) * (15 - level);
    for (int n = 0; n < count; ++n) {
      scene.things.push_back(
          {0, on_grid(n, count, 1) + Float3{0, 0.5F + static_cast<float>(level), 0}});
    }
  }
  return scene;
}

Scene shower(int bodies) {
  Scene scene = {{cube(), {sphere, {0.5F}}, {capsule, {0.35F, 0.35F}}, nut()}};
  for (int n = 0; n < bodies; ++n) {
    const auto [column, level] = std::div(n, 10);
    const Float3 height = {0, 1.2F + 2 * static_cast<float>(level), 0};
    scene.things.push_back({(n + column) % 4,
                            on_grid(column, bodies / 10, 2) + height + scatter(n) * 0.12F,
                            Quat::turning(scatter(n + 7))});
  }
  return scene;
}

Scene ragdolls(int count) {
  struct Limb {
    int solid, parent;
    Float3 centre, anchor;
    float mass;
    bool hinge;
  };
  constexpr std::array<Limb, 11> limbs = {
      {{0, -1, {0, 1.05F, 0}, {}, 14, false},
       {0, 0, {0, 1.37F, 0}, {0, 1.21F, 0}, 16, false},
       {1, 1, {0, 1.67F, 0}, {0, 1.54F, 0}, 5, false},
       {2, 0, {0.1F, 0.67F, 0}, {0.1F, 0.89F, 0}, 8, false},
       {2, 0, {-0.1F, 0.67F, 0}, {-0.1F, 0.89F, 0}, 8, false},
       {2, 3, {0.1F, 0.23F, 0}, {0.1F, 0.45F, 0}, 4, true},
       {2, 4, {-0.1F, 0.23F, 0}, {-0.1F, 0.45F, 0}, 4, true},
       {3, 1, {0.27F, 1.35F, 0}, {0.27F, 1.5F, 0}, 3, false},
       {3, 1, {-0.27F, 1.35F, 0}, {-0.27F, 1.5F, 0}, 3, false},
       {3, 7, {0.27F, 1.03F, 0}, {0.27F, 1.19F, 0}, 2, true},
       {3, 8, {-0.27F, 1.03F, 0}, {-0.27F, 1.19F, 0}, 2, true}}};
  Scene scene = {{{box, {0.18F, 0.15F, 0.11F}},
                  {sphere, {0.12F}},
                  {capsule, {0.07F, 0.14F}},
                  {capsule, {0.05F, 0.1F}}}};
  for (int n = 0; n < count; ++n) {
    const auto [column, level] = std::div(n, 4);
    const Float3 feet =
        on_grid(column, count / 4, 2.5F) + Float3{0, 0.5F + 2 * static_cast<float>(level), 0};
    const Quat turn = Quat::turning(scatter(n) * 0.5F);
    const auto first = static_cast<int>(scene.things.size());
    for (const Limb& limb : limbs) {
      if (limb.parent >= 0) {
        scene.ties.push_back({first + limb.parent, static_cast<int>(scene.things.size()),
                              feet + turn * limb.anchor, turn * Float3::along(limb.hinge ? 0 : 1),
                              limb.hinge, limb.hinge ? 1.2F : 0.7F});
      }
      scene.things.push_back({limb.solid, feet + turn * limb.centre, turn, limb.mass});
    }
  }
  return scene;
}

Scene warehouse(int bodies) {
  Scene scene = {.solids = {cube()}, .may_sleep = true};
  for (int n = 0; n < bodies; ++n)
    scene.things.push_back({0, on_grid(n, bodies, 2) + Float3{0, 0.5F, 0}});
  return scene;
}

}  // namespace corrie::bench
