// A small world with a floor, for things to live and move on.
#pragma once

#include <gtest/gtest.h>

#include "corrie/life_view.hpp"
#include "corrie/world.hpp"

namespace corrie {

class Paddock : public World {
 public:
  explicit Paddock(const Value& kinds, Int3 extent = {16, 12, 16}, const Climate& weather = {},
                   std::uint64_t start = 0)
      : World({.size = extent,
               .seed = start,
               .threads = 1,
               .climate = weather,
               .flavours = Flavours(Schema(), kinds)}) {
    fill({}, {extent.x, 1, extent.z}, "soil");
  }

  void fill(Int3 low, Int3 high, const std::string& with) { apply(Fill{{low, high}, with}); }
  Entity put(const std::string& flavour, Int3 at, const Value& values = {}) {
    const Vec3 middle = {at.x + 0.5, at.y + 0.5, at.z + 0.5};
    return apply(Spawn{.flavour = flavour, .position = middle, .values = values}).entities[0];
  }

  template <class T>
  [[nodiscard]] const T& of(Entity entity) const {
    const T* const found = entities().get<T>(entity);
    if (found == nullptr) throw std::logic_error("it has no " + type_of<T>()->name);
    return *found;
  }
  [[nodiscard]] Int3 where(Entity entity) const {
    const auto& at = of<Position>(entity);
    return {static_cast<int>(at.x), static_cast<int>(at.y), static_cast<int>(at.z)};
  }
  template <class T>
  [[nodiscard]] std::size_t count() const {
    return entities().query().with<T>().count();
  }
  [[nodiscard]] bool balances() const {
    return water_ledger().balances() && energy_ledger().balances() && biomass_ledger().balances();
  }

  // The events of so many ticks.
  template <class Event>
  std::vector<Event> watch(int ticks) {
    std::vector<Event> all;
    for (int n = 0; n < ticks; ++n) {
      step();
      for (const Event& event : entities().events<Event>()) all.push_back(event);
    }
    return all;
  }
};

}  // namespace corrie
