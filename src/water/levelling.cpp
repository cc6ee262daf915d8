#include "water/levelling.hpp"

namespace corrie {

Pool::Pool(const Tiles& tiles, std::span<const SpanId> spans) {
  members_.reserve(spans.size());
  for (const SpanId id : spans) {
    const Tile& tile = tiles[id.tile];
    const Liquid& liquid = *tile.liquid;
    const Int3 at = tile.voxel(tile.column_of(id.span), 0);
    members_.push_back({id, liquid.floor[id.span], tile.top(id.span, highest_level),
                        liquid.level[id.span], liquid.level[id.span], liquid.heat[id.span],
                        tile.x + at.x, tile.z + at.z});
    volume_ += liquid.volume(id.span);
  }
}

std::int64_t Pool::capacity(Units level) const {
  std::int64_t held = 0;
  for (const Member& member : members_) {
    held += std::max(std::min(level, member.ceiling) - member.floor, 0);
  }
  return held;
}

std::optional<Units> Pool::level_out(std::int64_t volume) {
  const Units level = highest_that([&](Units tried) { return capacity(tried) <= volume; });
  std::vector<Member*> takers;
  for (Member& member : members_) {
    member.planned = std::clamp(level, member.floor, member.ceiling);
    if (level == highest_level || (member.floor <= level && level < member.ceiling)) {
      takers.push_back(&member);
    }
  }
  const std::int64_t rest = volume - capacity(level);
  for (Member* taker : takers) taker->planned += static_cast<Units>(rest / std::ssize(takers));
  if (rest > 0 && deal(takers, rest % std::ssize(takers)) != 0) return std::nullopt;
  return level;
}

std::int64_t Pool::raise(std::int64_t amount) {
  const std::int64_t each = amount / std::ssize(members_);
  std::int64_t unplaced = 0;
  std::vector<Member*> takers;
  for (Member& member : members_) {
    const std::int64_t placed = std::clamp<std::int64_t>(highest_level - member.level, 0, each);
    member.planned = member.level + static_cast<Units>(placed);
    unplaced += each - placed;
    takers.push_back(&member);
  }
  // This water has to go somewhere, even if that favours a direction.
  const auto odd = static_cast<Units>(deal(takers, amount % std::ssize(members_)));
  std::ranges::min_element(members_, {}, &Member::place)->planned += odd;
  return unplaced;
}

// Members that a mirror would exchange have the same key, and are served all together or not at
// all.
std::int64_t Pool::deal(std::vector<Member*> takers, std::int64_t units) const {
  if (units == 0) return 0;
  const auto [west, east] = std::ranges::minmax(members_, {}, &Member::x);
  const auto [north, south] = std::ranges::minmax(members_, {}, &Member::z);
  const auto key = [twice_x = west.x + east.x, twice_z = north.z + south.z](const Member* member) {
    return std::tuple(-member->level, std::abs(2 * member->x - twice_x),
                      std::abs(2 * member->z - twice_z), member->floor);
  };
  std::ranges::sort(takers, {}, key);

  const auto serve = [&](auto share_of) {
    for (auto first = takers.begin(); first != takers.end() && units > 0;) {
      const auto last = std::find_if(first, takers.end(),
                                     [&](const Member* next) { return key(next) != key(*first); });
      const std::int64_t share = share_of(last - first);
      for (; first != last; ++first, units -= share) (*first)->planned += static_cast<Units>(share);
    }
  };
  serve([&](std::int64_t count) { return count <= units ? 1 : 0; });
  serve([&](std::int64_t count) { return units % count == 0 ? units / count : 0; });
  return units;
}

Parcel Pool::list_changes(Parcel spare, std::vector<Change>& changes) const {
  std::vector<const Member*> gainers;
  for (const Member& member : members_) {
    if (member.planned > member.level) gainers.push_back(&member);
    if (member.planned >= member.level) continue;
    const Parcel given =
        Parcel{member.level - member.floor, member.heat}.take(member.level - member.planned);
    changes.push_back({member.id, -given});
    spare += given;
  }
  // Shares of heat are rounded, so their order must not depend on how the spans were found.
  if (spare.heat != 0) std::ranges::sort(gainers, {}, &Member::place);
  for (const Member* gainer : gainers) {
    changes.push_back({gainer->id, spare.take(gainer->planned - gainer->level)});
  }
  return spare;
}

void apply_changes(Cycle& cycle, std::span<const Pool::Change> changes) {
  for (const auto& [span, parcel] : changes) {
    cycle.tiles[span.tile].liquid.write().add(span.span, parcel);
    cycle.wake(span.tile);
  }
}

}  // namespace corrie
