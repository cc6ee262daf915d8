#include "water/clouds.hpp"

#include <bit>

#include "core/maths.hpp"
#include "core/random.hpp"
#include "water/air_kernel.hpp"

namespace corrie {
namespace {

// Showers that cross the realm with the wind and change as they go, over a steady drizzle.
class Fronts {
 public:
  explicit Fronts(const Setting& setting)
      : seed_(random_bits(setting.seed, purpose("fronts"))),
        width_(std::clamp(std::max(setting.terrain.size().x, setting.terrain.size().z) / 6., 12.,
                          256.)),
        age_(static_cast<double>(setting.tick) / ticks_to_change) {
    const double blown =
        setting.weather_seconds(1) * static_cast<double>(setting.tick) / setting.voxel_size;
    travelled_ = Vec3{setting.climate.wind_x, 0, setting.climate.wind_z} * blown;
  }

  // About one, on average.
  [[nodiscard]] double strength(int x, int z) const {
    constexpr double far = 1e9;  // the pattern repeats before its coordinates grow coarse
    const double u = std::fmod((x - travelled_.x) / width_, far);
    const double v = std::fmod((z - travelled_.z) / width_, far);
    const double height = 0.6 * noise(seed_, u, v) +
                          0.28 * noise(seed_ + 1, 2.3 * u + age_, 2.3 * v) +
                          0.12 * noise(seed_ + 2, 5.9 * u, 5.9 * v - age_);
    return drizzle + (1 - drizzle) * std::max(height - threshold, 0.) / mean_excess;
  }

 private:
  static constexpr double ticks_to_change = 600;
  static constexpr double drizzle = 0.6;
  static constexpr double threshold = 0.56, mean_excess = 0.033;

  std::uint64_t seed_;
  double width_;  // voxels
  double age_;
  Vec3 travelled_;
};

Parcel bring_fronts(Tile& tile, const Setting& setting, const Sky& sky) {
  const AirShape& shape = *tile.shape;
  Air& air = tile.air.write();
  const Fronts fronts(setting);
  Parcel sum;
  for (int first = 0; first < shape.columns() * shape.stride(); first += shape.stride()) {
    const Int3 at = shape.corner(first) + Int3{tile.x, 0, tile.z};
    const double a_voxel = sky.front * fronts.strength(at.x, at.z);
    for (int y = sky.front_base; y < sky.ceiling; ++y) {
      const int cell = first + y;
      if ((shape.exposure[cell] & AirShape::in_wind) == 0) continue;
      const auto amount = static_cast<Units>(
          std::clamp<double>(most_airborne - air.cloud[cell], 0, a_voxel * air.room[cell] + 0.5));
      const Parcel cloud{amount, round_energy(1. * amount * sky.warmth[y])};
      air.cloud[cell] += amount;
      air.heat[cell] += cloud.heat;
      sum += cloud;
    }
  }
  return sum;
}

// Pockets are copied out into a row of cells, for the same kernel to run over.
bool condense_pockets(const AirShape& shape, Air& air, const Sky& sky) {
  const int pockets = static_cast<int>(shape.pocket_cells.size());
  const int count = divide_up(pockets, air_lanes) * air_lanes;
  AirShape row_shape;
  row_shape.solid.resize(count);
  Air row{Lanes<Units>(count), Lanes<Units>(count), Lanes<std::uint8_t>(count),
          Lanes<Energy>(count)};
  Lanes<float> saturation(count);
  for (int at = 0, node = shape.first_pocket(); at < pockets; ++at, ++node) {
    const int cell = shape.pocket_cells[at];
    row_shape.solid[at] = shape.solid[cell];
    row.vapour[at] = air.vapour[node];
    row.cloud[at] = air.cloud[node];
    row.room[at] = air.room[node];
    row.heat[at] = round_energy(air.warmth(shape, cell) * row.capacity(row_shape, at));
    saturation[at] = sky.saturation[cell % shape.stride()];
  }
  if (!condense_cells(row_shape, row, 0, count, saturation.data())) return false;
  for (int at = 0, node = shape.first_pocket(); at < pockets; ++at, ++node) {
    air.heat[shape.pocket_cells[at]] += (air.vapour[node] - row.vapour[at]) * heat_of_vaporisation;
    air.vapour[node] = row.vapour[at];
    air.cloud[node] = row.cloud[at];
  }
  return true;
}

Units ready_to_fall(const Tile& tile, const Setting& setting, int node) {
  const AirShape& shape = *tile.shape;
  const Units cloud = tile.air->cloud[node];
  const int room = tile.air->room[node];
  if (room == 0) return cloud;
  const int cell = shape.cell_of(node);
  Units amount = cloud;
  if (node == cell && (shape.exposure[cell] & AirShape::on_surface) == 0) {
    const double bottom = cell % shape.stride() * cell_side * setting.voxel_size;
    amount = bottom >= setting.constants.rain_height
                 ? (cloud - hanging_cloud * room) / steps_to_shed
                 : 0;
  }
  return amount >= setting.constants.drop_size ? amount : 0;
}

}  // namespace

Effect bring_weather(Tile& tile, const Setting& setting, const Sky& sky) {
  const AirShape& shape = *tile.shape;
  Effect effect;
  const auto book = [&](Parcel parcel) {
    tile.exchange.book(parcel);
    effect |= {.weather = parcel.heat != 0, .moved = parcel.amount != 0};
  };
  if (sky.radiation > 0) {
    Air& air = tile.air.write();
    for (int first = 0; first < shape.columns() * shape.stride(); first += shape.stride()) {
      const Parcel aired = air_column(sky, air_ticks, shape, air, first);
      book({aired.amount, aired.heat + aired.amount * heat_of_vaporisation});
    }
  }
  if (setting.climate.moisture > 0) book(bring_fronts(tile, setting, sky));
  return effect;
}

Effect condense(Tile& tile, const Sky& sky) {
  const AirShape& shape = *tile.shape;
  Air& air = tile.air.write();
  bool changed = !shape.pocket_cells.empty() && condense_pockets(shape, air, sky);
  for (int first = 0; first < shape.columns() * shape.stride(); first += shape.stride()) {
    changed |= condense_cells(shape, air, first, shape.stride(), sky.saturation.data());
  }
  return changed ? vapour_moved : Effect{};
}

Effect shed(Tile& tile, const Setting& setting) {
  const AirShape& shape = *tile.shape;
  const std::uint64_t seed =
      random_bits(setting.seed, purpose("drops"), setting.tick, tile.x, tile.z);
  Air& air = tile.air.write();
  Effect effect;
  int lowest = -front_cells;  // the cell of the last drop that was made in the open
  for (int node = 0; node < shape.nodes(); ++node) {
    const Units amount = air.cloud[node] > 0 ? ready_to_fall(tile, setting, node) : 0;
    if (amount <= 0) continue;
    const int cell = shape.cell_of(node);
    const Parcel parcel = air.take_heat(shape, cell, amount);
    air.cloud[node] -= amount;
    effect = vapour_moved;
    std::vector<Drop>& falling = tile.write_drops();

    // The layers of one cloud make one drop.
    const bool in_the_open = node == cell && shape.exposure[cell] == AirShape::in_wind;
    if (in_the_open && cell - lowest < std::min(front_cells, cell % shape.stride() + 1)) {
      falling.back().amount += amount;
      falling.back().heat += parcel.heat;
      continue;
    }
    lowest = in_the_open ? cell : -front_cells;
    const auto turn = static_cast<int>(random_bits(seed, node) % cell_voxels);
    const int bit = (std::countr_zero(std::rotr(shape.open[node], turn)) + turn) % cell_voxels;
    const Int3 at = shape.corner(cell) + voxel_of(bit);
    falling.push_back({.heat = parcel.heat,
                       .amount = amount,
                       .height = at.y * full_voxel + full_voxel / 2,
                       .column = at.z * tile.width + at.x});
  }
  return effect;
}

}  // namespace corrie
