// demo:bridge and demo:dam. Both stand in one valley, whose river runs along x through a gorge.
#include <algorithm>
#include <cmath>

#include "core/maths.hpp"
#include "corrie/materials.hpp"
#include "formats/demos.hpp"

namespace corrie {
namespace {

constexpr Int3 valley_size = {128, 40, 72};
constexpr int gorge_middle = 78;  // along x
constexpr int north_wall = 26, south_wall = 46, river_bed = 4, gorge_rim = 13;

// The height of a column's top. The gorge has sheer sides, and the banks elsewhere are gentle.
int valley_height(int x, int z) {
  const double beyond = std::max(std::abs(x - gorge_middle) - 10, 0);
  const double openness = std::min(beyond / 24, 1.);
  const double middle = 35.5 + 6 * openness * sine(x * 0.075 + 1);
  const double aside = std::abs(z - middle) - (10 - 5.5 * openness);
  const int floor = x > 104 ? river_bed - 1 : river_bed;
  if (aside < 0) return floor;
  const double slope = 0.2 + 9 * (1 - openness) * (1 - openness) * (1 - openness);
  const double rough = 2.5 * openness * noise(7, x / 11., z / 11.);
  const double bank = river_bed + 1.6 + (aside + 0.5) * slope + rough * std::min(aside / 6, 1.);
  const double hills =
      std::max(std::abs(z - 35.5) - 22, 0.) * (0.2 + 0.5 * noise(3, x / 17., z / 17.));
  return static_cast<int>(std::min<double>(bank, gorge_rim) + hills * std::min(beyond / 8, 1.));
}

class RiverScript {
 public:
  // The valley, with a river that is already running.
  RiverScript() {
    fill({{}, {valley_size.x, 1, valley_size.z}}, "bedrock");
    for (int z = 0; z < valley_size.z; ++z) {
      for (int x = 0, from = 0; x < valley_size.x; ++x) {
        const int top = valley_height(x, z);
        if (x + 1 < valley_size.x && valley_height(x + 1, z) == top) continue;
        fill({{from, 1, z}, {x + 1, top - 1, z + 1}}, "rock");
        fill({{from, top - 1, z}, {x + 1, top, z + 1}}, top <= river_bed ? "gravel" : "soil");
        from = x + 1;
      }
    }
  }

  void add(Value command) { commands_.push_back(std::move(command)); }
  void fill(const Box& box, const char* material) {
    add({{"op", "fill"}, {"box", box}, {"material", material}});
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
    const Value gravel = {{"base", "rock"}, {"colour", Int3{168, 158, 136}}};
    const Value brick = {{"base", "rock"}, {"colour", Int3{172, 96, 72}}};
    const Value stone = {{"base", "rock"}, {"colour", Int3{206, 196, 178}}};
    return {{"world", {{"size", valley_size}, {"ticks", ticks}}},
            {"constants", std::move(constants)},
            {"materials", {{"gravel", gravel}, {"brick", brick}, {"stone", stone}}},
            {"do", std::move(commands_)}};
  }

 private:
  Value::Array commands_;
};

}  // namespace

Value bridge_scene() {
  constexpr int west = gorge_middle - 5, east = gorge_middle + 5;
  RiverScript script;
  // The deck rests on its piers alone. The road climbs to it, and stops a voxel short.
  for (const int side : {-1, 1}) {
    const int end = side < 0 ? north_wall - 1 : south_wall + 1;
    const auto pave = [&](int y, int from, int to) {
      script.fill({{west + 1, y, std::min(from, to)}, {east - 1, y + 1, std::max(from, to)}},
                  "stone");
    };
    pave(gorge_rim - 1, end - side, side < 0 ? 0 : valley_size.z);
    pave(gorge_rim, end, end + 9 * side);
    pave(gorge_rim + 1, end, end + 4 * side);
  }
  script.fill({{west, gorge_rim, north_wall}, {east, gorge_rim + 4, south_wall}}, "brick");
  script.fill({{west + 1, gorge_rim + 2, north_wall}, {east - 1, gorge_rim + 4, south_wall}},
              "air");
  script.fill({{west + 1, gorge_rim + 1, north_wall}, {east - 1, gorge_rim + 2, south_wall}},
              "stone");
  for (int z = north_wall + 1; z < south_wall; z += 4) {  // drains
    script.fill({{east - 1, gorge_rim + 2, z}, {east, gorge_rim + 3, z + 2}}, "air");
  }
  for (const int z : {north_wall + 4, south_wall - 6}) {
    script.fill({{gorge_middle - 1, river_bed, z}, {gorge_middle + 1, gorge_rim, z + 2}}, "brick");
    for (const double y : {river_bed + 1., river_bed + 4., river_bed + 7.}) {
      script.explode(60, {gorge_middle - 0.5, y, z + 0.5}, 1.8);
    }
  }
  script.flood(0, valley_size.x, river_bed + 1);
  script.run_river(1.2);
  return std::move(script).scene(2400, {{"settle_after", 1}});
}

Value dam_scene() {
  constexpr int crest = 11, lake = crest - 1;
  RiverScript script;
  script.fill({{gorge_middle - 1, river_bed, north_wall}, {gorge_middle + 1, crest, south_wall}},
              "stone");
  script.fill({{gorge_middle - 1, crest, north_wall}, {gorge_middle + 1, crest + 1, south_wall}},
              "brick");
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
