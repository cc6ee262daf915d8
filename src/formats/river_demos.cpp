// demo:bridge and demo:dam. Both stand in one valley, whose river runs along x through a gorge.
#include <algorithm>
#include <array>
#include <cmath>

#include "core/maths.hpp"
#include "core/random.hpp"
#include "corrie/materials.hpp"
#include "formats/demos.hpp"

namespace corrie {
namespace {

constexpr Int3 valley_size = {128, 48, 72};
constexpr int gorge_middle = 78;  // along x
constexpr int north_wall = 26, south_wall = 46, river_bed = 4, gorge_rim = 19;

// The height of a column's top. The gorge has steep sides, and the banks elsewhere are gentle.
int valley_height(int x, int z) {
  const double beyond = std::max(std::abs(x - gorge_middle) - 8, 0);
  const double open = std::min(beyond / 34, 1.), shut = 1 - open;
  const double middle = 35.5 + 6 * open * sine(x * 0.075 + 1);
  const double aside = std::abs(z - middle) - (10 - 5.5 * open);
  if (aside < 0) return x > 104 ? river_bed - 1 : river_bed;
  const double slope = 0.25 + 2.6 * shut * shut * shut;
  const double rough = (1.5 + 1.5 * open) * noise(7, x / 7., z / 7.) * std::min(aside / 3, 1.);
  const double bank = river_bed + 1.6 + 2.5 * shut + (aside + 0.5) * slope + rough;
  const double hills =
      std::max(std::abs(z - 35.5) - 20, 0.) * (0.35 + 0.3 * noise(3, x / 17., z / 17.));
  return static_cast<int>(std::min<double>(bank, gorge_rim) + hills * std::min(beyond / 8, 1.));
}

std::string_view valley_cover(int x, int z) {
  const int top = valley_height(x, z);
  if (top <= river_bed) return "gravel";
  return top - std::min(valley_height(x, z - 1), valley_height(x, z + 1)) > 2 ? "rock" : "soil";
}

class RiverScript {
 public:
  RiverScript() {
    fill({{}, {valley_size.x, 1, valley_size.z}}, "bedrock");
    for (int z = 0; z < valley_size.z; ++z) {
      for (int x = 0, from = 0; x < valley_size.x; ++x) {
        const int top = valley_height(x, z);
        const std::string_view cover = valley_cover(x, z);
        if (x + 1 < valley_size.x && valley_height(x + 1, z) == top &&
            valley_cover(x + 1, z) == cover)
          continue;
        fill({{from, 1, z}, {x + 1, top - 1, z + 1}}, "rock");
        fill({{from, top - 1, z}, {x + 1, top, z + 1}}, cover);
        from = x + 1;
      }
    }
  }

  void add(Value command) { commands_.push_back(std::move(command)); }
  void fill(const Box& box, std::string_view material) {
    add({{"op", "fill"}, {"box", box}, {"material", material}});
  }
  void dig(int tick, const Box& box) {
    add({{"op", "fill"}, {"tick", tick}, {"box", box}, {"material", "air"}});
  }
  // On gentle ground above that height, but not in the gorge or below it.
  void plant_trees(int lowest) {
    constexpr std::array crowns = {"oak_leaves", "oak_leaves", "lime_leaves", "beech_leaves"};
    for (int n = 0; n < 170; ++n) {
      const auto draw = [&](int key, int count) {
        return static_cast<int>(random_bits(purpose("trees"), n, key) % count);
      };
      const int x = 4 + draw(0, valley_size.x - 8), z = 4 + draw(1, valley_size.z - 8);
      const int foot = valley_height(x, z), top = foot + 3 + draw(2, 3);
      const bool in_the_way =
          x > gorge_middle - 9 && (x < gorge_middle + 9 || std::abs(z - 38) < 18);
      if (foot < lowest || in_the_way || valley_cover(x, z) != "soil") continue;
      add({{"op", "fill"},
           {"centre", Int3{x, top + 1, z}},
           {"radius", 2.2 + 0.1 * draw(3, 11)},
           {"material", crowns.at(draw(4, 4))}});
      fill({{x, foot, z}, {x + 1, top, z + 1}}, "wood");
    }
  }
  void explode(int tick, Vec3 centre, double radius, double speed = 10) {
    add({{"op", "explode"},
         {"tick", tick},
         {"centre", centre},
         {"radius", radius},
         {"speed", speed}});
  }
  // Up to that height, between those two x.
  void flood(int from, int to, int level) {
    add({{"op", "pour"}, {"box", Box{{from, 0, 0}, {to, level, valley_size.z}}}});
  }
  // Springs at its head, and sinks at its foot. The rate is in voxels a tick.
  void run_river(double rate) {
    for (const int x : {0, valley_size.x - 1}) {
      std::vector<int> channel;
      for (int z = 0; z < valley_size.z; ++z) {
        if (valley_height(x, z) <= river_bed) channel.push_back(z);
      }
      const double share = rate * full_voxel / static_cast<double>(channel.size());
      for (const int z : channel) {
        add({{"op", x == 0 ? "spring" : "sink"},
             {"at", Int3{x, river_bed, z}},
             {"rate", static_cast<int>(x == 0 ? share : 4 * share)}});
      }
    }
  }
  void launch_log(Vec3 position, double heading) {
    const Value box = {{"high", Int3{6, 1, 2}}, {"material", material::wood}};
    add({{"op", "spawn"},
         {"position", position},
         {"rotation", Value::array({0., sine(heading / 2), 0., cosine(heading / 2)})},
         {"values", {{"voxels", {{"boxes", Value::array({box})}}}}}});
  }

  Value scene(int ticks, Value constants) && {
    const auto rock = [](Int3 colour) { return Value{{"base", "rock"}, {"colour", colour}}; };
    const auto leaves = [](Int3 colour) {
      return Value{{"base", "wood"}, {"colour", colour}, {"density", 100}, {"biomass", 50'000}};
    };
    const Value materials = {
        {"gravel", rock({168, 158, 136})},       {"brick", rock({146, 88, 72})},
        {"stone", rock({188, 174, 150})},        {"oak_leaves", leaves({58, 98, 46})},
        {"lime_leaves", leaves({100, 128, 52})}, {"beech_leaves", leaves({178, 126, 52})}};
    return {{"world", {{"size", valley_size}, {"ticks", ticks}}},
            {"constants", std::move(constants)},
            {"materials", materials},
            {"do", std::move(commands_)}};
  }

 private:
  Value::Array commands_;
};

constexpr int deck_west = gorge_middle - 4, deck_east = gorge_middle + 4;
constexpr int first_pier = 30, pier_spacing = 11;  // along z

void build_bridge(RiverScript& script) {
  constexpr int road = gorge_rim - 1;
  constexpr std::array<int, pier_spacing> arch = {5, 5, 3, 2, 1, 1, 1, 1, 1, 2, 3};  // its depth
  script.fill({{deck_west, road, 0}, {deck_east, gorge_rim, valley_size.z}}, "gravel");
  for (int z = 16; z < 56; ++z) {
    const auto lay = [&](int west, int east, int low, int high, std::string_view material) {
      script.fill({{west, low, z}, {east, high, z + 1}}, material);
    };
    const int along = (z - first_pier + 2 * pier_spacing) % pier_spacing;
    lay(deck_west, deck_east, road - arch.at(along), road, "stone");
    if (along < 2) lay(deck_west + 1, deck_east - 1, river_bed, road, "stone");
    for (const int x : {deck_west - 1, deck_east}) {
      lay(x, x + 1, road, gorge_rim, "stone");
      lay(x, x + 1, gorge_rim, gorge_rim + (along == 0 ? 3 : 1), "brick");
      if (along == 0) lay(x, x + 1, gorge_rim + 3, gorge_rim + 4, "lamp");
    }
  }
}

// The piers crumble, the blocks that are left of them are thrown clear, and the deck is cut off.
void blow_bridge(RiverScript& script, int tick) {
  for (const int z : {first_pier, first_pier + pier_spacing}) {
    script.dig(tick, {{deck_west, gorge_rim - 4, z - 3}, {deck_east, gorge_rim - 2, z + 5}});
    script.dig(tick, {{deck_west, river_bed, z}, {gorge_middle + 1, gorge_rim - 4, z + 2}});
    for (int n = 0; n < 4; ++n) {
      const int y = river_bed + 3 * n;
      script.dig(tick, {{gorge_middle + 1, y, z}, {deck_east, y + 1, z + 2}});
      const double aside = (n + z) % 2 == 1 ? 0.9 : -0.5;
      script.explode(tick + 2, {gorge_middle - 1., y + 1., z + 0.5 + aside}, 1.5, 11 - n);
    }
  }
  for (int x = deck_west - 1; x <= deck_east; x += 2) {
    for (const double y : {gorge_rim - 4., gorge_rim - 2., gorge_rim + 0.}) {
      script.explode(tick, {x + 0.5, y, north_wall - 1.}, 1.9, 0);
      script.explode(tick, {x + 0.5, y, south_wall + 1.}, 1.9, 0);
    }
  }
  script.explode(tick + 3, {gorge_middle + 1., gorge_rim + 4., 36}, 3, 3.5);
}

}  // namespace

Value bridge_scene() {
  RiverScript script;
  script.plant_trees(river_bed + 4);
  build_bridge(script);
  blow_bridge(script, 60);
  script.flood(0, valley_size.x, river_bed + 1);
  script.run_river(1.6);
  return std::move(script).scene(2400, {{"settle_after", 1}});
}

Value dam_scene() {
  constexpr int crest = 11, lake = crest - 1;
  RiverScript script;
  script.plant_trees(crest);
  constexpr int north = north_wall - 2, south = south_wall + 2;
  script.fill({{gorge_middle - 1, river_bed, north}, {gorge_middle + 1, crest, south}}, "stone");
  script.fill({{gorge_middle - 1, crest, north}, {gorge_middle + 1, crest + 1, south}}, "brick");
  script.flood(0, gorge_middle - 1, lake);
  script.flood(gorge_middle + 1, valley_size.x, river_bed + 1);
  script.run_river(1.2);
  for (int n = 0; n < 7; ++n) {
    script.launch_log({66. - 7 * n, lake - 0.1, 36 + 5 * sine(2.4 * n)}, 1.1 * n);
  }
  // The first blasts free the middle of the wall, and the last throws it down.
  for (const double z : {north_wall + 2.5, south_wall - 3.5}) {
    for (const double y : {river_bed + 1., river_bed + 4., river_bed + 7.}) {
      script.explode(40, {gorge_middle - 0.5, y, z}, 2.2);
    }
  }
  for (int z = north_wall + 5; z < south_wall - 4; z += 2) {
    script.explode(40, {gorge_middle - 0.5, river_bed + 0.5, 1. * z}, 1.4);
  }
  script.explode(42, {gorge_middle - 2.5, river_bed + 5., 35.5}, 3.5, 14);
  return std::move(script).scene(200, Value::table());
}

}  // namespace corrie
