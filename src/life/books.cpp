#include "life/books.hpp"

#include "core/archive.hpp"
#include "core/reader.hpp"

namespace corrie {
namespace {

void book(Total gain, Total& added, Total& removed) {
  (gain > 0 ? added : removed) += gain > 0 ? gain : -gain;
}

std::pair<TissueCount, Accounts> count_and_reconcile(const LifeAudit& audit) {
  if (audit.books == nullptr && store_of(audit.entities).tables.in(audit.realm).empty()) return {};
  const LifeColumns columns(audit.entities, audit.realm);
  const TissueCount count = count_tissue(columns);
  Accounts accounts = audit.books != nullptr ? audit.books->accounts : Accounts();
  if (find_tampering(columns, accounts, audit.visited).tissue) {
    accounts.reconcile(count.living + count.dead, count.water);
  }
  return {count, accounts};
}

}  // namespace

void Accounts::reconcile(Total biomass, Total water) {
  book(biomass + timber - (biomass_added - biomass_removed), biomass_added, biomass_removed);
  book(water - water_held, water_added, water_removed);
  water_held = water;
}

void Accounts::reconcile_timber(Total counted) {
  book(counted - timber, biomass_added, biomass_removed);
  timber = counted;
}

bool LifeBooks::is_restless(const Terrain& terrain) const {
  return accounts.grains > 0 || std::ranges::any_of(loosened, [&](const Loosened& voxel) {
           return is_resident(terrain, voxel.at);
         });
}

// There may be grains in it, so life must run to count them.
void LifeBooks::note_residency(const Box& column) {
  accounts.grains = std::max<std::uint64_t>(accounts.grains, 1);
  flora = {};
  light.forget(column);
}

void LifeBooks::hash_into(Hasher& hasher) const {
  hasher.add(accounts);
  for (const Loosened& each : loosened) {
    hasher.add(each.at, each.flung, each.velocity.x, each.velocity.y, each.velocity.z);
  }
}

Value LifeBooks::save() const {
  Value::Array voxels;
  for (const Loosened& each : loosened) {
    voxels.push_back({{"at", each.at}, {"velocity", each.flung != 0 ? each.velocity : Value()}});
  }
  return {{"accounts", pack(std::array{accounts})}, {"loosened", std::move(voxels)}};
}

LifeBooks LifeBooks::load(const Reader& keys, const Terrain& terrain) {
  std::array<Accounts, 1> accounts;
  unpack(keys["accounts"], accounts);
  LifeBooks books = {accounts[0]};
  for (const Reader& each : keys["loosened"].items()) {
    const auto velocity = each.find("velocity");
    books.loosened.push_back(
        {each["at"].int3(), velocity ? 1 : 0, velocity ? velocity->vec3() : Vec3()});
    require_sound(terrain.bounds().contains(books.loosened.back().at), "a loose voxel");
  }
  return books;
}

Tampering find_tampering(const LifeColumns& columns, const Accounts& accounts,
                         std::uint64_t visited) {
  const detail::Stamp since = detail::stamp_of(visited, detail::life_step);
  Tampering found;
  std::uint64_t tissues = 0;
  std::uint64_t plants = 0;
  columns.of<Tissue>().for_each([&](ChunkNumber rows, std::span<const Entity> ids) {
    tissues += ids.size();
    found.tissue |=
        columns.of<Tissue>().changed(rows, since) || columns.of<FlavourId>().changed(rows, since);
    if (columns.of<Growth>().in(rows) == nullptr) return;
    plants += ids.size();
    found.roots |=
        columns.of<Position>().changed(rows, since) || columns.of<Growth>().changed(rows, since);
  });
  return {found.tissue || tissues != accounts.tissues, found.roots || plants != accounts.plants};
}

TissueCount count_tissue(const LifeColumns& columns) {
  TissueCount count;
  columns.of<Tissue>().for_each([&](ChunkNumber rows, std::span<const Entity> ids) {
    const Tissue* const tissues = columns.of<Tissue>().in(rows);
    const Growth* const growths = columns.of<Growth>().in(rows);
    const bool creatures = columns.of<Vitals>().in(rows) != nullptr;
    for (std::size_t row = 0; row < ids.size(); ++row) {
      const bool lives = creatures || (growths != nullptr && !growths[row].dead);
      (lives ? count.living : count.dead) += tissues[row].biomass;
      count.water += tissues[row].water;
    }
  });
  return count;
}

BiomassLedger biomass_ledger_of(const LifeAudit& audit, const Terrain& terrain) {
  auto [count, accounts] = count_and_reconcile(audit);
  const Total timber = terrain.count_biomass();
  if (audit.books == nullptr || accounts.timber_hash != terrain.biomass_hash()) {
    accounts.reconcile_timber(timber);
  }
  return {count.living, count.dead + timber, accounts.biomass_added, accounts.biomass_removed};
}

WaterLedger water_ledger_of(const LifeAudit& audit) {
  const auto [count, accounts] = count_and_reconcile(audit);
  return {.bound = count.water, .added = accounts.water_added, .removed = accounts.water_removed};
}

}  // namespace corrie
