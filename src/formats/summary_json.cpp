#include "formats/summary_json.hpp"

#include <fmt/format.h>

namespace corrie {
namespace {

std::string populations_json(const std::vector<Headcount>& populations) {
  Value::Table counts;
  for (const Headcount& species : populations) counts.push_back({species.name, species.count});
  return to_json(std::move(counts));
}

std::string columns_json(const ColumnCounts& columns) {
  if (columns.budget == 0) return {};
  return fmt::format(R"(, "columns": {{"loaded": {}, "stored": {}, "budget": {}}})", columns.loaded,
                     columns.stored, columns.budget);
}

}  // namespace

std::string summary_json(const Summary& summary, const Value& more) {
  const std::string end = more.is_null() ? "}" : ", " + to_json(more).substr(1);
  const WaterLedger& water = summary.water;
  const EnergyLedger& energy = summary.energy;
  const BiomassLedger& biomass = summary.biomass;
  const RealmCounts& realms = summary.realms;
  return fmt::format(
      R"({{"tick": {}, "hash": "{:016x}", "at_rest": {}, "seconds": {:.6f}, "size": [{}, {}, {}], )"
      R"("water": {{"liquid": {}, "vapour": {}, "bound": {}, "added": {}, "removed": {}}}, )"
      R"("energy": {{"stored": {}, "latent": {}, "added": {}, "removed": {}}}, )"
      R"("biomass": {{"living": {}, "dead": {}, "added": {}, "removed": {}}}, "populations": {}, )"
      R"("solid_voxels": {}, "body_voxels": {}, "entities": {}, "bodies": {}, )"
      R"("realms": {{"active": {}, "simulated": {}, "dormant": {}, "closing": {}}}{}{})"
      "\n",
      summary.tick, summary.hash, summary.at_rest, summary.seconds, summary.size.x, summary.size.y,
      summary.size.z, water.liquid, water.vapour, water.bound, water.added, water.removed,
      energy.stored, energy.latent, energy.added, energy.removed, biomass.living, biomass.dead,
      biomass.added, biomass.removed, populations_json(summary.populations), summary.solid_voxels,
      summary.body_voxels, summary.entities, summary.bodies, realms.active, realms.simulated,
      realms.dormant, realms.closing, columns_json(summary.columns), end);
}

}  // namespace corrie
