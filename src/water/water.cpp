#include "water/water.hpp"

#include "water/edits.hpp"
#include "water/flow.hpp"
#include "water/reshape.hpp"
#include "water/stowing.hpp"
#include "water/weather.hpp"

namespace corrie {

void Water::step(const Setting& setting) {
  cycle_.calm_in = std::max(cycle_.calm_in - 1, 0);
  land_hanging(cycle_);
  const int steps = due(setting.constants.flow_rate, setting.tick, setting.tick + 1);
  for (int step = 0; step < steps; ++step) flow(cycle_, setting);
  sources_.run(cycle_, setting);
  step_weather(cycle_, setting);
}

void Water::reshape(const Setting& setting, const Box& changed) {
  corrie::reshape(cycle_, setting, changed);
}

void Water::retune() {
  for (TileId id = 0; id < cycle_.tiles.count(); ++id) cycle_.note(id, heat_moved, 0);
}

void Water::pour(const Setting& setting, const Region& region, Units amount) {
  corrie::pour(cycle_, setting, region, amount);
}

void Water::bail(const Setting& setting, const Region& region, Units amount) {
  corrie::bail(cycle_, setting, region, amount);
}

void Water::pour_depth(const Setting& setting, double metres, const std::optional<Box>& box) {
  corrie::pour_depth(cycle_, setting, metres, box.value_or(setting.terrain.bounds()));
}

void Water::humidify(const Setting& setting, const Region& region, Units amount) {
  corrie::humidify(cycle_, setting, region, amount);
}

void Water::drain(const Setting& setting, const Region& region) {
  corrie::drain(cycle_, setting, region);
}

void Water::rain(const Setting& setting, const Region& region, double mm_per_hour, double seconds) {
  if (mm_per_hour <= 0 || seconds <= 0) return;
  cycle_.tiles.cover(setting, region.bounds());
  constexpr double for_ever = 1e15;
  const double whole = std::min(seconds, for_ever / setting.tick_rate);
  const double ticks = std::max(std::round(whole * setting.tick_rate), 1.);
  const double depth = setting.units_in(mm_per_hour / 1000 * whole / 3600);
  sources_.add({region, depth / ticks, setting.tick, static_cast<std::uint64_t>(ticks)});
}

void Water::set_temperature(const Setting& setting, const Region& region, double kelvin) {
  corrie::set_temperature(cycle_, setting, region, kelvin);
}

void Water::take_out(const Setting& setting, StackKey key) {
  set_stored(stored().add(take_tile_out(cycle_, setting, key)));
}

void Water::put_back(const Setting& setting, StackKey key, const Reader& packed,
                     const Loader& loader) {
  set_stored(stored().add(put_tile_back(cycle_, setting, key, packed, loader), -1));
}

void Water::wake_round(StackKey key) {
  corrie::wake_round(cycle_, key);
}

void Water::set_stored(const Holdings& held) {
  stored_ = held == Holdings() ? Page<Holdings>() : make_page<Holdings>(held);
}

bool Water::at_rest(const Setting& setting) const {
  if (cycle_.calm_in > 0 || sources_.raining() || setting.climate.moisture > 0) return false;
  // Two rounds reach every stage of the weather, wherever in one the clock stands.
  Constants brisk = setting.constants;
  if (brisk.flow_rate > 0) brisk.flow_rate = std::max(brisk.flow_rate, 1.);
  Water trial = *this;
  for (int tick = 0; tick < 2 * round_ticks; ++tick) {
    trial.step({setting.terrain, brisk, setting.climate, setting.jobs, setting.edges,
                setting.voxel_size, setting.tick_rate, setting.seed, setting.tick + tick});
    if (trial.cycle_.calm_in > 0) return false;
  }
  return true;
}

Hash Water::hash() const {
  Hasher hasher;
  sources_.hash_into(hasher.add(hash_of(cycle_)));
  if (stored_) hasher.add(stored_.hash());
  return hasher.result();
}

void Water::read(const Setting& setting, WaterLayer layer, const Box& box,
                 std::span<Units> out) const {
  view_layer(cycle_.tiles, setting, layer, box, out);
}

void Water::read_temperature(const Setting& setting, const Box& box, std::span<float> out) const {
  view_temperature(cycle_.tiles, setting, box, out);
}

void Water::read(const Setting& setting, WaterMap map, const Box& box, std::span<float> out) const {
  view_map(cycle_.tiles, setting, map, box, out);
}

}  // namespace corrie
