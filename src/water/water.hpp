// All the water of a realm, and the heat that goes with it. A value: a copy shares everything until
// it is written. Any number of threads may read at once.
//
// Regions are clipped to the realm. Boxes that are read lie within it. A call that would wet more
// than max_wet_columns throws before it has moved any water.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <utility>

#include "water/accounts.hpp"
#include "water/cycle.hpp"
#include "water/sources.hpp"
#include "water/touch.hpp"
#include "water/views.hpp"

namespace corrie {

class Water {
 public:
  Water() = default;
  // To be read, and never stepped: it has no sources, and its ledgers need not balance.
  explicit Water(Cycle cycle) : cycle_(std::move(cycle)) {}

  void step(const Setting& setting);

  // To be called after the solid inside a box has changed, and after the constants have.
  void reshape(const Setting& setting, const Box& changed);
  void retune();

  void pour(const Setting& setting, const Region& region, Units amount);
  void bail(const Setting& setting, const Region& region, Units amount);
  // On every column, or on those under a box.
  void pour_depth(const Setting& setting, double metres, const std::optional<Box>& box = {});
  void humidify(const Setting& setting, const Region& region, Units amount);
  void drain(const Setting& setting, const Region& region);
  void rain(const Setting& setting, const Region& region, double mm_per_hour, double seconds);
  // It replaces the source of the same name, if it has one. A rate of zero only removes that.
  void set_source(const Source& source) { sources_.set(source); }
  void set_temperature(const Setting& setting, const Region& region, double kelvin);
  // It borrows the setting.
  [[nodiscard]] WaterTouch touch(const Setting& setting) { return {cycle_, setting}; }

  // For a column of chunks that leaves memory or returns: see stowing.hpp.
  void take_out(const Setting& setting, StackKey key);
  void put_back(const Setting& setting, StackKey key, const Reader& packed, const Loader& loader);
  void wake_round(StackKey key);
  // What the tiles that are out hold. The ledgers include it.
  [[nodiscard]] Holdings stored() const { return stored_ ? *stored_ : Holdings(); }

  // Whether further ticks would move no water. If none moved lately, it runs a copy to find out.
  [[nodiscard]] bool at_rest(const Setting& setting) const;
  [[nodiscard]] WaterLedger water_ledger() const { return count_water(cycle_, stored().water); }
  [[nodiscard]] EnergyLedger energy_ledger() const { return count_energy(cycle_, stored().energy); }
  [[nodiscard]] Hash hash() const;

  // To and from a link. Beds and the shape of the air are made again from the terrain.
  [[nodiscard]] Value save(Saver& saver) const;
  static Water load(const Reader& link, Loader& loader, const Setting& setting);

  // In [x][y][z] order.
  void read(const Setting& setting, WaterLayer layer, const Box& box, std::span<Units> out) const;
  void read_temperature(const Setting& setting, const Box& box, std::span<float> out) const;
  // Of the columns under a box, in [z][x] order.
  void read(const Setting& setting, WaterMap map, const Box& box, std::span<float> out) const;

  using Memory = WaterMemory;
  [[nodiscard]] Memory memory() const { return count_memory(cycle_); }

  [[nodiscard]] std::span<const Source> sources() const { return sources_.sources(); }

  // For a WaterCursor, and for tests and benchmarks.
  [[nodiscard]] const Cycle& cycle() const { return cycle_; }

 private:
  void set_stored(const Holdings& held);

  Cycle cycle_;
  Sources sources_;
  Page<Holdings> stored_;  // empty while it is nothing
};

}  // namespace corrie
