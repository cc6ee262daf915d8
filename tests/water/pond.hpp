// A realm with nothing but terrain and water, for tests and benchmarks to build their scenes in.
#pragma once

#include <numeric>
#include <utility>
#include <vector>

#include "water/water.hpp"

namespace corrie {

struct Pond {
  Terrain terrain;
  Edges edges = Edges::closed;
  Constants constants;
  Climate climate;
  Jobs jobs;
  std::uint64_t seed = 0, tick = 0;
  Water water;

  explicit Pond(Terrain ground, Edges beyond_sides = Edges::closed)
      : terrain(std::move(ground)), edges(beyond_sides) {}
  explicit Pond(Int3 size, Edges beyond_sides = Edges::closed)
      : Pond(Terrain(size), beyond_sides) {}

  // As a bare terrain file is run.
  static Pond temperate(const Heightfield& field, std::optional<Int3> size = {}) {
    Pond pond(Terrain::from(field, size), Edges::open);
    pond.climate = Climate::temperate(field.cell_size);
    return pond;
  }

  [[nodiscard]] Setting setting() const {
    return {terrain, constants, climate, jobs, edges, terrain.voxel_size(), 20, seed, tick};
  }

  void fill(const Region& region, MaterialId id = material::rock, Units solid = full_voxel) {
    const Edit edit = terrain.fill(region, id, solid);
    if (edit.changed > 0) water.reshape(setting(), edit.bounds);
  }
  void dig(const Region& region) { fill(region, material::air); }
  void pour(const Region& region, Units amount = full_voxel) {
    water.pour(setting(), region, amount);
  }
  void heat(const Region& region, double kelvin) {
    water.set_temperature(setting(), region, kelvin);
  }

  void step(int ticks = 1) {
    for (; ticks > 0; --ticks, ++tick) water.step(setting());
  }
  // Returns whether it came to rest.
  bool settle(int most_ticks) {
    for (int ticks = 0; ticks < most_ticks && !water.at_rest(setting()); ++ticks) step();
    return water.at_rest(setting());
  }

  [[nodiscard]] WaterLedger ledger() const { return water.water_ledger(); }
  [[nodiscard]] bool balances() const {
    return ledger().balances() && water.energy_ledger().balances();
  }

  [[nodiscard]] std::vector<Units> layer(WaterLayer which, const Box& box) const {
    std::vector<Units> values(std::size_t{1} * box.size().x * box.size().y * box.size().z);
    water.read(setting(), which, box, values);
    return values;
  }
  [[nodiscard]] std::int64_t sum(WaterLayer which, const Box& box) const {
    const std::vector<Units> values = layer(which, box);
    return std::accumulate(values.begin(), values.end(), std::int64_t{0});
  }
  [[nodiscard]] std::int64_t sum(WaterLayer which) const { return sum(which, terrain.bounds()); }
  [[nodiscard]] std::int64_t in_column(int x, int z) const {
    return sum(WaterLayer::water, {{x, 0, z}, {x + 1, terrain.size().y, z + 1}});
  }
  [[nodiscard]] float kelvin(Int3 at) const {
    float value = 0;
    water.read_temperature(setting(), {at, at + Int3{1, 1, 1}}, {&value, 1});
    return value;
  }
  [[nodiscard]] std::vector<float> map(WaterMap which) const {
    std::vector<float> values(std::size_t{1} * terrain.size().x * terrain.size().z);
    water.read(setting(), which, terrain.bounds(), values);
    return values;
  }
};

}  // namespace corrie
