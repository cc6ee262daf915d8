// Each wet span has a square of surface, whose corners are shared with the spans that it joins.
// Among blocks, water that stands above its neighbour gets a wall. On smooth ground the surface
// instead runs on under the bank, and the depth test finds the shore.
#include "mesh/water_mesher.hpp"

#include <algorithm>

#include "water/pipes.hpp"

namespace corrie::mesh {
namespace {

constexpr int margin = 2, side = chunk_side + 2 * margin;

// In voxels. On smooth ground, thinner water is painted on and has no surface of its own.
constexpr float film_on_blocks = 0.002F, film_on_ground = 0.012F, thinnest_ice = 0.06F;
constexpr float greatest_joined_step = 1.5F;

float voxels(Units height) {
  return static_cast<float>(static_cast<double>(height) / full_voxel);
}

// Liquid or ice, in one gap of a column.
struct Pool {
  float floor, level, ceiling;
  vec2 flow;

  [[nodiscard]] float depth() const { return level - floor; }
};

vec2 flow_of(const Tiles& tiles, const Setting& setting, SpanId span) {
  const auto place = [&](SpanId of) {
    const Tile& tile = tiles[of.tile];
    const Int3 at = tile.voxel(tile.column_of(of.span), 0);
    return vec2(tile.x + at.x, tile.z + at.z);
  };
  vec2 flux(0);
  for_each_pipe(tiles, setting.edges, span, [&](const Pipe& pipe) {
    if (pipe.far.tile >= 0)
      flux += (place(pipe.far) - place(span)) * static_cast<float>(pipe.outflow);
  });
  return flux / (2.F * static_cast<float>(tiles[span.tile].liquid->volume(span.span)));
}

class WaterMesher {
 public:
  WaterMesher(TriangleMesh<WaterVertex>& mesh, TerrainStyle style, bool frozen)
      : mesh_(mesh),
        smooth_(style == TerrainStyle::smooth),
        frozen_(frozen),
        film_(frozen ? thinnest_ice : (smooth_ ? film_on_ground : film_on_blocks)) {}

  void mesh(const Tiles& tiles, const Setting& setting, const Tile& tile) {
    if (!read(tiles, setting, tile)) return;
    for (int z = 0; z < tile.depth; ++z) {
      for (int x = 0; x < tile.width; ++x) {
        for (const Pool& pool : pools({x, z})) {
          if (is_wet(pool)) {
            add_pool({x, z}, pool);
          } else if (smooth_) {
            add_shore({x, z}, pool);
          }
        }
      }
    }
  }

  void add_falling(ivec2 at, float low, float high) {
    const Pool block = {low, high, high, vec2(0)};
    std::array<WaterVertex, 4> top{};
    for (int k = 0; k < 4; ++k) top[k] = vertex(at + square_corners[k], high, {0, 1, 0}, block);
    add_quad(top);
    for (int edge = 0; edge < 4; ++edge) add_wall(top, edge, low, high);
  }

 private:
  struct Column {
    std::uint32_t first = 0, count = 0;
    bool beyond = true;  // the realm's side
  };

  // False if all is dry.
  bool read(const Tiles& tiles, const Setting& setting, const Tile& own) {
    const Box near = {{own.x - margin, 0, own.z - margin},
                      {own.x + chunk_side + margin, 1, own.z + chunk_side + margin}};
    bool any = false;
    for (const TileId id : tiles.under(near.clipped(setting.terrain.bounds()))) {
      const Tile& tile = tiles[id];
      tile.for_each_column(near, [&](int number, int x, int z) {
        Column& column = columns_[index({x - own.x, z - own.z})];
        column.first = static_cast<std::uint32_t>(pools_.size());
        tile.for_each_span(number, [&](int span) {
          const Liquid& liquid = *tile.liquid;
          const Units ceiling = tile.top(span, setting.brim());
          Pool pool = {voxels(frozen_ ? tile.ground(span) : liquid.floor[span]),
                       voxels(std::min(frozen_ ? liquid.floor[span] : liquid.level[span], ceiling)),
                       voxels(tile.ceiling(span)), vec2(0)};
          if (is_wet(pool) && !frozen_) pool.flow = flow_of(tiles, setting, {id, span});
          any = any || is_wet(pool);
          pools_.push_back(pool);
        });
        column.count = static_cast<std::uint32_t>(pools_.size()) - column.first;
        column.beyond = column.count == 0 && setting.terrain.outside(x, z);
      });
    }
    return any;
  }

  static std::size_t index(ivec2 at) { return (at.y + margin) * side + at.x + margin; }
  [[nodiscard]] std::span<const Pool> pools(ivec2 at) const {
    return std::span(pools_).subspan(columns_[index(at)].first, columns_[index(at)].count);
  }
  [[nodiscard]] bool is_wet(const Pool& pool) const { return pool.depth() > film_; }
  [[nodiscard]] bool joins(const Pool& a, const Pool& b) const {
    return is_wet(b) && std::abs(a.level - b.level) < greatest_joined_step &&
           std::max(a.level, b.level) < std::min(a.ceiling, b.ceiling) &&
           (smooth_ || std::min(a.level, b.level) > std::max(a.floor, b.floor));
  }
  [[nodiscard]] const Pool* joined(const Pool& pool, ivec2 at) const {
    const std::span all = pools(at);
    const auto found = std::ranges::find_if(all, [&](const Pool& it) { return joins(pool, it); });
    return found != all.end() ? &*found : nullptr;
  }

  [[nodiscard]] WaterVertex vertex(ivec2 at, float height, vec3 normal, const Pool& pool) const {
    return {{at.x, height, at.y}, packed<std::int8_t>(normal), 127, pool.flow,
            pool.depth(),         frozen_ ? 1.F : 0.F};
  }

  // The mean of the pools round a corner, by their depths, so that a lake stays level to its edge.
  [[nodiscard]] WaterVertex corner_of(ivec2 at, const Pool& pool) const {
    std::array<const Pool*, 4> round{};
    Pool mean = {0, 0, 0, vec2(0)};
    float weight = 0;
    for (int k = 0; k < 4; ++k) {
      round[k] = joined(pool, at - 1 + square_corners[k]);
      if (round[k] == nullptr) continue;
      const float share = std::min(round[k]->depth(), 1.F);
      mean.floor += round[k]->floor * share;
      mean.level += round[k]->level * share;
      mean.flow += round[k]->flow * share;
      weight += share;
    }
    mean =
        weight > 0 ? Pool{mean.floor / weight, mean.level / weight, 0, mean.flow / weight} : pool;

    vec3 normal(0, 2, 0);
    float drop = 0;  // to the lowest dry ground
    for (int k = 0; k < 4; ++k) {
      const vec2 way = square_corners[k] * 2 - 1;
      if (round[k] != nullptr) normal -= vec3(way.x, 0, way.y) * (round[k]->level - mean.level);
      const std::span others = pools(at - 1 + square_corners[k]);
      if (round[k] == nullptr && !others.empty()) {
        drop = std::max(drop, mean.level - others.back().level - 2 * film_);
      }
    }
    WaterVertex made = vertex(at, mean.level, glm::normalize(normal), mean);
    if (smooth_ && drop > 0) made.presence = 0;
    return made;
  }

  [[nodiscard]] std::array<WaterVertex, 4> square_of(ivec2 at, const Pool& pool) const {
    return {corner_of(at, pool), corner_of(at + square_corners[1], pool),
            corner_of(at + square_corners[2], pool), corner_of(at + square_corners[3], pool)};
  }

  void add_quad(const std::array<WaterVertex, 4>& quad) {
    mesh_.vertices.insert(mesh_.vertices.end(), quad.begin(), quad.end());
    close_quad(mesh_);
  }

  void add_wall(const std::array<WaterVertex, 4>& top, int edge, float low, float ceiling) {
    std::array quad = {top[edge], top[edge], top[(edge + 1) % 4], top[(edge + 1) % 4]};
    const vec3 out(beyond_edge(edge).x, 0, beyond_edge(edge).y);
    for (int k = 0; k < 4; ++k) {
      vec3& at = quad[k].position;
      at.y = std::min(at.y, k == 1 || k == 2 ? low : ceiling);
      at += out * film_on_blocks;  // clear of the solid that a fall runs down
      quad[k].normal = packed<std::int8_t>(out);
      quad[k].presence = 127;
    }
    add_quad(quad);
  }

  void add_pool(ivec2 at, const Pool& pool) {
    const std::array top = square_of(at, pool);
    if (pool.level < pool.ceiling) add_quad(top);
    for (int edge = 0; edge < 4; ++edge) {
      const ivec2 next = at + beyond_edge(edge);
      if (columns_[index(next)].beyond) {
        add_wall(top, edge, pool.floor - (smooth_ ? 0.1F : 0), pool.ceiling);
      }
      if (joined(pool, next) != nullptr) continue;
      const bool pours = glm::dot(pool.flow, vec2(beyond_edge(edge))) > 0.01F;
      for (const Pool& other : pools(next)) {
        const float low = pours ? other.level : std::max(pool.floor, other.level);
        const float high = std::min(pool.level, other.ceiling);
        if (other.ceiling > pool.floor && high - low > (smooth_ ? greatest_joined_step : film_)) {
          add_wall(top, edge, low, other.ceiling);
        }
      }
    }
  }

  void add_shore(ivec2 at, const Pool& bank) {
    const Pool* lake = nullptr;
    for (int k = 0; k < 9; ++k) {
      for (const Pool& pool : pools(at + ivec2(k % 3 - 1, k / 3 - 1))) {
        if (is_wet(pool) && pool.level < bank.floor + 2 * film_ && bank.floor < pool.ceiling &&
            (lake == nullptr || pool.level > lake->level)) {
          lake = &pool;
        }
      }
    }
    // Under an overhang the bank is a block, and water there would show inside the cave below.
    if (lake != nullptr && &bank == pools(at).data()) add_quad(square_of(at, *lake));
  }

  TriangleMesh<WaterVertex>& mesh_;
  bool smooth_, frozen_;
  float film_;
  std::array<Column, std::size_t{side} * side> columns_{};
  std::vector<Pool> pools_;
};

// A drop stands on the floor of the voxel whose top is its height. Those that touch are one.
void add_falling(const Tile& tile, WaterMesher& liquid) {
  std::vector<Drop> large;
  std::ranges::copy_if(tile.drops->falling, std::back_inserter(large),
                       [](const Drop& drop) { return drop.amount >= least_falling_block; });
  std::ranges::sort(large, {}, [](const Drop& it) { return std::pair(it.column, it.height); });
  for (std::size_t at = 0; at < large.size();) {
    const Drop& lowest = large[at];
    const float low = std::max(voxels(lowest.height) - 1, 0.F);
    float high = low;
    for (; at < large.size() && large[at].column == lowest.column &&
           voxels(large[at].height) - 1 <= high + 0.01F;
         ++at) {
      high += voxels(large[at].amount);
    }
    const Int3 column = tile.voxel(lowest.column, 0);
    liquid.add_falling({column.x, column.z}, low, high);
  }
}

}  // namespace

TriangleMesh<WaterVertex> mesh_water(const Tiles& tiles, const Setting& setting, TileId tile,
                                     TerrainStyle style) {
  TriangleMesh<WaterVertex> mesh;
  WaterMesher liquid(mesh, style, false);
  liquid.mesh(tiles, setting, tiles[tile]);
  if (tiles[tile].drops) add_falling(tiles[tile], liquid);
  if (tiles[tile].stores) WaterMesher(mesh, style, true).mesh(tiles, setting, tiles[tile]);
  return mesh;
}

}  // namespace corrie::mesh
