#include "water/accounts.hpp"

#include <numeric>

namespace corrie {
namespace {

// No sum over one tile can pass 63 bits.
std::int64_t sum_of(const auto& values) {
  return std::accumulate(values.begin(), values.end(), std::int64_t{0});
}

std::span<const Drop> drops_of(const Tile& tile) {
  return tile.drops ? std::span(tile.drops->falling) : std::span<const Drop>();
}

void count_tile(const Tile& tile, WaterLedger& ledger) {
  ledger.liquid += sum_of(tile.liquid->level) - sum_of(tile.liquid->floor);
  for (const Drop& drop : drops_of(tile)) ledger.liquid += drop.amount;
  if (tile.air) ledger.vapour += sum_of(tile.air->vapour) + sum_of(tile.air->cloud);
  if (tile.stores) ledger.bound += sum_of(tile.stores->ice) + sum_of(tile.stores->soaked);
  ledger.added += tile.exchange.water_added;
  ledger.removed += tile.exchange.water_removed;
}

void count_tile(const Tile& tile, EnergyLedger& ledger) {
  ledger.stored += sum_of(tile.liquid->heat);
  for (const Drop& drop : drops_of(tile)) ledger.stored += drop.heat;
  if (tile.air) {
    ledger.stored += sum_of(tile.air->heat);
    ledger.latent += Total{sum_of(tile.air->vapour)} * heat_of_vaporisation;
  }
  if (tile.stores) {
    const Total ice = sum_of(tile.stores->ice);
    ledger.stored += ice * heat_in_ice;
    ledger.latent -= ice * heat_of_fusion;
  }
  ledger.added += tile.exchange.energy_added;
  ledger.removed += tile.exchange.energy_removed;
}

}  // namespace

WaterLedger count_water(const Cycle& cycle, WaterLedger ledger) {
  ledger.bound += cycle.buried;
  for (const Tile& tile : cycle.tiles) count_tile(tile, ledger);
  return ledger;
}

EnergyLedger count_energy(const Cycle& cycle, EnergyLedger ledger) {
  ledger.stored += cycle.buried_heat;
  for (const Tile& tile : cycle.tiles) count_tile(tile, ledger);
  return ledger;
}

Holdings holdings_of(const Tile& tile) {
  Holdings held;
  count_tile(tile, held.water);
  count_tile(tile, held.energy);
  return held;
}

Holdings& Holdings::add(const Holdings& other, int sign) {
  using W = WaterLedger;
  using E = EnergyLedger;
  for (const auto sum : {&W::liquid, &W::vapour, &W::bound, &W::added, &W::removed}) {
    water.*sum += sign * other.water.*sum;
  }
  for (const auto sum : {&E::stored, &E::latent, &E::added, &E::removed}) {
    energy.*sum += sign * other.energy.*sum;
  }
  return *this;
}

Hash hash_of(const Cycle& cycle) {
  Hash tiles = 0;
  for (TileId id = 0; id < cycle.tiles.count(); ++id) {
    const Tile& tile = cycle.tiles[id];
    const std::array pages{tile.liquid.hash(), tile.stores.hash(), tile.air.hash(),
                           tile.drops.hash()};
    const std::array sets{cycle.unsettled.contains(id), cycle.stirred.contains(id),
                          cycle.disturbed.contains(id), cycle.weathered.contains(id)};
    tiles += Hasher().add(tile.x, tile.z, pages, sets, tile.exchange).result();
  }
  return Hasher()
      .add(tiles, cycle.liquid_steps, cycle.calm_in, cycle.warm, cycle.weather)
      .add(cycle.buried, cycle.buried_heat)
      .result();
}

WaterMemory count_memory(const Cycle& cycle) {
  WaterMemory memory;
  for (const Tile& tile : cycle.tiles) {
    const Liquid& liquid = *tile.liquid;
    const Bed& bed = *tile.bed;
    memory.water +=
        sizeof(Tile) + drops_of(tile).size_bytes() +
        bytes_of(liquid.floor, liquid.level, liquid.drag, liquid.deepest, liquid.flux) +
        bytes_of(bed.roofs, bed.first_roof, bed.pipes, bed.first_pipe, bed.permeability);
    memory.heat += bytes_of(liquid.heat);
    if (tile.stores) memory.water += bytes_of(tile.stores->ice, tile.stores->soaked);
    if (!tile.air) continue;
    const AirShape& shape = *tile.shape;
    memory.vapour += bytes_of(tile.air->vapour, tile.air->cloud, tile.air->room) +
                     bytes_of(shape.open, shape.voxels, shape.exposure, shape.pocket_cells) +
                     bytes_of(shape.opening[x_axis], shape.opening[y_axis], shape.opening[z_axis]) +
                     bytes_of(shape.inner_vents, shape.crossing_vents);
    memory.heat += bytes_of(tile.air->heat, shape.solid);
  }
  return memory;
}

}  // namespace corrie
