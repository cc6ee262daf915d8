// The built-in behaviours. They know a perception and nothing else.
#include "life/senses.hpp"

namespace corrie {
namespace {

// Thirst at which it drinks what is before it, goes to water that it sees, and drops all else.
constexpr double would_drink = 0.15, seeks_water = 0.5, parched = 0.8;
constexpr double peckish = 0.25;  // hunger
constexpr double sated = 0.95;    // energy

bool takes_flight(const Perception& seen) {
  return seen.threat && seen.thirst <= parched;
}
bool has_appetite(const Perception& seen) {
  return seen.hunger >= peckish && seen.energy <= sated;
}

// The open step that is most nearly that way. The more that it strays, the less the way matters.
Order step_along(const Perception& seen, Int3 way, double straying, Dice& dice) {
  Order order = {Deed::rest};
  const double distance = std::max(length_of({way.x, 0, way.z}), 1.);
  double best = std::numeric_limits<double>::lowest();
  for (std::size_t point = 0; point < compass.size(); ++point) {
    if (!seen.open[point]) continue;
    const Int3 step = compass[point];
    const double score = (step.x * way.x + step.z * way.z) / (length_of(step) * distance) +
                         straying * dice.fraction();
    if (score <= best) continue;
    best = score;
    order = {Deed::step, {step}};
  }
  return order;
}

Order go_and(Deed deed, const Sighting& goal, const Perception& seen, Dice& dice) {
  return goal.in_reach ? Order{deed, {}, goal.entity} : step_along(seen, goal.offset, 0.2, dice);
}

Order roam(const Perception& seen, Dice& dice) {
  return step_along(seen, seen.facing, 0.8, dice);
}

std::optional<Order> flee(const Perception& seen, Dice& dice) {
  if (!seen.threat || !takes_flight(seen)) return std::nullopt;
  return step_along(seen, Int3{} - seen.threat->offset, 0.4, dice);
}

std::optional<Order> drink(const Perception& seen, Dice& dice) {
  if (seen.water && seen.thirst > (seen.water->in_reach ? would_drink : seeks_water)) {
    return go_and(Deed::drink, *seen.water, seen, dice);
  }
  if (seen.thirst <= seeks_water || !seen.well) return std::nullopt;
  return step_along(seen, *seen.well, 0.6, dice);
}

std::optional<Order> court(const Perception& seen, Dice& dice) {
  if (!seen.fertile || seen.crowded) return std::nullopt;
  if (seen.mate && (seen.needs_mate || seen.mate->in_reach)) {
    return go_and(Deed::breed, *seen.mate, seen, dice);
  }
  return seen.needs_mate ? roam(seen, dice) : Order{Deed::breed};
}

std::optional<Order> feed(const Perception& seen, Dice& dice) {
  if (!has_appetite(seen)) return std::nullopt;
  if (seen.food) return go_and(Deed::eat, *seen.food, seen, dice);
  if (seen.prey) return go_and(Deed::attack, *seen.prey, seen, dice);
  return roam(seen, dice);
}

}  // namespace

Interests interests_of(const Perception& seen) {
  if (takes_flight(seen)) return {false, false, false};
  return {has_appetite(seen), seen.thirst > would_drink, seen.thirst > seeks_water};
}

Order instinct(const Perception& seen, Dice& dice) {
  for (const auto behaviour : {flee, drink, court, feed}) {
    if (const std::optional<Order> order = behaviour(seen, dice)) return *order;
  }
  constexpr double restlessness = 0.15;
  const bool wanders = seen.thirst > seeks_water || dice.fraction() < restlessness;
  return wanders ? roam(seen, dice) : Order{Deed::rest};
}

}  // namespace corrie
