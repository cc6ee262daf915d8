// What a realm keeps for its life, beside the components: a few sums, and some caches. A realm in
// which nothing has lived or come loose has none.
//
// Life books each transfer as it makes it. Whatever else spawns, sets, moves or destroys tissue is
// noticed by its stamps, and an edit of the terrain by its hash. The difference is then booked as
// added or removed.
#pragma once

#include <vector>

#include "corrie/ledger.hpp"
#include "life/flora.hpp"
#include "light/light_map.hpp"

namespace corrie {

class Reader;

// A voxel that may be about to move.
struct Loosened {
  Int3 at;
  std::int32_t flung = 0;  // 1 if it moves whatever holds it
  Vec3 velocity;
};

struct Accounts {
  Total biomass_added = 0, biomass_removed = 0;
  Total water_added = 0, water_removed = 0;  // by other means than the realm's own water
  Total water_held = 0;
  Total timber = 0;  // the terrain's biomass, when that had the hash below
  Hash timber_hash = 0;
  std::uint64_t tissues = 0, plants = 0, grains = 0;  // how many there were when life last ran

  // Each books whatever a count shows that has not been booked.
  void reconcile(Total biomass, Total water);
  void reconcile_timber(Total counted);
};

struct LifeBooks {
  Accounts accounts;
  std::vector<Loosened> loosened;

  // Caches.
  Page<Flora> flora;  // empty until it is made
  LightMap light;

  [[nodiscard]] bool is_restless(const Terrain& terrain) const;
  // To be called when a column of chunks has come or gone.
  void note_residency(const Box& column);
  void hash_into(Hasher& hasher) const;
  [[nodiscard]] Value save() const;
  static LifeBooks load(const Reader& keys, const Terrain& terrain);
};

struct Tampering {
  bool tissue = false;  // any has come, gone or changed
  bool roots = false;   // a plant has come, gone or moved
};
// What anything but life has done since life ran, in that tick of the world's. It costs a look at
// each chunk.
Tampering find_tampering(const LifeColumns& columns, const Accounts& accounts,
                         std::uint64_t visited);

struct TissueCount {
  Total living = 0, dead = 0, water = 0;
};
TissueCount count_tissue(const LifeColumns& columns);

// What the ledgers of one realm are counted from.
struct LifeAudit {
  const Entities& entities;
  RealmIndex realm;
  const LifeBooks* books;  // may be null
  std::uint64_t visited;
};
BiomassLedger biomass_ledger_of(const LifeAudit& audit, const Terrain& terrain);
// To be added to that of the realm's water.
WaterLedger water_ledger_of(const LifeAudit& audit);

}  // namespace corrie
