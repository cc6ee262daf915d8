// Keeps the list of pairs, and each pair's manifolds, from one step to the next.
#include "core/maths.hpp"
#include "physics/narrow_phase.hpp"
#include "physics/stages.hpp"

namespace corrie {
namespace {

constexpr std::size_t shelf_pairs = 256;
constexpr float touch_distance = 0.005F;

bool joined(const Physics& physics, BodyId a, BodyId b) {
  for (auto [at, end] = physics.joints_of.equal_range(b); at != end; ++at) {
    const Coupling& joint = physics.joints[at->second];
    const bool rigid = joint.kind != static_cast<std::uint32_t>(JointKind::distance);
    if (rigid && (joint.a == a || joint.b == a)) return true;
  }
  return false;
}

bool should_pair(const Physics& physics, BodyId a, BodyId b) {
  const Body& first = physics.bodies[a];
  const Body& second = physics.bodies[b];
  const Collider& of_b = physics.shapes[b]->source;
  if (a == terrain_body) return second.yields() && (of_b.mask & 1) != 0 && of_b.layer != 0;
  const Collider& of_a = physics.shapes[a]->source;
  return (first.yields() || second.yields() || of_a.sensor || of_b.sensor) &&
         may_touch(of_a, of_b) && (first.robot == nowhere || first.robot != second.robot) &&
         !joined(physics, a, b);
}

// The keys of the pairs of all the bodies whose rooms have changed, in order.
std::vector<std::uint64_t> seek_pairs(Physics& physics, const Surroundings& around) {
  constexpr std::size_t share = 128;
  std::vector<BodyId> moved;
  for (const BodyId id : physics.awake) {
    if (physics.bodies[id].unpaired) moved.push_back(id);
  }
  const Extent land = around.terrain != nullptr ? extent_of(*around.terrain) : Extent{};
  std::vector<std::vector<std::uint64_t>> found(divide_up(moved.size(), share));
  around.jobs.for_each(found.size(), [&](std::size_t part) {
    for (std::size_t n = part * share; n < std::min(moved.size(), (part + 1) * share); ++n) {
      const BodyId id = moved[n];
      const auto meet = [&](BodyId other) {
        if (other <= id && physics.bodies[other].unpaired) return;
        found[part].push_back(Pair{std::min(id, other), std::max(id, other)}.key());
      };
      physics.broad_phase.for_each(physics.bodies[id].room, meet);
      if (physics.bodies[id].room.meets(land)) meet(terrain_body);
    }
    std::ranges::sort(found[part]);
  });
  for (const BodyId id : moved) physics.bodies[id].unpaired = false;
  for (std::size_t gap = 1; gap < found.size(); gap *= 2) {
    for (std::size_t n = 0; n + gap < found.size(); n += 2 * gap) {
      std::vector<std::uint64_t> both(found[n].size() + found[n + gap].size());
      std::ranges::merge(found[n], found[n + gap], both.begin());
      found[n] = std::move(both);
    }
  }
  return found.empty() ? std::vector<std::uint64_t>() : std::move(found[0]);
}

bool has_lapsed(const Physics& physics, const Pair& pair) {
  const Body& a = physics.bodies[pair.a];
  const Body& b = physics.bodies[pair.b];
  return !a.present() || !b.present() || (pair.a != terrain_body && !a.room.meets(b.room)) ||
         ((a.stale || b.stale) && !should_pair(physics, pair.a, pair.b));
}

void update_pairs(Physics& physics, const Surroundings& around) {
  std::vector<Pair>& old = physics.pairs;
  // Islands that woke have added theirs at the end.
  if (!std::ranges::is_sorted(old, {}, &Pair::key)) {
    std::ranges::stable_sort(old, {}, &Pair::key);
    old.erase(std::ranges::unique(old, {}, &Pair::key).begin(), old.end());
  }
  std::vector<Pair> fresh;
  auto known = old.begin();
  for (const std::uint64_t key : seek_pairs(physics, around)) {
    while (known != old.end() && known->key() < key) ++known;
    if (known != old.end() && known->key() == key) continue;
    Pair pair = {static_cast<BodyId>(key >> 32), static_cast<BodyId>(key)};
    if (!should_pair(physics, pair.a, pair.b)) continue;
    pair.sensor = physics.shapes[pair.b]->source.sensor ||
                  (pair.a != terrain_body && physics.shapes[pair.a]->source.sensor);
    fresh.push_back(pair);
  }
  std::erase_if(old, [&](const Pair& pair) {
    if (!has_lapsed(physics, pair)) return false;
    if (pair.touching) {
      physics.contacts.push_back(
          {physics.bodies[pair.a].owner, physics.bodies[pair.b].owner, false});
    }
    return true;
  });
  // Merged from the back, in place.
  std::size_t from = old.size();
  old.resize(from + fresh.size());
  for (std::size_t to = old.size(); !fresh.empty();) {
    if (from > 0 && old[from - 1].key() > fresh.back().key()) {
      old[--to] = old[--from];
    } else {
      old[--to] = fresh.back();
      fresh.pop_back();
    }
  }
}

// Each point takes the impulse of the old one that lay where it does, and the rest share what is
// left.
void inherit(Manifold& manifold, const Manifold& old, float near) {
  manifold.friction = old.friction;
  manifold.grip = old.grip;
  manifold.twist = old.twist;
  std::array<bool, 4> taken{};
  std::array<bool, 4> matched{};
  float left = 0;
  float heirs = 0;
  for (std::uint32_t n = 0; n < manifold.count; ++n) {
    for (std::uint32_t k = 0; k < old.count && !matched[n]; ++k) {
      if (taken[k] || squared(old.points[k].on_b - manifold.points[n].on_b) > near * near) continue;
      manifold.points[n].impulse = old.points[k].impulse;
      taken[k] = matched[n] = true;
    }
    heirs += matched[n] ? 0 : 1;
  }
  for (std::uint32_t k = 0; k < old.count; ++k) left += taken[k] ? 0 : old.points[k].impulse;
  for (std::uint32_t n = 0; n < manifold.count; ++n) {
    if (!matched[n]) manifold.points[n].impulse = left / heirs;
  }
}

// Refreshes the manifolds of some pairs, onto a new shelf.
class Shelver {
 public:
  Shelver(Physics& physics, const Surroundings& around, std::vector<Manifold>& shelf)
      : physics_(physics), around_(around), shelf_(shelf) {}

  void refresh(Pair& pair, std::uint32_t shelf) {
    const std::span<const Manifold> old = physics_.manifolds(pair);
    const std::size_t first = shelf_.size();
    const Body& a = physics_.bodies[pair.a];
    const Body& b = physics_.bodies[pair.b];
    const Shape& of_b = *physics_.shapes[pair.b];
    const float sway_a = pair.a == terrain_body ? 0 : physics_.shapes[pair.a]->sway;
    const Float3 motion = (b.velocity - a.velocity) * around_.seconds;
    const float swing = (sway_a * length(a.spin) + of_b.sway * length(b.spin)) * around_.seconds;
    const bool slow = length(motion) + swing < contact_margin / 4;
    if (slow && pair.reusable && !a.stale && !b.stale && lies_as_it_did(pair, of_b)) {
      for (const Manifold& manifold : old) shelf_.push_back(manifold);
    } else {
      remake(pair, motion, swing, old);
      pair.reusable = slow;
    }
    pair.shelf = shelf;
    pair.first = static_cast<std::uint32_t>(first);
    pair.count = static_cast<std::uint32_t>(shelf_.size() - first);
  }

 private:
  [[nodiscard]] bool lies_as_it_did(const Pair& pair, const Shape& of_b) const {
    const Quat back = physics_.bodies[pair.a].rotation.inverse();
    const Body& b = physics_.bodies[pair.b];
    const Float3 offset = back * Float3::of(b.position - physics_.position(pair.a, pair.anchor));
    const Quat turned = back * b.rotation * pair.turn.inverse();
    const float near = std::min(1e-3F, of_b.reach / 100);
    // A point that turned with a ball would fall behind its centre, and drive it on.
    const auto is_round = [](const Shape* shape) { return shape && shape->reach > shape->sway; };
    const float angle = is_round(&of_b) || is_round(physics_.shapes[pair.a].get()) ? 1e-4F : 2e-3F;
    return squared(offset - pair.offset) < near * near &&
           4 * squared(turned.vector()) < angle * angle;
  }

  void remake(Pair& pair, Float3 motion, float swing, std::span<const Manifold> old) {
    const Body& a = physics_.bodies[pair.a];
    const Body& b = physics_.bodies[pair.b];
    const Shape* of_a = physics_.shapes[pair.a].get();
    const Shape& of_b = *physics_.shapes[pair.b];
    const Quat back = a.rotation.inverse();
    if (of_a == nullptr) pair.anchor = b.position;
    pair.offset = back * Float3::of(b.position - physics_.position(pair.a, pair.anchor));
    pair.turn = back * b.rotation;
    pair.close = false;

    const float thickness = std::min(a.mobility == Mobility::fixed ? endless : of_a->thickness,
                                     b.mobility == Mobility::fixed ? endless : of_b.thickness);
    const float travel = length(motion);
    const bool fast = travel > std::max(thickness / 2, contact_margin);
    const Approach approach = {&of_b,
                               {pair.turn.matrix(), pair.offset},
                               contact_margin + swing + (fast ? 0 : travel),
                               fast ? back * motion : Float3{}};
    if (of_a == nullptr && around_.terrain == nullptr) return;
    const std::vector<Patch>& patches =
        of_a != nullptr ? narrow_phase_.collide(*of_a, approach)
                        : narrow_phase_.collide(Blocks(*around_.terrain, pair.anchor), approach);
    std::uint64_t claimed = 0;
    for (const Patch& patch : patches) {
      const float distance = patch.deepest().distance;
      const float closing = -dot(back * motion, patch.normal);
      pair.close = pair.close || distance < (pair.sensor ? std::max(closing, 0.F) : touch_distance);
      if (!pair.touching) pair.speed = std::max(closing, 0.F) / around_.seconds;
      Manifold& manifold = shelf_.emplace_back();
      manifold.normal = patch.normal;
      manifold.count = patch.count;
      manifold.ahead = patch.ahead;
      for (int n = 0; n < patch.count; ++n) {
        const Patch::Point& point = patch.points[n];
        manifold.points[n] = {approach.frame.back(point.on_b),
                              dot(point.on_b, patch.normal) - point.distance};
      }
      for (std::size_t k = 0; k < std::min<std::size_t>(old.size(), 64); ++k) {
        if ((claimed >> k & 1) != 0 || dot(old[k].normal, patch.normal) < 0.95F) continue;
        inherit(manifold, old[k], std::min(0.05F, thickness / 4));
        claimed |= std::uint64_t{1} << k;
        break;
      }
    }
  }

  Physics& physics_;
  const Surroundings& around_;
  std::vector<Manifold>& shelf_;
  NarrowPhase narrow_phase_;
};

void refresh_manifolds(Physics& physics, const Surroundings& around) {
  std::vector<std::vector<Manifold>> shelves(divide_up(physics.pairs.size(), shelf_pairs));
  around.jobs.for_each(shelves.size(), [&](std::size_t shelf) {
    const std::size_t end = std::min(physics.pairs.size(), (shelf + 1) * shelf_pairs);
    std::size_t expected = 16;
    for (std::size_t n = shelf * shelf_pairs; n < end; ++n) expected += physics.pairs[n].count;
    shelves[shelf].reserve(expected);
    Shelver shelver(physics, around, shelves[shelf]);
    for (std::size_t n = shelf * shelf_pairs; n < end; ++n) {
      shelver.refresh(physics.pairs[n], static_cast<std::uint32_t>(shelf));
    }
  });
  physics.shelves = std::move(shelves);
}

bool is_moving(const Body& body) {
  return body.awake && (body.yields() || !body.stands_still());
}

// Returns whether any woke.
bool wake_the_touched(Physics& physics) {
  if (physics.islands.empty()) return false;
  const std::size_t before = physics.awake.size();
  const auto touch = [&](BodyId a, BodyId b) {
    if (physics.bodies[a].island != nowhere && is_moving(physics.bodies[b])) physics.wake(a);
    if (physics.bodies[b].island != nowhere && is_moving(physics.bodies[a])) physics.wake(b);
  };
  for (std::size_t n = 0, count = physics.pairs.size(); n < count; ++n) {
    const Pair& pair = physics.pairs[n];
    if (pair.count > 0 && !pair.sensor) touch(pair.a, pair.b);
  }
  for (const std::uint32_t n : physics.joints_awake())
    touch(physics.joints[n].a, physics.joints[n].b);
  return physics.awake.size() > before;
}

}  // namespace

bool may_touch(const Collider& a, const Collider& b) {
  return (a.layer & b.mask) != 0 && (b.layer & a.mask) != 0;
}

void find_contacts(Physics& physics, const Surroundings& around) {
  if (!physics.leaving.empty()) {
    std::erase_if(physics.awake, [&](BodyId id) { return !physics.bodies[id].present(); });
  }
  do {
    update_pairs(physics, around);
    refresh_manifolds(physics, around);
  } while (wake_the_touched(physics));
  if (!std::ranges::is_sorted(physics.awake)) std::ranges::sort(physics.awake);
  for (const BodyId id : physics.leaving) {
    physics.bodies[id] = {};
    physics.shapes[id] = nullptr;
    physics.free_bodies.insert(id);
  }
  physics.leaving.clear();
}

void report_contacts(Physics& physics) {
  for (Pair& pair : physics.pairs) {
    if (pair.close == pair.touching) continue;
    pair.touching = pair.close;
    const Body& a = physics.bodies[pair.a];
    const Body& b = physics.bodies[pair.b];
    Contact contact = {a.owner, b.owner, pair.touching};
    if (pair.touching) {
      const Manifold& manifold = physics.manifolds(pair).front();
      contact.point = b.position + (b.rotation * manifold.points[0].on_b).wide();
      contact.normal = (a.rotation * manifold.normal).wide();
      contact.speed = pair.speed;
    }
    physics.contacts.push_back(contact);
  }
}

}  // namespace corrie
