#include "formats/survey.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "corrie/realm_view.hpp"
#include "formats/life_cover.hpp"
#include "formats/piece_cover.hpp"

namespace corrie {
namespace {

constexpr std::int64_t most_columns_read = 1 << 27;
constexpr int sampled_side = Survey::longest_side / 4;
constexpr int band_cells = 32;  // rows of cells that are read at once

int divided_up(int count, int by) {
  return (count + by - 1) / by;
}

// One value for the part of a map's columns that lies in a square.
float gather(const ColumnMap& map, MapLayer layer, int left, int top, int side) {
  if (layer == MapLayer::material) return map.at(left, top);
  float sum = 0, most = 0, count = 0;
  for (int z = top; z < std::min(top + side, map.rows); ++z) {
    for (int x = left; x < std::min(left + side, map.columns); ++x) {
      if (std::isnan(map.at(x, z))) continue;
      sum += map.at(x, z);
      most = std::max(most, map.at(x, z));
      ++count;
    }
  }
  if (count == 0) return std::numeric_limits<float>::quiet_NaN();
  return layer == MapLayer::flow ? most : sum / count;
}

class Surveyor {
 public:
  explicit Surveyor(const RealmView& realm)
      : realm_(realm),
        size_(realm.size()),
        sampled_(std::int64_t{size_.x} * size_.z > most_columns_read),
        step_(divided_up(std::max(size_.x, size_.z),
                         sampled_ ? sampled_side : Survey::longest_side)) {}

  [[nodiscard]] int step() const { return step_; }

  template <class T = float>
  [[nodiscard]] Plane<T> read(MapLayer layer) const {
    Plane<T> cells(divided_up(size_.x, step_), divided_up(size_.z, step_));
    const int across = sampled_ ? 1 : cells.columns;
    const int down = sampled_ ? 1 : std::max(1, band_cells / step_);
    for (int z = 0; z < cells.rows; z += down) {
      for (int x = 0; x < cells.columns; x += across) {
        const Int3 low = {x * step_, 0, z * step_};
        const Int3 high = sampled_
                              ? low + Int3{1, size_.y, 1}
                              : Int3{size_.x, size_.y, std::min(low.z + down * step_, size_.z)};
        copy(realm_.map(layer, {low, high}), layer, cells, x, z);
      }
    }
    return cells;
  }

 private:
  template <class T>
  void copy(const ColumnMap& map, MapLayer layer, Plane<T>& cells, int left, int top) const {
    for (int z = 0; z * step_ < map.rows; ++z) {
      for (int x = 0; x * step_ < map.columns; ++x) {
        const float value = gather(map, layer, x * step_, z * step_, step_);
        if (layer == MapLayer::ground || !std::isnan(value)) {
          cells(left + x, top + z) = static_cast<T>(value);
        }
      }
    }
  }

  RealmView realm_;
  Int3 size_;
  bool sampled_;
  int step_;  // columns along a cell's side
};

}  // namespace

Survey survey_of(const RealmView& realm) {
  const Surveyor surveyor(realm);
  return {.cell_size = realm.voxel_size() * surveyor.step(),
          .voxel_size = realm.voxel_size(),
          .ground = surveyor.read(MapLayer::ground),
          .depth = surveyor.read(MapLayer::depth),
          .flow = surveyor.read(MapLayer::flow),
          .ice = surveyor.read(MapLayer::ice),
          .cloud = surveyor.read(MapLayer::cloud),
          .material = surveyor.read<MaterialId>(MapLayer::material),
          .materials = realm.materials(),
          .life = survey_life(realm),
          .pieces = survey_pieces(realm)};
}

}  // namespace corrie
