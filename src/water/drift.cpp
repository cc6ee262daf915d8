#include "water/drift.hpp"

#include "water/air_kernel.hpp"

namespace corrie {
namespace {

constexpr float diffusion = 0.125F;
constexpr float conductance = 20'000;
constexpr double strongest_push = 0.5;  // cells a sweep
constexpr double most_sweeps = 8;

// Room for the flows through some faces, all zero at first.
class Faces {
 public:
  Faces() = default;
  explicit Faces(int count) : water_(2 * count), heat_(count) {}

  Flows flows() { return {water_.data(), water_.data() + heat_.size(), heat_.data()}; }
  [[nodiscard]] bool empty() const { return heat_.empty(); }

  // As it is booked: with the latent heat of its vapour.
  [[nodiscard]] Parcel total() const {
    Parcel sum;
    for (std::size_t face = 0; face < heat_.size(); ++face) {
      sum += {water_[face] + water_[heat_.size() + face],
              round_energy(heat_[face]) + water_[face] * heat_of_vaporisation};
    }
    return sum;
  }

 private:
  std::vector<Units> water_;
  std::vector<float> heat_;
};

// One column of the air that lies past an open edge.
struct Outside {
  AirShape shape;
  Air air;

  explicit Outside(const Sky& sky)
      : shape{{1, sky.height, 1}},
        air{.room = Lanes<std::uint8_t>(sky.warmth.size(), cell_voxels)} {
    shape.solid.resize(shape.stride());
    shape.exposure.assign(shape.stride(), AirShape::in_wind);
    for (int y = 0; y < shape.stride(); ++y) {
      air.vapour.push_back(std::min<double>(sky.vapour[y] * cell_voxels, most_airborne));
      air.cloud.push_back(sky.cloud[y] * cell_voxels);
      air.heat.push_back(round_energy(sky.warmth[y] * air.capacity(shape, y)));
    }
  }
};

Effect effect_of(Stirring stirring) {
  return {.weather = stirring.water || stirring.heat, .moved = stirring.water};
}

// The kernel's rule, in place, for one opening that has a pocket at either end.
Effect drift_through(const Draught& draught, const AirShape::Vent& vent, Tile& from, Tile& to) {
  const int cell = from.shape->cell_of(vent.node);
  const int far_cell = to.shape->cell_of(vent.far);
  const double room = from.air->room[vent.node];
  const double far_room = to.air->room[vent.far];
  const double width = std::min({1. * cell_side * vent.opening, room, far_room});
  if (vent.axis != draught.axis || width == 0) return {};

  Effect effect;
  const auto move = [&](Lanes<Units> Air::*layer, double forth) {
    const Units here = (*from.air.*layer)[vent.node];
    const Units there = (*to.air.*layer)[vent.far];
    const auto flux =
        static_cast<Units>(width * (forth * here / room - draught.diffusion * there / far_room));
    if (flux == 0 || (flux > 0 ? there : here) >= most_airborne) return;
    const Energy heat = round_energy(flux * (flux > 0 ? from.air->warmth(*from.shape, cell)
                                                      : to.air->warmth(*to.shape, far_cell)));
    (from.air.write().*layer)[vent.node] -= flux;
    (to.air.write().*layer)[vent.far] += flux;
    from.air.write().heat[cell] -= heat;
    to.air.write().heat[far_cell] += heat;
    effect = vapour_moved;
  };
  if (draught.axis != y_axis) {
    move(&Air::vapour, draught.diffusion);
    move(&Air::cloud, draught.diffusion);
  } else if (far_cell % to.shape->stride() < draught.ceiling) {
    move(&Air::vapour, draught.diffusion + draught.push);
  }
  return effect;
}

Effect drift_through_pockets(const Draught& draught, Tile& tile) {
  Effect effect;
  for (const auto& vent : tile.shape->inner_vents)
    effect |= drift_through(draught, vent, tile, tile);
  return effect;
}

Effect sweep_upward(const Draught& draught, Tile& tile) {
  const AirShape& shape = *tile.shape;
  Air& air = tile.air.write();
  Faces faces(air_lanes + shape.stride());
  const Flows over = faces.flows() + air_lanes;
  Effect effect;
  for (int first = 0; first < shape.columns() * shape.stride(); first += shape.stride()) {
    find_flows(draught, {shape, air, first}, {shape, air, first + 1}, &shape.opening[y_axis][first],
               over);
    effect |= effect_of(apply_flows(air, first, shape.stride(), over + -1, over));
  }
  return effect |= drift_through_pockets(draught, tile);
}

// A sweep along x or z. What crosses between tiles is found first, while all of them are only read.
class Sweep {
 public:
  Sweep(Cycle& cycle, const Setting& setting, const Sky& sky, const Draught& draught)
      : cycle_(cycle),
        draught_(draught),
        low_(draught.axis == x_axis ? west : north),
        high_(opposite(low_)),
        borders_(cycle.tiles.count()) {
    if (setting.edges == Edges::open && draught.push != 0) outside_.emplace(sky);
  }

  void run(const Jobs& jobs, std::span<const TileId> list) {
    jobs.for_each(
        list.size(), [&](std::size_t item) { find_borders(list[item]); }, 4);
    cycle_.run(jobs, list, round_ticks,
               [&](Tile& tile, std::size_t item) { return sweep(tile, borders_[list[item]]); });
    cross_through_pockets(list);
  }

 private:
  struct Borders {
    Faces low, high;  // the low one only at an open edge: elsewhere it is the next tile's
  };

  void find_borders(TileId id) {
    const Tile& tile = cycle_.tiles[id];
    const AirShape& shape = *tile.shape;
    const Axis axis = draught_.axis;
    const Draught wind_alone{.axis = axis, .push = draught_.push};
    const auto column = [&](const Tile& of, int line, int place) {
      return Cells{*of.shape, *of.air, of.shape->column_on(axis, line, place)};
    };
    const auto find = [&](Faces& faces, auto find_line) {
      faces = Faces(shape.lines(axis) * shape.stride());
      for (int line = 0; line < shape.lines(axis); ++line) {
        find_line(line, column(tile, line, shape.length(axis) - 1),
                  faces.flows() + line * shape.stride());
      }
    };
    if (cycle_.weathered.contains(tile.next[high_])) {
      find(borders_[id].high, [&](int line, Cells last, Flows flows) {
        find_flows(draught_, last, column(cycle_.tiles[tile.next[high_]], line, 0),
                   &shape.opening[axis][last.first], flows);
      });
    }
    if (!outside_) return;
    const Cells outside{outside_->shape, outside_->air, 0};
    if (tile.next[high_] == beyond) {
      find(borders_[id].high, [&](int /*line*/, Cells last, Flows flows) {
        find_flows(wind_alone, last, outside, &shape.opening[axis][last.first], flows);
      });
    }
    if (tile.next[low_] == beyond) {
      find(borders_[id].low, [&](int line, Cells /*last*/, Flows flows) {
        const Cells first = column(tile, line, 0);
        find_flows(wind_alone, outside, first, &shape.opening[axis][first.first], flows);
      });
    }
  }

  Effect sweep(Tile& tile, Borders& own) {
    const AirShape& shape = *tile.shape;
    const Axis axis = draught_.axis;
    const int stride = shape.stride();
    Air& air = tile.air.write();
    Faces& low = tile.next[low_] >= 0 ? borders_[tile.next[low_]].high : own.low;
    Faces spare(3 * stride);
    const auto border = [&](Faces& faces, int line) {
      return faces.empty() ? spare.flows() + 2 * stride : faces.flows() + line * stride;
    };

    Effect effect;
    for (int line = 0; line < shape.lines(axis); ++line) {
      Flows in = border(low, line);
      for (int place = 0; place < shape.length(axis); ++place) {
        const int first = shape.column_on(axis, line, place);
        const bool last = place + 1 == shape.length(axis);
        const Flows out = last ? border(own.high, line) : spare.flows() + place % 2 * stride;
        if (!last) {
          find_flows(draught_, {shape, air, first},
                     {shape, air, shape.column_on(axis, line, place + 1)},
                     &shape.opening[axis][first], out);
        }
        effect |= effect_of(apply_flows(air, first, stride, in, out));
        in = out;
      }
    }
    if (tile.next[low_] == beyond) tile.exchange.book(own.low.total());
    if (tile.next[high_] == beyond) tile.exchange.book(-own.high.total());
    return effect |= drift_through_pockets(draught_, tile);
  }

  // These act in place, and so in the order of the tiles' places.
  void cross_through_pockets(std::span<const TileId> list) {
    Tiles& tiles = cycle_.tiles;
    std::vector<TileId> vented;
    std::ranges::copy_if(list, std::back_inserter(vented), [&](TileId id) {
      return !tiles[id].shape->crossing_vents.empty() &&
             cycle_.weathered.contains(tiles[id].next[high_]);
    });
    std::ranges::sort(vented, {}, [&](TileId id) { return std::pair(tiles[id].z, tiles[id].x); });
    for (const TileId id : vented) {
      const TileId next = tiles[id].next[high_];
      for (const AirShape::Vent& vent : tiles[id].shape->crossing_vents) {
        if (vent.axis != draught_.axis) continue;
        const Effect effect = drift_through(draught_, vent, tiles[id], tiles[next]);
        for (const TileId end : {id, next}) cycle_.note(end, effect, round_ticks);
      }
    }
  }

  Cycle& cycle_;
  Draught draught_;
  Side low_, high_;
  std::optional<Outside> outside_;
  std::vector<Borders> borders_;  // by tile
};

// In cells a step of the air.
double push_along(const Setting& setting, Axis axis) {
  if (axis == y_axis) return setting.constants.vapour_rise * air_ticks / cell_side;
  const double wind = axis == x_axis ? setting.climate.wind_x : setting.climate.wind_z;
  return wind * setting.weather_seconds(air_ticks) / setting.voxel_size / cell_side;
}

}  // namespace

void drift(Cycle& cycle, const Setting& setting, const Sky& sky, Axis axis) {
  const double push = push_along(setting, axis);
  const double sweeps = std::clamp(std::ceil(std::abs(push) / strongest_push), 1., most_sweeps);
  const Draught draught{
      .axis = axis,
      .diffusion = static_cast<float>(diffusion / sweeps),
      .push = static_cast<float>(std::clamp(push / sweeps, -strongest_push, strongest_push)),
      .conductance = static_cast<float>(conductance * setting.constants.conduction / sweeps),
      .ceiling = sky.ceiling};
  const std::vector<TileId> list = cycle.weathered.list();
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    if (axis == y_axis) {
      cycle.run(setting.jobs, list, round_ticks,
                [&](Tile& tile, std::size_t /*item*/) { return sweep_upward(draught, tile); });
    } else {
      Sweep(cycle, setting, sky, draught).run(setting.jobs, list);
    }
  }
}

}  // namespace corrie
