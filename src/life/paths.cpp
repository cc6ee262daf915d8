#include "life/paths.hpp"

#include <numbers>
#include <queue>
#include <tuple>
#include <utility>

#include "core/random.hpp"
#include "corrie/life_view.hpp"

namespace corrie {
namespace {

// A search that has come so far looks back from its goal, over so many voxels at most.
constexpr std::size_t long_search = 2000, largest_pen = 2000;

// The voxels that a search has come to, numbered in that order.
class Trodden {
 public:
  explicit Trodden(Int3 first) { add(first); }

  [[nodiscard]] std::size_t size() const { return voxels_.size(); }
  Int3 operator[](std::size_t number) const { return voxels_[number]; }

  // Returns its number, which is the last if it is new.
  std::uint32_t add(Int3 at) {
    if (2 * size() >= slots_.size()) grow();
    std::uint32_t& slot = slot_of(at);
    if (slot == 0) {
      voxels_.push_back(at);
      slot = static_cast<std::uint32_t>(size());
    }
    return slot - 1;
  }

 private:
  std::uint32_t& slot_of(Int3 at) {
    const std::size_t mask = slots_.size() - 1;
    std::size_t place = scramble(key_of(at)) & mask;
    while (slots_[place] != 0 && voxels_[slots_[place] - 1] != at) place = (place + 1) & mask;
    return slots_[place];
  }
  void grow() {
    slots_.assign(std::max<std::size_t>(256, 4 * slots_.size()), 0);
    for (std::uint32_t count = 0; const Int3 at : voxels_) slot_of(at) = ++count;
  }

  std::vector<Int3> voxels_;
  std::vector<std::uint32_t> slots_;  // numbers plus one
};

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

// Whether the goal is in a small place that cannot be entered, such as a pen or the top of a tower.
// It follows strides backwards, until it has found all the voxels that lead there.
bool is_penned_off(Footing& footing, const Mover& mover, Int3 from, Int3 goal) {
  const auto can_stay = [&](Int3 at) {
    return footing.open(at) &&
           (at == from || footing.grounded(at) || (mover.swim > 0 && footing.wet(at)));
  };
  Trodden pen(goal);
  for (std::size_t next = 0; next < pen.size(); ++next) {
    const Int3 at = pen[next];
    if (at == from || pen.size() > largest_pen) return false;
    for (const Int3 heading : compass) {
      Int3 before = at - heading;
      before.y = std::max(at.y - std::max(mover.jump, 1), 0);
      for (; footing.inside(before) && before.y - at.y <= std::max(mover.drop, 0); ++before.y) {
        const auto stride =
            can_stay(before) ? footing.stride(mover, before, heading) : std::nullopt;
        if (stride && stride->rest == at) pen.add(before);
      }
    }
  }
  return true;
}

}  // namespace

std::optional<std::vector<Spot>> find_path(Footing& footing, const Mover& mover, Int3 from, Int3 to,
                                           std::size_t limit, FunctionRef<bool(Int3)> shunned) {
  const std::optional<Int3> goal = goal_near(footing, mover, to);
  if (!goal || !footing.open(from)) return std::nullopt;

  struct Arrival {
    double effort;
    std::uint32_t from;
  };
  Trodden trodden(from);
  std::vector<Arrival> arrivals = {{0, 0}};  // the easiest yet, at each of those
  // The estimate of the whole way, less the effort so far (so that the furthest of equals comes
  // first), the voxel, and its number.
  using Lead = std::tuple<double, double, Int3, std::uint32_t>;
  std::priority_queue<Lead, std::vector<Lead>, std::greater<>> leads;
  leads.emplace(0, 0, from, 0);

  for (std::size_t taken = 0; !leads.empty() && trodden.size() <= limit; ++taken) {
    if (taken == long_search && is_penned_off(footing, mover, from, *goal)) break;
    const auto [estimate, less_effort, at, number] = leads.top();
    leads.pop();
    if (at == *goal) {
      std::vector<Spot> way;
      for (auto back = number; back != 0; back = arrivals[back].from)
        way.push_back({trodden[back]});
      return way;
    }
    const double effort = -less_effort;
    if (effort > arrivals[number].effort) continue;
    for (const Int3 heading : compass) {
      const std::optional<Stride> stride = footing.stride(mover, at, heading);
      if (!stride || (stride->rest != *goal && shunned(stride->to))) continue;
      const Arrival arrival = {effort + stride->effort, number};
      const std::uint32_t next = trodden.add(stride->rest);
      if (next < arrivals.size() && arrivals[next].effort <= arrival.effort) continue;
      arrivals.resize(trodden.size());
      arrivals[next] = arrival;
      leads.emplace(arrival.effort + least_effort(stride->rest, *goal), -arrival.effort,
                    stride->rest, next);
    }
  }
  return std::nullopt;
}

}  // namespace corrie
