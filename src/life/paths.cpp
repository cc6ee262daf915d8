#include "life/paths.hpp"

#include <numbers>
#include <queue>
#include <tuple>
#include <unordered_map>

#include "corrie/life_view.hpp"

namespace corrie {
namespace {

// No stride costs less than its length over the ground.
double least_effort(Int3 from, Int3 to) {
  const auto [shorter, longer] = std::minmax({std::abs(to.x - from.x), std::abs(to.z - from.z)});
  return longer + (std::numbers::sqrt2 - 1) * shorter;
}

std::optional<Int3> goal_near(Footing& footing, const Mover& mover, Int3 at) {
  std::optional<Int3> goal = footing.ground_near(at);
  while (goal && mover.swim > 0 && footing.open(*goal + upward) && footing.wet(*goal + upward)) {
    ++goal->y;
  }
  return goal;
}

}  // namespace

std::optional<std::vector<Spot>> find_path(Footing& footing, const Mover& mover, Int3 from, Int3 to,
                                           std::size_t limit, FunctionRef<bool(Int3)> shunned) {
  const std::optional<Int3> goal = goal_near(footing, mover, to);
  if (!goal || !footing.open(from)) return std::nullopt;

  struct Reached {
    double effort;
    Int3 from;
  };
  std::unordered_map<std::uint64_t, Reached> reached = {{key_of(from), {0, from}}};
  // The estimate of the whole way, less the effort so far (so that the furthest of equals comes
  // first), and the voxel.
  using Lead = std::tuple<double, double, Int3>;
  std::priority_queue<Lead, std::vector<Lead>, std::greater<>> leads;
  leads.emplace(0, 0, from);

  while (!leads.empty() && reached.size() <= limit) {
    const double effort = -std::get<1>(leads.top());
    Int3 at = std::get<2>(leads.top());
    leads.pop();
    if (at == *goal) {
      std::vector<Spot> way;
      for (; at != from; at = reached.at(key_of(at)).from) way.push_back({at});
      return way;
    }
    if (effort > reached.at(key_of(at)).effort) continue;
    for (const Int3 heading : compass) {
      const std::optional<Stride> stride = footing.stride(mover, at, heading);
      if (!stride || (stride->rest != *goal && shunned(stride->to))) continue;
      const Reached next = {effort + stride->effort, at};
      const auto [known, is_new] = reached.try_emplace(key_of(stride->rest), next);
      if (!is_new && known->second.effort <= next.effort) continue;
      known->second = next;
      leads.emplace(next.effort + least_effort(stride->rest, *goal), -next.effort, stride->rest);
    }
  }
  return std::nullopt;
}

}  // namespace corrie
