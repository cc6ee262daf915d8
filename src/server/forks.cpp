#include "server/forks.hpp"

#include <fmt/core.h>

#include <random>

#include "core/text.hpp"
#include "net/peer.hpp"
#include "server/pins.hpp"

namespace corrie::serve {
namespace {

Refusal no_fork(const std::string& id) {
  return {404, fmt::format("there is no fork {}", quote(id))};
}

}  // namespace

// An id is drawn at random, so that one from before a restart names nothing.
std::string Forks::open(const World& world) {
  auto fork = std::make_shared<World>(world);
  fork->keep_history({.enabled = false});
  Pins(*fork).release_all(*fork);  // no session is in it
  const std::lock_guard hold(mutex_);
  if (worlds_.size() >= options_.limits.forks) {
    throw Refusal(429, fmt::format("there are {} forks already; delete one", worlds_.size()));
  }
  for (std::random_device chance;;) {
    const auto [place, is_new] = worlds_.try_emplace(fmt::format("{:08x}", chance()), fork);
    if (is_new) return place->first;
  }
}

void Forks::drop(const std::string& id) {
  const std::lock_guard hold(mutex_);
  if (worlds_.erase(id) == 0) throw no_fork(id);
}

WorldPtr Forks::world(const std::string& id) const {
  const std::lock_guard hold(mutex_);
  const auto found = worlds_.find(id);
  if (found == worlds_.end()) throw no_fork(id);
  return found->second;
}

std::vector<std::pair<std::string, WorldPtr>> Forks::all() const {
  const std::lock_guard hold(mutex_);
  return {worlds_.begin(), worlds_.end()};
}

Receipt Forks::apply(const std::string& id, Batch batch) {
  World next = *world(id);
  Receipt receipt = {.outcomes = land(batch, next, options_), .tick = next.tick()};
  replace(id, std::move(next));
  return receipt;
}

WorldPtr Forks::step_a_while(const std::string& id, std::uint64_t& ticks) {
  constexpr double slice = 0.05;  // seconds
  const net::Clock::time_point start = net::Clock::now();
  World next = *world(id);
  for (; ticks > 0 && net::seconds_since(start) < slice; --ticks) {
    const std::uint64_t before = next.tick();
    try {
      next.step();
    } catch (const Error& error) {
      replace(id, std::move(next));
      throw Refusal(409, fmt::format("at tick {}, {}", before, error.what()));
    }
  }
  return replace(id, std::move(next));
}

WorldPtr Forks::replace(const std::string& id, World world) {
  const std::lock_guard hold(mutex_);
  const auto found = worlds_.find(id);
  if (found == worlds_.end()) throw no_fork(id);
  return found->second = std::make_shared<const World>(std::move(world));
}

}  // namespace corrie::serve
