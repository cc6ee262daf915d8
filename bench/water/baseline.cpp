#include "baseline.hpp"

#include <openvdb/tree/Tree.h>

namespace corrie::bench {
namespace {

using openvdb::Coord;
using Amounts = openvdb::tree::Tree4<Units>::Type;
using Temperatures = openvdb::tree::Tree4<float>::Type;
template <class Tree>
using Accessor = openvdb::tree::ValueAccessor<Tree>;

constexpr float kelvin_a_unit = 585.F / full_voxel;

void put(Accessor<Amounts>& grid, const Coord& at, Units amount) {
  if (amount > 0) {
    grid.setValueOn(at, amount);
  } else {
    grid.setValueOff(at, 0);
  }
}

}  // namespace

struct Baseline::Grids {
  Constants constants;
  int height = 0;
  Amounts solid_tree{full_voxel};  // all that lies outside is a wall
  Amounts water_tree{0}, vapour_tree{0};
  Temperatures heat_tree{static_cast<float>(initial_temperature)};
  Accessor<Amounts> solid{solid_tree}, water{water_tree}, vapour{vapour_tree};
  Accessor<Temperatures> heat{heat_tree};
  std::vector<Coord> listed;

  // A list is taken first, since the rules add to the tree.
  const std::vector<Coord>& voxels_of(const Amounts& tree) {
    listed.clear();
    for (auto leaf = tree.cbeginLeaf(); leaf; ++leaf) {
      for (auto voxel = leaf->cbeginValueOn(); voxel; ++voxel) listed.push_back(voxel.getCoord());
    }
    return listed;
  }

  bool flow(const Coord& at) {
    const Units before = water.getValue(at);
    const Units floor = solid.getValue(at);
    Units held = before;
    const auto give = [&](const Coord& to, auto share) {
      const Units ground = solid.getValue(to);
      if (held == 0 || ground == full_voxel) return;
      const Units there = water.getValue(to);
      const Units amount = std::min(held, share(ground + there));
      if (amount <= 0) return;
      water.setValueOn(to, there + amount);
      held -= amount;
    };
    if (floor == 0) give(at.offsetBy(0, -1, 0), [](Units level) { return full_voxel - level; });
    for (const Side side : sides) {
      give(at.offsetBy(side_dx[side], 0, side_dz[side]),
           [&](Units level) { return (floor + held - level) / 2; });
    }
    if (held != before) put(water, at, held);
    return held != before;
  }

  void turn_to_liquid(const Coord& at, Units amount) {
    put(water, at, water.getValue(at) + amount);
    put(vapour, at, vapour.getValue(at) - amount);
    heat.setValue(at, heat.getValue(at) + static_cast<float>(amount) * kelvin_a_unit);
  }

  void evaporate(const Coord& at) {
    const Coord above = at.offsetBy(0, 1, 0);
    if (water.getValue(at) >= constants.evaporation_minimum &&
        heat.getValue(at) >= constants.evaporation_heat && solid.getValue(above) == 0 &&
        water.getValue(above) == 0) {
      turn_to_liquid(at, -static_cast<Units>(constants.evaporation_rate));
    }
  }

  void drift_and_condense(const Coord& at) {
    const Units before = vapour.getValue(at);
    Units held = before;
    const auto give = [&](const Coord& to, Units rising) {
      if (solid.getValue(to) == full_voxel) return;
      const Units there = vapour.getValue(to);
      const Units amount = (held - there) / 7 + rising;
      if (amount <= 0) return;
      vapour.setValueOn(to, there + amount);
      held -= amount;
    };
    for (const Side side : sides) give(at.offsetBy(side_dx[side], 0, side_dz[side]), 0);
    give(at.offsetBy(0, -1, 0), 0);
    give(at.offsetBy(0, 1, 0), held / 50);
    if (held != before) put(vapour, at, held);

    const double thinning = 1 - 0.5 * at.y() / height;
    const double warming = std::max(1 + 0.065 * (heat.getValue(at) - initial_temperature), 0.1);
    const Units excess = held - static_cast<Units>(constants.saturation * thinning * warming);
    if (excess > 0) turn_to_liquid(at, excess);
  }
};

Baseline::Baseline(const Pond& pond) : grids_(std::make_unique<Grids>()) {
  const Int3 size = pond.terrain.size();
  grids_->constants = pond.constants;
  grids_->height = size.y;
  for (int x = 0; x < size.x; ++x) {
    const Box slice{{x, 0, 0}, {x + 1, size.y, size.z}};
    const std::vector<Units> water = pond.layer(WaterLayer::water, slice);
    const std::vector<Units> vapour = pond.layer(WaterLayer::vapour, slice);
    std::vector<Units> solid(water.size());
    std::vector<float> heat(water.size());
    pond.terrain.read<Units>(Layer::solid, slice, solid);
    pond.water.read_temperature(pond.setting(), slice, heat);
    for (int voxel = 0; voxel < size.y * size.z; ++voxel) {
      const Coord at(x, voxel / size.z, voxel % size.z);
      grids_->solid.setValue(at, solid[voxel]);
      put(grids_->water, at, water[voxel]);
      put(grids_->vapour, at, vapour[voxel]);
      if (solid[voxel] < full_voxel) grids_->heat.setValue(at, heat[voxel]);
    }
  }
  grids_->solid_tree.prune();
}

Baseline::~Baseline() = default;

bool Baseline::flow() {
  bool moved = false;
  for (const Coord& at : grids_->voxels_of(grids_->water_tree)) moved |= grids_->flow(at);
  return moved;
}

void Baseline::tick() {
  flow();
  for (const Coord& at : grids_->listed) grids_->evaporate(at);
  for (const Coord& at : grids_->voxels_of(grids_->vapour_tree)) grids_->drift_and_condense(at);
}

std::int64_t Baseline::total() const {
  std::int64_t sum = 0;
  for (const Amounts* tree : {&grids_->water_tree, &grids_->vapour_tree}) {
    for (auto voxel = tree->cbeginValueOn(); voxel; ++voxel) sum += *voxel;
  }
  return sum;
}

}  // namespace corrie::bench
