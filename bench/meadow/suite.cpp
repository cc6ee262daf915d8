// Not a speed, but too long a run for a test: whether demo:meadow lasts, and what it depends on.
#include <array>
#include <atomic>

#include "core/jobs.hpp"
#include "corrie/error.hpp"
#include "corrie/flavours.hpp"
#include "corrie/scene.hpp"
#include "row.hpp"

namespace corrie::bench {
namespace {

constexpr int seeds = 10;

// How many of plants, grazers and hunters are left.
int levels_after_long(std::uint64_t seed, const Value& overrides) {
  World world =
      load_scene("demo:meadow", {.overrides = overrides, .seed = seed, .threads = 1}).world;
  world.keep_history({.enabled = false});
  world.step(50'000);
  const Summary summary = world.summary();
  if (!summary.water.balances() || !summary.energy.balances() || !summary.biomass.balances()) {
    throw Error("a ledger of the meadow does not balance");
  }
  std::array<bool, 3> alive{};
  for (const Headcount& species : summary.populations) {
    const int level = species.name == "fox" ? 2 : species.name == "rabbit" ? 1 : 0;
    alive.at(level) |= species.count > 0;
  }
  return alive[0] + alive[1] + alive[2];
}

Row seeds_that(bool last, std::string name, const Value& overrides, int at_least) {
  std::atomic<int> found = 0;
  Jobs(0).for_each(seeds, [&](std::size_t seed) {
    // A few plants may linger at the rims of the ponds.
    const int levels = levels_after_long(seed, overrides);
    if (last ? levels == 3 : levels <= 1) ++found;
  });
  const double share = 1. * found / seeds;
  return {std::move(name),       "seeds run",      found, seeds, "seeds", share,
          1. * at_least / seeds, found >= at_least};
}

}  // namespace

std::vector<Row> run_suite() {
  return {seeds_that(true, "all three levels last 50,000 ticks", {}, 8),
          seeds_that(false, "it collapses with no sun", {{"climate", {{"sun", 0}}}}, seeds),
          seeds_that(false, "it collapses with no rain", {{"climate", {{"moisture", 0}}}}, seeds)};
}

}  // namespace corrie::bench
