#include "world/slot.hpp"

namespace corrie {

void Charter::hash_into(Hasher& hasher) const {
  for (const std::optional<RealmId>& other : {parent, model}) {
    hasher.add(other.has_value(), other.value_or(main_realm));
  }
  hasher.add(std::uint64_t{tags.size()});
  for (const std::string& tag : tags) hasher.add_all(tag);
  hasher.add(when_unobserved, divisor, sleep_after, bounds.has_value());
  if (bounds) {
    for (const Vec3 corner : {bounds->low, bounds->high}) hasher.add(corner.x, corner.y, corner.z);
  }
  hasher.add(grid.cell_size, grid.flat, grid.hysteresis).add_all(grid.tiers);
}

void RealmSlot::catch_up(std::uint64_t tick, const Jobs& jobs) {
  while (!pace.dormant && pace.stepped < tick) {
    ++pace.stepped;
    realm.write().step(jobs);
  }
}

void RealmSlot::wake(std::uint64_t tick) {
  if (pace.dormant) pace.resumed = pace.stepped = tick;
  pace.dormant = false;
  pace.watched = tick;
}

void RealmSlot::hash_into(Hasher& hasher) const {
  hasher.add(generation, charter.hash(), realm.hash());
  hasher.add(pace.resumed, pace.visited, pace.stepped, pace.watched);
  hasher.add(pace.pins, pace.phase, pace.dormant, pace.closing);
}

}  // namespace corrie
