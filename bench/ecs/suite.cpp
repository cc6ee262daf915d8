#include <algorithm>

#include "measure.hpp"
#include "row.hpp"
#include "trials.hpp"

namespace corrie::bench {
namespace {

// The two take turns, so that whatever else the machine is doing falls on both.
Costs race(std::string name, std::string peer, const Trial& ours,
           const std::optional<Trial>& theirs, int rounds) {
  const auto improve = [](std::optional<double>& best, const Trial& trial) {
    for (int run = 0; run < 2; ++run) {
      trial.prepare();
      const double time = time_of(trial.run).wall * 1e3;
      best = std::min(best.value_or(time), time);
    }
  };
  Costs costs = {std::move(name), theirs ? std::move(peer) : peer + " (absent)", {}, {}, "ms"};
  for (int round = 0; round < rounds; ++round) {
    improve(costs.ours, ours);
    if (theirs) improve(costs.theirs, *theirs);
  }
  return costs;
}

Costs beside_entt(std::string name, const std::string& peer, Trial (*Contender::*trial)(),
                  int rounds) {
  const std::optional<Contender> entt = entt_contender();
  return race(std::move(name), "EnTT " + peer, (corrie_contender().*trial)(),
              entt ? std::optional(((*entt).*trial)()) : std::nullopt, rounds);
}

}  // namespace

std::vector<Row> run_suite() {
  const double overhead = overhead_bytes();
  const auto iterate = corrie_contender().iterate;
  return {
      times_more(race("iterate two components", "plain arrays", iterate(), iterate_arrays(), 40),
                 1.1),
      times_more(beside_entt("iterate beside a group", "owning group", &Contender::iterate, 40), 1),
      times_less(beside_entt("iterate 64 archetypes", "view", &Contender::iterate_spread, 20), 2),
      times_less(beside_entt("batch spawn", "range insert", &Contender::spawn, 5), 2),
      times_more(beside_entt("random get", "cached view", &Contender::get, 10), 1.2),
      times_more(beside_entt("sparse add and remove", "storage", &Contender::add_and_remove, 10),
                 1.2),
      times_more(race("changed filter, 1% in runs", "full pass", iterate_changed(), iterate(), 20),
                 0.1),
      times_less(race("heavy query, two threads", "one thread", compute(2), compute(1), 4), 1.8),
      times_more({"overhead per entity", "the limit", overhead, 24, "bytes"}, 1),
  };
}

}  // namespace corrie::bench
