#include "water/views.hpp"

#include <bit>

#include "voxel/grid.hpp"
#include "water/pipes.hpp"

namespace corrie {
namespace {

constexpr Units thinnest_felt = 1000;  // a voxel with less water shows the temperature of its cell

// The values of a box, reached by a tile's own coordinates.
template <class T>
struct Window {
  const Tile& tile;
  const Box& box;
  std::span<T> values;

  // Null outside the box.
  [[nodiscard]] T* at(Int3 voxel) const {
    const Int3 world = voxel + Int3{tile.x, 0, tile.z};
    if (!box.contains(world)) return nullptr;
    const Int3 offset = world - box.low;
    const Int3 size = box.size();
    return &values[(static_cast<std::size_t>(offset.x) * size.y + offset.y) * size.z + offset.z];
  }
  void add(Int3 voxel, T amount) const {
    if (T* value = at(voxel)) *value += amount;
  }
};

// Calls visit(voxel, amount) for the voxels of a box that lie between two heights of a span. What
// passes the span's top is shown in its top voxel.
template <class Visit>
void for_each_voxel(const Tile& tile, const Setting& setting, const Box& box, int span, Units low,
                    Units high, Visit visit) {
  if (low == high) return;
  const int last = (std::min(high, tile.top(span, setting.brim())) - 1) / full_voxel;
  const int first = std::min(low / full_voxel, last);
  for (int y = std::max(first, box.low.y); y <= last && y < box.high.y; ++y) {
    visit(tile.voxel(tile.column_of(span), y),
          (y == last ? high : (y + 1) * full_voxel) - std::max(low, y * full_voxel));
  }
}

void view_spans(const Window<Units>& window, const Setting& setting, WaterLayer layer) {
  const Tile& tile = window.tile;
  const auto add = [&](Int3 voxel, Units amount) { window.add(voxel, amount); };
  tile.for_each_column(window.box, [&](int column, int /*x*/, int /*z*/) {
    tile.for_each_span(column, [&](int span) {
      const Units floor = tile.liquid->floor[span];
      if (layer == WaterLayer::water) {
        for_each_voxel(tile, setting, window.box, span, floor, tile.liquid->level[span], add);
      } else if (layer == WaterLayer::ice) {
        for_each_voxel(tile, setting, window.box, span, tile.ground(span), floor, add);
      } else {
        add(tile.voxel(column, (tile.ground(span) - 1) / full_voxel), tile.soaked(span));
      }
    });
  });
  if (layer != WaterLayer::water || !tile.drops) return;
  for (const Drop& drop : tile.drops->falling) {
    add(tile.voxel(drop.column, drop.height / full_voxel), drop.amount);
  }
}

// The voxels of a node that stand above water, or all of them if none does.
CellMask dry_voxels(const Tile& tile, int node, Int3 corner) {
  const CellMask open = tile.shape->open[node];
  CellMask dry = 0;
  for (CellMask rest = open; rest != 0; rest &= rest - 1) {
    const Int3 at = corner + voxel_of(std::countr_zero(rest));
    const int span = tile.span_at(at.z * tile.width + at.x, at.y * full_voxel).value();
    if (tile.liquid->level[span] < (at.y + 1) * full_voxel) dry |= rest & -rest;
  }
  return dry != 0 ? dry : open;
}

void view_nodes(const Window<Units>& window, WaterLayer layer) {
  const Tile& tile = window.tile;
  const AirShape& shape = *tile.shape;
  const auto view = [&](int node, Int3 corner) {
    const Units cloud = tile.air->cloud[node];
    const Units gas = layer == WaterLayer::vapour ? tile.air->vapour[node] : 0;
    if (cloud + gas == 0) return;

    CellMask rest = dry_voxels(tile, node, corner);
    const int voxels = std::popcount(rest);
    for (int place = 0; rest != 0; rest &= rest - 1, ++place) {
      window.add(corner + voxel_of(std::countr_zero(rest)),
                 (cloud + place) / voxels + (gas + place) / voxels);
    }
  };
  const Int3 origin = {tile.x, 0, tile.z};
  const Box part = Box{window.box.low - origin, window.box.high - origin}.clipped(
      {{}, {tile.width, shape.height * cell_side, tile.depth}});
  for_each_cube(part, cell_side, [&](Int3 corner, const Box& /*within*/) {
    shape.for_each_node(shape.cell_at(corner), [&](int node) { view(node, corner); });
  });
}

// In units of depth.
double cloud_over(const Tile& tile, int column) {
  if (!tile.air) return 0;
  const int first = tile.shape->cell_at(tile.voxel(column, 0));
  const Int3 corner = tile.shape->corner(first);
  double sum = 0;
  for (int cell = first; cell < first + tile.shape->height; ++cell) {
    if ((tile.shape->exposure[cell] & AirShape::in_wind) != 0) sum += tile.air->cloud[cell];
  }
  return sum / std::min(tile.width - corner.x, cell_side) /
         std::min(tile.depth - corner.z, cell_side);
}

// In units of depth, or for the flow in units a step.
double map_value(const Tiles& tiles, const Setting& setting, WaterMap map, SpanId top) {
  const Tile& tile = tiles[top.tile];
  switch (map) {
    case WaterMap::depth:
      return tile.liquid->volume(top.span);
    case WaterMap::max_depth:
      return std::max(tile.liquid->volume(top.span), tile.liquid->deepest[top.span]);
    case WaterMap::ice:
      return tile.ice(top.span);
    case WaterMap::soaked:
      return tile.soaked(top.span);
    case WaterMap::cloud:
      return cloud_over(tile, top.span);
    case WaterMap::flow:
      break;
  }
  double outflow = 0;
  for_each_pipe(tiles, setting.edges, top,
                [&](const Pipe& pipe) { outflow += std::max(pipe.outflow, 0); });
  return outflow;
}

template <class Job>
void for_each_tile(const Tiles& tiles, const Setting& setting, const Box& box, Job job) {
  const std::vector<TileId> list = tiles.under(box);
  setting.jobs.for_each(list.size(), [&](std::size_t item) { job(list[item], tiles[list[item]]); });
}

}  // namespace

void view_layer(const Tiles& tiles, const Setting& setting, WaterLayer layer, const Box& box,
                std::span<Units> out) {
  std::ranges::fill(out, 0);
  for_each_tile(tiles, setting, box, [&](TileId /*id*/, const Tile& tile) {
    if (layer != WaterLayer::vapour && layer != WaterLayer::cloud) {
      view_spans({tile, box, out}, setting, layer);
    } else if (tile.air) {
      view_nodes({tile, box, out}, layer);
    }
  });
}

void view_temperature(const Tiles& tiles, const Setting& setting, const Box& box,
                      std::span<float> out) {
  std::ranges::fill(out, static_cast<float>(initial_temperature));
  for_each_tile(tiles, setting, box, [&](TileId /*id*/, const Tile& tile) {
    const Window<float> window{tile, box, out};
    const auto show = [&](Int3 voxel, double warmth) {
      *window.at(voxel) = static_cast<float>(kelvin_of(warmth));
    };
    tile.for_each_column(box, [&](int column, int /*x*/, int /*z*/) {
      for (int y = box.low.y; tile.air && y < box.high.y; ++y) {
        const Int3 voxel = tile.voxel(column, y);
        show(voxel, tile.air->warmth(*tile.shape, tile.shape->cell_at(voxel)));
      }
      tile.for_each_span(column, [&](int span) {
        const Liquid& liquid = *tile.liquid;
        for_each_voxel(tile, setting, box, span, liquid.floor[span], liquid.level[span],
                       [&](Int3 voxel, Units amount) {
                         if (amount >= thinnest_felt) show(voxel, liquid.warmth(span));
                       });
      });
    });
    if (!tile.drops) return;
    for (const Drop& drop : tile.drops->falling) {
      const Int3 voxel = tile.voxel(drop.column, drop.height / full_voxel);
      if (drop.amount >= full_voxel / 2 && window.at(voxel) != nullptr) {
        show(voxel, static_cast<double>(drop.heat) / drop.amount);
      }
    }
  });
}

void view_map(const Tiles& tiles, const Setting& setting, WaterMap map, const Box& box,
              std::span<float> out) {
  const double steps_a_second = setting.tick_rate * setting.constants.flow_rate;
  const double area = setting.voxel_size * setting.voxel_size;
  const double scale =
      setting.voxel_size / full_voxel * (map == WaterMap::flow ? area * steps_a_second : 1);
  std::ranges::fill(out, 0.F);
  for_each_tile(tiles, setting, box, [&](TileId id, const Tile& tile) {
    tile.for_each_column(box, [&](int column, int x, int z) {
      if (!tile.has_top(column)) return;
      out[static_cast<std::size_t>(z - box.low.z) * box.size().x + (x - box.low.x)] =
          static_cast<float>(map_value(tiles, setting, map, {id, column}) * scale);
    });
  });
}

}  // namespace corrie
