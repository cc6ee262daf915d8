#include "render/ground_view.hpp"

#include <cstring>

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

GroundView::Texels texels_of(const Relief& relief, StackKey key, const Tile* tile) {
  const Relief::Chunk& chunk = *relief.chunks().find(key);
  const Box part = key.clip(relief.window());
  GroundView::Texels texels(chunk.tops.size());
  for (int z = part.low.z; z < part.high.z; ++z) {
    for (int x = part.low.x; x < part.high.x; ++x) {
      const std::size_t column = ColumnSet::bit(x, z);
      auto& texel = texels[column];
      texel = {fraction(chunk.tops[column] / static_cast<float>(part.high.y)), 0, 0,
               chunk.materials[column]};
      if (tile == nullptr) continue;
      const int span = (z - tile->z) * tile->width + x - tile->x;
      if (!tile->has_top(span)) continue;
      texel[1] = coded(tile->ice(span), deepest_snow);
      texel[2] = coded(tile->liquid->volume(span), deepest_water);
    }
  }
  return texels;
}

// Only the chunks that have changed are read again, so an edit costs little more than a copy.
TablePtr ground_table(const Viewing& viewing, const Relief& relief, bool with_water,
                      ChunkCache<GroundView::Texels>& chunks) {
  const Box& window = relief.window();
  const Tiles& tiles = viewing.realm.water().cycle().tiles;
  const auto tile_of = [&](StackKey key) {
    const TileId id = with_water ? tiles.at(key.corner().x, key.corner().z) : absent;
    return id != absent ? &tiles[id] : nullptr;
  };
  const auto hash_of = [&](StackKey key) {
    Hasher hasher;
    if (const Tile* const tile = tile_of(key)) hasher.add(tile->liquid.hash(), tile->stores.hash());
    return hasher.add(relief.hash(key), key.clip(window)).result();
  };
  chunks.update(relief.keys(), viewing.jobs, hash_of,
                [&](StackKey key) { return texels_of(relief, key, tile_of(key)); });

  constexpr std::size_t texel_size = sizeof(GroundView::Texels::value_type);
  const Int3 size = window.size();
  Table table = {{gpu::Format::rgba16, size.x, size.z},
                 std::vector<std::byte>(texel_size * size.x * size.z)};
  for (const auto& [key, entry] : chunks.entries()) {
    const Box part = key.clip(window);
    for (int z = part.low.z; z < part.high.z && !part.empty(); ++z) {
      const int first = (z - window.low.z) * size.x + part.low.x - window.low.x;
      std::memcpy(&table.bytes[texel_size * first], &entry.value[ColumnSet::bit(part.low.x, z)],
                  texel_size * part.size().x);
    }
  }
  return std::make_shared<const Table>(std::move(table));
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
  if (hash != ground_from_) ground_ = ground_table(viewing, relief, wet, chunks_);
  ground_from_ = hash;

  const std::uint64_t tick = viewing.realm.tick();
  const bool recent =
      frame.follows && tick - streams_tick_ < ticks_between_streams && streams_from_ != 0;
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
