#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>
#include <random>

#include "corrie/entities.hpp"
#include "corrie/error.hpp"
#include "ecs/scheduler.hpp"
#include "measure.hpp"
#include "trials.hpp"

namespace corrie::bench {
namespace {

struct Movers {
  Entities entities;
  std::vector<Entity> ids;

  explicit Movers(int threads = 1)
      : entities({}, threads),
        ids(entities.spawn_batch(population, Position{}, Velocity{{1, 2, 3}})) {}

  void spread() {
    for_each_mark(~std::size_t{0}, [&]<class T>(T /*mark*/) { entities.define<T>(); });
    for (std::size_t at = 0; at < population; ++at) {
      for_each_mark(at, [&](auto mark) { entities.add(ids[at], mark); });
    }
  }
  void end_tick() {
    Deferred nothing;
    fence(entities, nothing);
  }
};

Trial iterate_over(const std::shared_ptr<Movers>& movers) {
  return {[movers] { movers->entities.query().each(advance); }, [movers] { movers->end_tick(); }};
}

Trial iterate() {
  return iterate_over(std::make_shared<Movers>());
}

Trial iterate_spread() {
  const auto movers = std::make_shared<Movers>();
  movers->spread();
  return iterate_over(movers);
}

Trial spawn() {
  const auto movers = std::make_shared<std::optional<Movers>>();
  return {[movers] { movers->emplace(); }, [movers] { movers->reset(); }};
}

Trial get() {
  const auto movers = std::make_shared<Movers>();
  std::vector<Entity> wanted;
  for (const std::uint32_t at : random_order()) wanted.push_back(movers->ids[at]);
  return {[movers, wanted] {
    const Lookup<Position> positions = movers->entities.lookup<Position>();
    double sum = 0;
    for (const Entity id : wanted) sum += positions[id]->x;
    keep(double{sum});
  }};
}

Trial add_and_remove() {
  const auto movers = std::make_shared<Movers>();
  movers->entities.define<Burning>(Role::sparse);
  return {[movers] {
    Entities& entities = movers->entities;
    for (const Entity id : movers->ids) entities.add<Burning>(id);
    for (const Entity id : movers->ids) entities.remove<Burning>(id);
  }};
}

}  // namespace

std::vector<std::uint32_t> random_order() {
  std::vector<std::uint32_t> order(population);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::shuffle(order, std::mt19937(1));
  return order;
}

Contender corrie_contender() {
  return {iterate, iterate_spread, spawn, get, add_and_remove};
}

Trial iterate_arrays() {
  return {[positions = std::vector<Position>(population),
           velocities = std::vector<Velocity>(population, {{1, 2, 3}})]() mutable {
    for (std::size_t at = 0; at < population; ++at) advance(positions[at], velocities[at]);
    keep(positions);
  }};
}

// A hundred runs of a hundred rows, in new places each tick.
Trial iterate_changed() {
  constexpr std::size_t run = 100;
  constexpr std::size_t spacing = run * 100;
  const auto movers = std::make_shared<Movers>();
  const auto changed = [movers] { return movers->entities.query().changed<Velocity>(); };
  return {[changed] { changed().each(advance); },
          [movers, changed, dice = Dice(1)]() mutable {
            movers->end_tick();
            for (std::size_t from = 0; from < population; from += spacing) {
              const std::size_t first = from + dice.bits() % (spacing - run);
              for (std::size_t at = first; at < first + run; ++at) {
                movers->entities.write<Velocity>(movers->ids[at])->x += 1;
              }
            }
            if (changed().count() != population / 100) throw Error("the wrong rows changed");
            // That count has warmed the cache; a pass over everything else cools it again.
            movers->entities.query().each(advance);
          }};
}

// Sixteen steps of an orbit for each entity.
Trial compute(int threads) {
  const auto movers = std::make_shared<Movers>(threads);
  return {[movers] {
    movers->entities.query().parallel().each([](Position& at, Velocity& velocity) {
      for (int step = 0; step < 16; ++step) {
        const double squared = 1 + at.x * at.x + at.y * at.y + at.z * at.z;
        velocity = {velocity - at * (0.05 / (squared * std::sqrt(squared)))};
        advance(at, velocity);
      }
    });
  }};
}

// All that the process gains, less the two components. No change tick is taken off, since a batch
// shares one.
double overhead_bytes() {
  const std::size_t before = resident_bytes();
  Movers movers;
  movers.ids = std::vector<Entity>();
  const double each = static_cast<double>(resident_bytes() - before) / population;
  return each - sizeof(Position) - sizeof(Velocity);
}

}  // namespace corrie::bench
