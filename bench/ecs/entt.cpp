// EnTT at its best: groups, views and storages are all found once, off the clock.
#include "trials.hpp"

#if __has_include(<entt/entity/registry.hpp>)

#include <entt/entity/registry.hpp>
#include <memory>

#include "measure.hpp"

namespace corrie::bench {
namespace {

struct Movers {
  entt::registry registry;
  std::vector<entt::entity> ids = std::vector<entt::entity>(population);

  Movers() {
    registry.create(ids.begin(), ids.end());
    registry.insert(ids.begin(), ids.end(), Position{});
    registry.insert(ids.begin(), ids.end(), Velocity{{1, 2, 3}});
  }
};

Trial iterate() {
  const auto movers = std::make_shared<Movers>();
  return {[movers, group = movers->registry.group<Position, Velocity>()] { group.each(advance); }};
}

Trial iterate_spread() {
  const auto movers = std::make_shared<Movers>();
  for (std::size_t at = 0; at < population; ++at) {
    for_each_mark(at, [&]<class T>(T mark) { movers->registry.emplace<T>(movers->ids[at], mark); });
  }
  return {
      [movers, view = movers->registry.view<Position, const Velocity>()] { view.each(advance); }};
}

Trial spawn() {
  const auto movers = std::make_shared<std::optional<Movers>>();
  return {[movers] { movers->emplace(); }, [movers] { movers->reset(); }};
}

Trial get() {
  const auto movers = std::make_shared<Movers>();
  std::vector<entt::entity> wanted;
  for (const std::uint32_t at : random_order()) wanted.push_back(movers->ids[at]);
  return {[movers, wanted, view = movers->registry.view<const Position>()] {
    double sum = 0;
    for (const entt::entity id : wanted) sum += view.get<const Position>(id).x;
    keep(double{sum});
  }};
}

Trial add_and_remove() {
  const auto movers = std::make_shared<Movers>();
  return {[movers, &storage = movers->registry.storage<Burning>()] {
    for (const entt::entity id : movers->ids) storage.emplace(id);
    for (const entt::entity id : movers->ids) storage.remove(id);
  }};
}

}  // namespace

std::optional<Contender> entt_contender() {
  return Contender{iterate, iterate_spread, spawn, get, add_and_remove};
}

}  // namespace corrie::bench

#else

std::optional<corrie::bench::Contender> corrie::bench::entt_contender() {
  return std::nullopt;
}

#endif
