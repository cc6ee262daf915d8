#include "editor/readings.hpp"

#include <cmath>

namespace corrie::editor {
namespace {

constexpr std::size_t most_readings = 256;

Reading reading_of(const World& world) {
  const auto real = [](Total total) { return static_cast<double>(total); };
  const EnergyLedger energy = world.energy_ledger();
  const BiomassLedger biomass = world.biomass_ledger();
  Reading reading = {.tick = world.tick(),
                     .energy = {real(energy.stored), real(energy.latent)},
                     .biomass = {real(biomass.living), real(biomass.dead)},
                     .populations = world.populations(),
                     .balanced = energy.balances() && biomass.balances()};
  for (const RealmId id : world.realms()) {
    const RealmView realm = world.realm(id);
    const WaterLedger water = realm.water_ledger();
    const double unit = std::pow(realm.voxel_size(), 3) / full_voxel;
    reading.water[0] += real(water.liquid) * unit;
    reading.water[1] += real(water.vapour) * unit;
    reading.water[2] += real(water.bound) * unit;
    reading.balanced = reading.balanced && water.balances();
  }
  return reading;
}

}  // namespace

void Readings::offer(const World& world) {
  if (!all_->empty() && world.tick() < all_->back().tick + stride_) return;
  std::vector<Reading> kept;
  const std::size_t step = all_->size() < most_readings ? 1 : 2;
  for (std::size_t at = 0; at < all_->size(); at += step) kept.push_back((*all_)[at]);
  kept.push_back(reading_of(world));
  stride_ *= step;
  all_ = std::make_shared<const std::vector<Reading>>(std::move(kept));
}

void Readings::cut(std::uint64_t tick) {
  std::vector<Reading> kept = *all_;
  std::erase_if(kept, [&](const Reading& reading) { return reading.tick >= tick; });
  all_ = std::make_shared<const std::vector<Reading>>(std::move(kept));
}

}  // namespace corrie::editor
