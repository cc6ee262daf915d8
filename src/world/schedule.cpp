#include "world/schedule.hpp"

#include <utility>

#include "core/binary.hpp"
#include "world/kinds.hpp"
#include "world/placing.hpp"

namespace corrie {
namespace {

// Hashes values by what they mean, and never by bytes that may hold padding or addresses.
class Digest {
 public:
  Digest(Hasher& hasher, const Schedule::Entry& entry) : hasher_(&hasher), entry_(&entry) {}

  void operator()(const Fill& c) { add(c.region, c.material); }
  void operator()(const SetVoxels& c) {
    add(c.region, c.solid, c.biomass, c.mass, c.min_speed, c.max_speed, c.load_capacity,
        c.direction, c.stackable, c.state, c.gradient);
  }
  void operator()(const Explode& c) { add(Ball{c.centre, c.radius}, c.speed); }
  void operator()(const PlaceModel& c) { add(hash_of(c)); }
  void operator()(const OneOf<Pour, Humidify> auto& c) { add(c.region, c.amount); }
  void operator()(const PourDepth& c) { add(c.depth); }
  void operator()(const Drain& c) { add(c.region); }
  void operator()(const Rain& c) { add(c.mm_per_hour, c.duration, c.region); }
  void operator()(const Spring& c) { add(c.at, c.rate, c.name); }
  void operator()(const Sink& c) { add(c.at, c.rate, c.name); }
  void operator()(const Pump& c) { add(c.at, c.to, c.rate, c.name); }
  void operator()(const Heat& c) { add(c.region, c.value); }
  void operator()(const Tune& c) {
    for (const auto& [name, value] : c.values) add(name, value);
  }
  void operator()(const SetEdges& c) { add(c.edges); }
  void operator()(const SetStreaming& c) { add(c.radius, c.budget, c.generate); }
  void operator()(const Call& c) {
    std::string values;
    encode(c.values, values);
    add(c.name, values);
  }
  void operator()(const EntityAction auto& /*command*/) { add(entry_->meaning); }
  void operator()(const RealmAction auto& /*command*/) { add(entry_->meaning); }

 private:
  template <class... T>
  void add(const T&... values) {
    (add_one(values), ...);
  }

  void add_one(const PlainBytes auto& value) { hasher_->add(value); }
  void add_one(const std::string& text) { hasher_->add_all(text); }
  void add_one(const Ball& ball) { add(ball.centre.x, ball.centre.y, ball.centre.z, ball.radius); }
  void add_one(const Region& region) { add(region.bounds(), region.ball()); }
  template <class T>
  void add_one(const std::optional<T>& value) {
    add(value.has_value());
    if (value.has_value()) add(*value);
  }

  Hasher* hasher_;
  const Schedule::Entry* entry_;
};

}  // namespace

void Schedule::add(std::uint64_t tick, Entry entry) {
  if (!queue_) queue_ = make_page<Queue>();
  queue_.write().entries.emplace(tick, std::move(entry));
}

std::optional<Schedule::Entry> Schedule::take(std::uint64_t now) {
  if (!queue_ || queue_->entries.begin()->first > now) return std::nullopt;
  auto& entries = queue_.write().entries;
  Entry entry = std::move(entries.extract(entries.begin()).mapped());
  if (entries.empty()) queue_ = {};
  return entry;
}

const Schedule::Entries& Schedule::entries() const {
  static const Entries none;
  return queue_ ? queue_->entries : none;
}

void Schedule::Queue::hash_into(Hasher& hasher) const {
  for (const auto& [tick, entry] : entries) {
    hasher.add(tick, static_cast<std::uint32_t>(entry.action.index()), entry.realm_meaning);
    std::visit(Digest(hasher, entry), entry.action);
  }
}

}  // namespace corrie
