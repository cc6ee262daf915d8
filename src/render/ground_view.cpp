#include "render/ground_view.hpp"

#include "corrie/world.hpp"
#include "formats/rivers.hpp"

namespace corrie::view {
namespace {

// The map holds the logarithm of a depth, from the first of these to one of the others.
constexpr float thinnest = 100, deepest_snow = 10'000, deepest_water = 12'000;
// Streams are traced over the whole map at once, so in a film they follow the flow this seldom.
constexpr std::uint64_t ticks_between_streams = 20;

std::uint16_t fraction(float share) {
  return static_cast<std::uint16_t>(std::lrint(std::clamp(share, 0.F, 1.F) * 65535));
}

std::uint16_t coded(Units depth, float deepest) {
  const auto units = static_cast<float>(depth);
  return units > thinnest ? fraction(std::log(units / thinnest) / std::log(deepest / thinnest)) : 0;
}

// Calls visit(x, z, chunk, tile) for the columns of the window.
template <class Visit>
void for_each_column(const Viewing& viewing, const Relief& relief, const Visit& visit) {
  viewing.jobs.for_each(relief.keys().size(), [&](std::size_t item) {
    const StackKey key = relief.keys()[item];
    const Relief::Chunk& chunk = *relief.chunks().find(key);
    const Box part = key.clip(relief.window());
    const TileId tile = viewing.realm.water().cycle().tiles.at(key.corner().x, key.corner().z);
    for (int z = part.low.z; z < part.high.z; ++z) {
      for (int x = part.low.x; x < part.high.x; ++x) visit(x, z, chunk, tile);
    }
  });
}

TablePtr ground_table(const Viewing& viewing, const Relief& relief, bool with_water) {
  const Box& window = relief.window();
  const Tiles& tiles = viewing.realm.water().cycle().tiles;
  Plane<std::array<std::uint16_t, 4>> texels(window.size().x, window.size().z);
  for_each_column(viewing, relief, [&](int x, int z, const Relief::Chunk& chunk, TileId id) {
    const std::size_t column = ColumnSet::bit(x, z);
    auto& texel = texels(x - window.low.x, z - window.low.z);
    texel = {fraction(chunk.tops[column] / static_cast<float>(window.size().y)), 0, 0,
             chunk.materials[column]};
    if (id == absent || !with_water) return;
    const Tile& tile = tiles[id];
    const int span = (z - tile.z) * tile.width + x - tile.x;
    if (!tile.has_top(span)) return;
    texel[1] = coded(tile.ice(span), deepest_snow);
    texel[2] = coded(tile.liquid->volume(span), deepest_water);
  });
  return Table::of({gpu::Format::rgba16, texels.columns, texels.rows}, texels.values);
}

TablePtr stream_table(const Viewing& viewing, const Relief& relief) {
  const Box& window = relief.window();
  const auto field_of = [&](MapLayer layer) {
    Plane<float> field(window.size().x, window.size().z);
    field.values = viewing.world.realm(viewing.id).map(layer, window).values;
    for (float& value : field.values) {
      if (layer != MapLayer::ground && std::isnan(value)) value = 0;
    }
    return field;
  };
  const Survey survey = {viewing.voxel(), viewing.voxel(), field_of(MapLayer::ground),
                         field_of(MapLayer::depth), field_of(MapLayer::flow)};
  const int scale = std::clamp(3072 / std::max(window.size().x, window.size().z), 1, 6);
  const Plane<float> cover = draw_rivers(survey, scale);
  if (cover.values.empty()) return nullptr;
  std::vector<std::uint8_t> texels(cover.values.size());
  std::ranges::transform(cover.values, texels.begin(),
                         [](float share) { return fraction(share) >> 8; });
  return Table::of({gpu::Format::r8, cover.columns, cover.rows}, texels);
}

}  // namespace

void GroundView::add_to(draw::Frame& frame, const Viewing& viewing, const Relief& relief) {
  const Box& window = relief.window();
  if (window.empty()) return;
  const Water& water = viewing.realm.water();
  const bool wet = frame.effects.water && water.cycle().tiles.count() > 0;
  const Hash hash = Hasher().add(relief.hash(), wet ? water.hash() : 0).result();
  if (hash != ground_from_) ground_ = ground_table(viewing, relief, wet);
  ground_from_ = hash;

  const std::uint64_t tick = viewing.realm.tick();
  const bool recent = frame.follows && tick - streams_tick_ < ticks_between_streams && streams_;
  if (!wet || relief.style() != TerrainStyle::smooth) {
    streams_ = nullptr;
    streams_from_ = 0;
  } else if (hash != streams_from_ && !recent) {
    streams_ = stream_table(viewing, relief);
    streams_from_ = hash;
    streams_tick_ = tick;
  }

  draw::Land& land = frame.land;
  land.ground = ground_;
  land.streams = streams_;
  land.low = viewing.local(window.low);
  land.ground_span = viewing.local(window.high) - land.low;
  vec2 heights(static_cast<float>(window.size().y), 0);
  for (const auto& [key, entry] : relief.chunks().entries()) {
    if (entry.value.high == 0) continue;
    heights = {std::min(heights.x, entry.value.low), std::max(heights.y, entry.value.high)};
  }
  land.relief = land.low.y + vec2(std::min(heights.x, heights.y), heights.y) * land.voxel;
}

}  // namespace corrie::view
