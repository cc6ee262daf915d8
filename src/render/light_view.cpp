#include "render/light_view.hpp"

#include "draw/uniforms.hpp"
#include "light/light.hpp"
#include "light/spread.hpp"
#include "voxel/cursor.hpp"
#include "voxel/matter.hpp"

namespace corrie::view {
namespace {

using draw::brick_side, draw::bricks_a_row;

// Those nearest the eye are lit, and the rest are left in daylight.
constexpr std::size_t most_bricks = std::size_t{bricks_a_row} * bricks_a_row * bricks_a_row;
constexpr std::size_t most_stacks = 200;

bool needs_light(const Relief& relief, StackKey key) {
  if (relief.chunks().find(key)->has_shade) return true;
  for (int near = 0; near < 9; ++near) {
    const Relief::Chunk* other = relief.chunks().find({key.x + near % 3 - 1, key.z + near / 3 - 1});
    if (other != nullptr && other->has_lamp) return true;
  }
  return false;
}

// A texel has the sky's level, the lamps' and a weight, which is zero inside what is opaque.
std::vector<LightView::Brick> bricks_of(const Terrain& terrain, StackKey key, int highest) {
  const Int3 rim = {1, 1, 1}, span = {brick_side, brick_side, brick_side};
  const Light light(terrain,
                    Box{key.corner() - rim, key.corner() - rim + span}.clipped(terrain.bounds()));
  GridCursor matter(terrain.matter());
  std::vector<LightView::Brick> bricks;
  for (int level = 0; level * chunk_side < std::min(highest, terrain.size().y); ++level) {
    const Int3 low = key.corner() + Int3{0, level * chunk_side, 0} - rim;
    std::vector<Bytes4> texels(std::size_t{brick_side} * brick_side * brick_side, {255, 0, 255, 0});
    bool is_daylight = true;
    for_each_cube(
        Box{low, low + span}.clipped(terrain.bounds()), 1, [&](Int3 at, const Box& /*voxel*/) {
          Bytes4& texel =
              texels[((at.z - low.z) * brick_side + at.y - low.y) * brick_side + at.x - low.x];
          const Word word = matter[at];
          if (is_opaque(terrain.materials(), word) &&
              terrain.materials()[material_in(word)].glow == 0) {
            texel = {};
            return;
          }
          texel[0] = static_cast<std::uint8_t>(light.level(LightKind::sky, at) * 255 / full_light);
          texel[1] = static_cast<std::uint8_t>(light.level(LightKind::lamp, at) * 255 / full_light);
          is_daylight = is_daylight && texel[0] == 255 && texel[1] == 0;
        });
    if (!is_daylight) bricks.push_back({level, std::move(texels)});
  }
  return bricks;
}

using Placed = std::vector<std::pair<StackKey, const LightView::Brick*>>;

TablePtr atlas_of(const Placed& bricks) {
  const auto count = static_cast<int>(bricks.size());
  const auto needed = [&](int a_step) { return std::min((count - 1) / a_step + 1, bricks_a_row); };
  const ivec3 size =
      ivec3(needed(1), needed(bricks_a_row), needed(bricks_a_row * bricks_a_row)) * brick_side;
  std::vector<Bytes4> texels(static_cast<std::size_t>(size.x) * size.y * size.z);
  for (int brick = 0; brick < count; ++brick) {
    const ivec3 low = ivec3(brick % bricks_a_row, brick / bricks_a_row % bricks_a_row,
                            brick / (bricks_a_row * bricks_a_row)) *
                      brick_side;
    for (int row = 0; row < brick_side * brick_side; ++row) {
      std::copy_n(
          &bricks[brick].second->texels[row * brick_side], brick_side,
          &texels[((low.z + row / brick_side) * size.y + low.y + row % brick_side) * size.x +
                  low.x]);
    }
  }
  return Table::of({gpu::Format::rgba8, size.x, size.y, size.z, gpu::Shape::volume}, texels);
}

TablePtr pages_of(const Placed& bricks, const Box& window) {
  const Int3 extent = window.size();
  const ivec3 size = (ivec3(extent.x, extent.y, extent.z) + chunk_side - 1) / chunk_side;
  std::vector<std::uint16_t> pages(static_cast<std::size_t>(size.x) * size.y * size.z);
  std::uint16_t number = 0;
  for (const auto& [key, brick] : bricks) {
    const Int3 at = key.corner() - window.low;
    pages[(at.z / chunk_side * size.y + brick->level) * size.x + at.x / chunk_side] = ++number;
  }
  return Table::of({gpu::Format::r16_uint, size.x, size.y, size.z, gpu::Shape::volume}, pages);
}

}  // namespace

void LightView::add_to(draw::Frame& frame, const Viewing& viewing, const Relief& relief) {
  const Box& window = relief.window();
  // Distances are from the eye's chunk, so that the choice holds while it stays there.
  const dvec3 eye = glm::floor(viewing.eye / (viewing.voxel() * chunk_side));
  const auto distance = [&](StackKey key, double level) {
    return glm::distance(eye, dvec3(key.x, level, key.z));
  };
  std::vector<StackKey> keys;
  for (const StackKey key : relief.keys()) {
    if (window.contains(key.corner()) && needs_light(relief, key)) keys.push_back(key);
  }
  if (keys.size() > most_stacks) {
    std::ranges::stable_sort(keys, {}, [&](StackKey key) { return distance(key, eye.y); });
    keys.resize(most_stacks);
  }
  const int highest =
      static_cast<int>(std::lround((frame.land.relief.y - frame.land.low.y) / frame.land.voxel)) +
      full_light;
  bricks_.update(
      keys, viewing.jobs, [&](StackKey key) { return relief.hash(key); },
      [&](StackKey key) { return bricks_of(viewing.terrain(), key, highest); });

  Placed placed;
  for (const auto& [key, entry] : bricks_.entries()) {
    for (const Brick& brick : entry.value) placed.emplace_back(key, &brick);
  }
  if (placed.empty()) return;
  if (placed.size() > most_bricks) {
    std::ranges::stable_sort(placed, {},
                             [&](const auto& it) { return distance(it.first, it.second->level); });
    placed.resize(most_bricks);
  }
  Hasher hasher;
  for (const auto& [key, brick] : placed) hasher.add(key, brick->level, relief.hash(key));
  if (hasher.add(window).result() != made_from_) {
    atlas_ = atlas_of(placed);
    pages_ = pages_of(placed, window);
    made_from_ = hasher.result();
  }
  frame.land.light_pages = pages_;
  frame.land.light_bricks = atlas_;
  frame.land.light_low = viewing.local(window.low);
}

}  // namespace corrie::view
