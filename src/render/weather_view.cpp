#include "render/weather_view.hpp"

#include "core/random.hpp"
#include "draw/daylight.hpp"
#include "mesh/water_mesher.hpp"
#include "water/sky.hpp"

namespace corrie::view {
namespace {

constexpr int most_cells_a_side = 256;
// The world's cloud lies flat under its ceiling. Where it is thick, it is drawn heaped up.
constexpr int most_heaped_cells = 6;
constexpr float cell_voxels = cell_side * cell_side * cell_side;
constexpr float densest_fog = 1000;  // units in a voxel
constexpr float shading = 1.3F;      // of the sun, by one cell of the thickest cloud
// Units of falling water in a voxel of air, between which a veil of rain shows more and more.
constexpr vec2 rain_range = {2.5F, 12};

constexpr float streak_reach = 150;  // metres
constexpr std::size_t most_streaks = 200'000;

class Volume {
 public:
  explicit Volume(ivec3 cells)
      : size(cells), values_(static_cast<std::size_t>(size.x) * size.y * size.z) {}

  float& operator()(int x, int y, int z) { return values_[(z * size.y + y) * size.x + x]; }
  // Between the cells of a level, and zero outside.
  float between(vec2 at, int y) {
    const ivec2 low = glm::floor(at);
    float sum = 0;
    for (int corner = 0; corner < 4; ++corner) {
      const ivec2 cell = low + ivec2(corner % 2, corner / 2);
      if (cell.x < 0 || cell.y < 0 || cell.x >= size.x || cell.y >= size.z) continue;
      const vec2 weight = 1.F - glm::abs(at - vec2(cell));
      sum += (*this)(cell.x, y, cell.y) * weight.x * weight.y;
    }
    return sum;
  }
  template <class Visit>
  void for_each_column(const Visit& visit) const {
    for (int z = 0; z < size.z; ++z) {
      for (int x = 0; x < size.x; ++x) visit(x, z);
    }
  }

  const ivec3 size;

 private:
  std::vector<float> values_;
};

// From 0 to 1. A climate keeps a haze of droplets everywhere, and only what exceeds that is cloud.
// With no land, such as a fog volume by itself, the vapour is shown too.
void read_cloud(const Viewing& viewing, const Box& window, int cell, Volume& body) {
  const Tiles& tiles = viewing.realm.water().cycle().tiles;
  const float usual =
      std::max(std::ranges::max(Sky(viewing.realm.setting(viewing.jobs)).cloud), 16.F);
  const bool is_all_air = viewing.terrain().matter().stacks().empty();
  const int cells_above = body.size.y - (window.size().y - 1) / cell - 1;
  const float thinning = 1.02F / static_cast<float>(cells_above);
  body.for_each_column([&](int x, int z) {
    const Int3 column = window.low + Int3{x * cell, 0, z * cell};
    const TileId id = tiles.at(column.x, column.z);
    if (id == absent || !tiles[id].air) return;
    const Tile& tile = tiles[id];
    const int from_side = std::min({x, z, body.size.x - 1 - x, body.size.z - 1 - z});
    const float inland = std::sqrt(std::min(static_cast<float>(from_side) / 4, 1.F));
    for (int y = 0; y < window.size().y; y += cell_side) {
      const int node = tile.shape->cell_at({column.x - tile.x, y, column.z - tile.z});
      const float units =
          static_cast<float>(tile.air->cloud[node]) / std::max<float>(tile.shape->voxels[node], 1);
      float& own = body(x, y / cell, z);
      own = std::max(own, std::clamp((units / usual - 0.68F) / 1.5F, 0.F, 1.F) * inland);
      if (!is_all_air) continue;
      const float vapour = static_cast<float>(tile.air->vapour[node]) / cell_voxels;
      own = std::max(own, std::min(std::sqrt(vapour / densest_fog), 1.F));
    }
    if (is_all_air) return;
    for (int y = 1; y < body.size.y; ++y) {
      body(x, y, z) = std::max(body(x, y, z), body(x, y - 1, z) - thinning);
    }
  });
}

void read_rain(const Viewing& viewing, const Box& window, int cell, Volume& rain) {
  const Tiles& tiles = viewing.realm.water().cycle().tiles;
  const auto voxels = static_cast<float>(cell * cell * cell);
  for (const TileId id : tiles.under(window)) {
    const Tile& tile = tiles[id];
    if (!tile.drops) continue;
    for (const Drop& drop : tile.drops->falling) {
      if (drop.amount >= mesh::least_falling_block) continue;
      const Int3 at =
          tile.voxel(drop.column, drop.height / full_voxel) + Int3{tile.x, 0, tile.z} - window.low;
      // Drops fall in ranks, so each is spread over a few cells.
      for (int y = std::max(at.y / cell - 3, 0); y <= std::min(at.y / cell + 3, rain.size.y - 1);
           ++y) {
        rain(at.x / cell, y, at.z / cell) += static_cast<float>(drop.amount) / (7 * voxels);
      }
    }
  }
}

WeatherView::Cover cover_of(const Viewing& viewing, const Box& window, vec3 light) {
  const ivec3 voxels = {window.size().x, window.size().y, window.size().z};
  const int longest = std::max({voxels.x, 2 * voxels.y, voxels.z});
  const int cell = cell_side * ((longest - 1) / (cell_side * most_cells_a_side) + 1);
  const ivec3 size = (voxels + cell - 1) / cell +
                     ivec3(0, std::clamp(voxels.y / cell / 3, 2, most_heaped_cells), 0);
  Volume body(size), rain(size), shade(size);
  read_cloud(viewing, window, cell, body);
  read_rain(viewing, window, cell, rain);

  WeatherView::Cover cover = {.cell = cell, .layer = {size.y, 0}};
  const vec2 slant = vec2(light.x, light.z) / std::max(light.y, 0.15F);
  std::vector<Bytes4> texels(static_cast<std::size_t>(size.x) * size.y * size.z);
  const auto thickness = static_cast<float>(std::min(viewing.voxel() / 12 + 0.1, 1.));
  bool any = false;
  for (int y = size.y - 1; y >= 0; --y) {
    body.for_each_column([&](int x, int z) {
      const float above = y + 1 < size.y ? shade.between(vec2(x, z) + slant, y + 1) : 0;
      shade(x, y, z) = above + shading * thickness * glm::smoothstep(0.15F, 0.6F, body(x, y, z));
      const float falling = glm::smoothstep(rain_range.x, rain_range.y, rain(x, y, z));
      const glm::vec<3, std::uint8_t> texel(vec3(body(x, y, z), std::exp(-above), falling) * 255.F +
                                            0.5F);
      texels[(z * size.y + y) * size.x + x] = {texel.r, texel.g, texel.b, 0};
      if (texel.r > 0) cover.layer = {std::min(cover.layer.x, y), std::max(cover.layer.y, y + 1)};
      any = any || texel.r > 0 || texel.b > 0;
    });
  }
  cover.layer = cover.layer.x < cover.layer.y ? cover.layer + ivec2(-1, 1) : ivec2(size.y);
  if (any)
    cover.table =
        Table::of({gpu::Format::rgba8, size.x, size.y, size.z, gpu::Shape::volume}, texels);
  return cover;
}

// A drop of the world is all that falls in its column just then, and is drawn as a few.
void add_streaks(draw::Frame& frame, const Viewing& viewing, const Box& window) {
  const Tiles& tiles = viewing.realm.water().cycle().tiles;
  const float voxel = frame.land.voxel;
  for (const TileId id : tiles.under(window)) {
    const Tile& tile = tiles[id];
    if (!tile.drops) continue;
    const vec3 corner = viewing.local(Int3{tile.x, 0, tile.z});
    for (const Drop& drop : tile.drops->falling) {
      const Int3 column = tile.voxel(drop.column, 0);
      const vec3 at =
          corner + vec3(column.x, static_cast<float>(drop.height) / full_voxel, column.z) * voxel;
      if (drop.amount >= mesh::least_falling_block || frame.sprites.size() >= most_streaks ||
          glm::distance(at, frame.lens.eye) > streak_reach + voxel) {
        continue;
      }
      const bool is_snow = kelvin_of(static_cast<double>(drop.heat) / drop.amount) < freezing_point;
      const float speed = std::clamp(static_cast<float>(drop.speed) / 1000, 2.F, 9.F);
      const vec3 fall = vec3(frame.wind.x, -speed, frame.wind.y) * (is_snow ? 0.004F : 0.04F);
      const auto count = static_cast<int>(
          std::clamp(std::sqrt(static_cast<float>(drop.amount)) * voxel / 8, 1.F, 48.F));
      for (int streak = 0; streak < count; ++streak) {
        const std::uint64_t bits =
            random_bits(purpose("streaks"), tile.x, tile.z, drop.column, drop.amount, streak);
        const vec3 offset = vec3(bits & 0xffff, bits >> 16 & 0xffff, bits >> 32 & 0xffff) / 65536.F;
        frame.sprites.push_back(
            {at + (offset * vec3(1, -3, 1)) * voxel, is_snow ? 0.03F : 0.005F, fall, 0,
             is_snow ? vec4(1.2F, 1.2F, 1.2F, 0.9F) : vec4(1, 1.05F, 1.1F, 0.4F)});
      }
    }
  }
}

}  // namespace

void WeatherView::add_to(draw::Frame& frame, const Viewing& viewing, const Relief& relief) {
  const Box& window = relief.window();
  const Water& water = viewing.realm.water();
  if (window.empty() || water.cycle().tiles.count() == 0) return;
  if (frame.effects.rain) add_streaks(frame, viewing, window);
  if (!frame.effects.clouds && !frame.effects.rain) return;

  const vec3 light = draw::way_to_light(frame.sun);
  const Hash sky =
      Hasher().add(viewing.realm.settings().hash(), window, light.x, light.y, light.z).result();
  const Hash source = Hasher().add(sky, water.hash()).result();
  const Hash moment = Hasher().add(sky, viewing.realm.tick()).result();
  // An edit changes the water and hardly the sky, so in a film the cloud waits for the next tick.
  if (source != made_from_ && !(frame.follows && moment == shown_at_)) {
    cover_ = cover_of(viewing, window, light);
    made_from_ = source;
  }
  shown_at_ = moment;
  if (!cover_.table) return;
  draw::Land& land = frame.land;
  const gpu::TextureSpec& spec = cover_.table->spec;
  const float cell = static_cast<float>(cover_.cell) * land.voxel;
  land.cloud = cover_.table;
  land.cloud_span = vec3(spec.width, spec.height, spec.depth) * cell;
  land.cloud_layer = land.low.y + vec2(cover_.layer) * cell;
}

}  // namespace corrie::view
