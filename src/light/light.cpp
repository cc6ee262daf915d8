#include "light/light.hpp"

#include <cmath>
#include <numbers>

#include "core/maths.hpp"
#include "light/spread.hpp"
#include "voxel/boxes.hpp"

namespace corrie {
namespace {

Box within_reach(const Terrain& terrain, const Box& box) {
  const auto corner = [](int at) { return std::max(at - full_light, 0) / chunk_side * chunk_side; };
  return terrain.bounds().clipped(
      {{corner(box.low.x), 0, corner(box.low.z)},
       {box.high.x + full_light, terrain.size().y, box.high.z + full_light}});
}

template <class Visit>
void for_each_column(const Box& box, const Visit& visit) {
  for (int z = box.low.z; z < box.high.z; ++z) {
    for (int x = box.low.x; x < box.high.x; ++x) visit(x, z);
  }
}

// Nothing opaque lies in the column at or above `top`.
int find_sky(GridCursor& matter, const Materials& materials, Int3 top) {
  for (Int3 at = top - Int3{0, 1, 0}; at.y >= 0; --at.y) {
    const Block& block = matter.block(at);
    if (is_opaque(materials, block[word_index(at)])) return at.y + 1;
    if (block.uniform()) at.y -= at.y % block_side;
  }
  return 0;
}

// The open sky lights what is in the shade beside it.
void offer_sky(const LightLevels& levels, LightSpread& sky, int x, int z) {
  int shade = 0;
  for (const Int3 beside : {Int3{x - 1, 0, z}, {x + 1, 0, z}, {x, 0, z - 1}, {x, 0, z + 1}}) {
    if (levels.box().contains(beside)) shade = std::max(shade, levels.sky_from(beside) - 1);
  }
  for (int y = levels.sky_from({x, 0, z}); y < shade; ++y) sky.offer({x, y, z});
}

void kindle_lamps(const Terrain& terrain, const Box& box, LightSpread& lamps) {
  GridCursor matter(terrain.matter());
  const auto glows = [&](Word word) { return terrain.materials()[material_in(word)].glow > 0; };
  for_each_cube(box, block_side, [&](Int3 corner, const Box& part) {
    const Block block = matter.block(corner);
    if (block.uniform()
            ? !glows(block.tile)
            : std::ranges::none_of(std::span(block.words, BlockWords().size()), glows)) {
      return;
    }
    for_each_cube(part, 1, [&](Int3 at, const Box& /*voxel*/) { lamps.kindle(at); });
  });
}

}  // namespace

double daylight(const Climate& climate, std::uint64_t tick, double tick_rate) {
  if (climate.sun <= 0) return 0;
  const double days = static_cast<double>(tick) / tick_rate / climate.day_length;
  return std::max(sine(2 * std::numbers::pi * (days - std::floor(days))), 0.);
}

Light::Light(const Terrain& terrain, const Box& box)
    : known_{{box.low.x, 0, box.low.z}, {box.high.x, terrain.size().y, box.high.z}},
      levels_(within_reach(terrain, box)) {
  GridCursor matter(terrain.matter());
  LightSpread lamps(levels_, terrain, LightKind::lamp);
  for (const StackKey key : terrain.matter().stacks_in(levels_.box())) {
    Box part = key.clip(levels_.box());
    part.high.y = std::min(part.high.y, terrain.matter().stack(key)->height());
    for_each_column(part, [&](int x, int z) {
      levels_.set_sky_from({x, 0, z}, find_sky(matter, terrain.materials(), {x, part.high.y, z}));
    });
    kindle_lamps(terrain, part, lamps);
  }
  for (const StackKey key : stacks_under(levels_.box())) {
    if (terrain.resident(key.x, key.z)) continue;
    for_each_column(key.clip(levels_.box()), [&](int x, int z) {
      levels_.set_sky_from({x, 0, z}, terrain.size().y);
    });
  }
  lamps.run();

  LightSpread sky(levels_, terrain, LightKind::sky);
  for_each_column(levels_.box(), [&](int x, int z) { offer_sky(levels_, sky, x, z); });
  sky.run();
}

void Light::update(const Terrain& terrain, const Box& edited) {
  const Box box = edited.clipped(levels_.box());
  if (box.empty()) return;
  constexpr int cost_of_doubt = 64;  // in voxels that are lit from scratch
  if (volume_of(box) * cost_of_doubt > volume_of(levels_.box()) || !terrain.resident(box)) {
    *this = Light(terrain, known_);
    return;
  }
  GridCursor matter(terrain.matter());
  LightSpread sky(levels_, terrain, LightKind::sky);
  LightSpread lamps(levels_, terrain, LightKind::lamp);
  for_each_column(box, [&](int x, int z) {
    const int before = levels_.sky_from({x, 0, z});
    const int after = find_sky(matter, terrain.materials(), {x, std::max(before, box.high.y), z});
    for (Int3 at = {x, std::min({before, after, box.low.y}), z}; at.y < box.high.y; ++at.y) {
      const bool was_edited = at.y >= box.low.y;
      if (was_edited) lamps.doubt(at, levels_.get(LightKind::lamp, at));
      if (at.y < after) {
        sky.doubt(at, levels_.get(LightKind::sky, at));
      } else if (at.y < before) {
        levels_.set(LightKind::sky, at, 0);
        sky.offer(at);
      }
    }
    levels_.set_sky_from({x, 0, z}, after);
  });
  sky.run();
  lamps.run();
}

}  // namespace corrie
