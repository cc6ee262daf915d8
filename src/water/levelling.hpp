// Shares water out among spans, to the unit, in a way that a mirror or a shift does not change.
#pragma once

#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include "water/cycle.hpp"
#include "water/pipes.hpp"

namespace corrie {

// The highest level, up to `highest_level`, that passes a test which all lower ones pass too.
template <class Test>
Units highest_that(Test passes) {
  Units low = 0;
  for (Units high = highest_level; low < high;) {
    const Units middle = low + (high - low + 1) / 2;
    if (passes(middle)) {
      low = middle;
    } else {
      high = middle - 1;
    }
  }
  return low;
}

// A copy of some spans, whose levels can be planned before any is changed.
class Pool {
 public:
  Pool(const Tiles& tiles, std::span<const SpanId> spans);

  [[nodiscard]] std::int64_t volume() const { return volume_; }
  // The same span in whatever order they were given.
  [[nodiscard]] SpanId first() const { return std::ranges::min(members_, {}, &Member::place).id; }
  // What the spans would hold with their water at one level.
  [[nodiscard]] std::int64_t capacity(Units level) const;

  // Plans to hold that volume at one level, which it returns. What does not fit under the ceilings
  // is spread evenly. Fails if the last few units cannot be placed without favouring a direction.
  std::optional<Units> level_out(std::int64_t volume);
  // Plans to raise all the levels alike, and returns what did not fit under `highest_level`.
  std::int64_t raise(std::int64_t amount);

  struct Change {
    SpanId span;
    Parcel parcel;
  };
  // Lists what the plan adds to each span, and returns what is left of `spare` and of the water
  // that the plan gave up. Heat goes with the water.
  Parcel list_changes(Parcel spare, std::vector<Change>& changes) const;

 private:
  struct Member {
    SpanId id;
    Units floor, ceiling, level, planned;
    Energy heat;
    int x, z;

    [[nodiscard]] std::tuple<int, int, Units> place() const { return {z, x, floor}; }
  };

  // Gives a unit each to as many members, and returns the few units that it could not place.
  std::int64_t deal(std::vector<Member*> takers, std::int64_t units) const;

  std::vector<Member> members_;
  std::int64_t volume_ = 0;
};

// Changes add up, so those planned from one state may be applied in any order.
void apply_changes(Cycle& cycle, std::span<const Pool::Change> changes);

}  // namespace corrie
