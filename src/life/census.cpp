#include "life/census.hpp"

#include "corrie/life.hpp"

namespace corrie {

std::vector<Headcount> take_census(const Entities& entities, const Flavours& flavours,
                                   std::optional<RealmIndex> realm) {
  std::vector<Headcount> census;
  for (FlavourId id = {1}; id.number <= flavours.size(); ++id.number) {
    if (flavours.get<Plant>(id) != nullptr || flavours.get<Creature>(id) != nullptr) {
      census.push_back({id, flavours.name(id)});
    }
  }
  if (census.empty()) return census;

  std::vector<std::int64_t> living(flavours.size() + 1);
  Query query = entities.query();
  if (realm) query.in(*realm);
  query.each([&](FlavourId flavour, const Growth* growth, const Vitals* vitals) {
    const bool lives = vitals != nullptr || (growth != nullptr && !growth->dead);
    if (lives && flavour.number < living.size()) ++living[flavour.number];
  });
  for (Headcount& species : census) species.count = living[species.flavour.number];
  return census;
}

}  // namespace corrie
