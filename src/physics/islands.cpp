// Bodies that touch or are joined form an island, which is solved apart from the rest, and sleeps
// and wakes as one.
#include "core/disjoint_sets.hpp"
#include "physics/blocks.hpp"
#include "physics/stages.hpp"
#include "voxel/terrain.hpp"

namespace corrie {
namespace {

constexpr std::size_t batch_bodies = 192;  // enough to fill the lanes, and few enough for the cache
constexpr float time_to_sleep = 0.5F;

// A constraint, and a body of its island.
struct Tie {
  std::uint32_t index, slot;
};

void put_to_sleep(Physics& physics, std::span<const BodyId> members) {
  physics.islands[members[0]].bodies.assign(members.begin(), members.end());
  for (const BodyId id : members) {
    Body& body = physics.bodies[id];
    body.island = members[0];
    body.awake = body.unpaired = false;
  }
}

void bring_to_rest(Physics& physics, BodyId id) {
  Body& body = physics.bodies[id];
  body.velocity = body.spin = {};
  if (body.robot != nowhere) std::ranges::fill(physics.robots[body.robot].speeds, 0);
}

// Calls visit(its bodies, whether it has a contact or a joint).
template <class Visit>
void for_each_island(const std::vector<Batch>& batches, const Visit& visit) {
  for (const Batch& batch : batches) {
    for (std::size_t n = 0, first = 0; n < batch.held.size(); first = batch.island_ends[n++]) {
      visit(std::span(batch.bodies).subspan(first, batch.island_ends[n] - first), batch.held[n]);
    }
  }
}

// Returns whether the pair leaves the list.
bool shelve(Physics& physics, Pair pair) {
  const Body& a = physics.bodies[pair.a];
  const Body& b = physics.bodies[pair.b];
  if (a.awake || b.awake) return false;
  const std::uint32_t home = std::min(a.island, b.island);
  if (home == nowhere) return !pair.touching;  // nothing else would remember a sensor's contact
  if (pair.count == 0) return true;
  Island& island = physics.islands[home];
  const std::span<const Manifold> manifolds = physics.manifolds(pair);
  pair.shelf = 0;
  pair.first = static_cast<std::uint32_t>(island.manifolds.size());
  island.manifolds.insert(island.manifolds.end(), manifolds.begin(), manifolds.end());
  island.pairs.push_back(pair);
  return true;
}

// Takes those that have just fallen asleep off the lists. Returns whether there were any.
bool retire_sleepers(Physics& physics) {
  const std::size_t stopped = std::erase_if(physics.awake, [&](BodyId id) {
    if (!physics.bodies[id].awake) physics.stopped.push_back(id);
    return !physics.bodies[id].awake;
  });
  if (stopped == 0) return false;
  std::erase_if(physics.pairs, [&](const Pair& pair) { return shelve(physics, pair); });
  if (physics.pairs.empty()) physics.shelves.clear();
  return true;
}

}  // namespace

std::vector<Batch> find_islands(Physics& physics) {
  const std::vector<BodyId>& awake = physics.awake;
  std::vector<std::uint32_t>& slots = physics.slots;
  slots.resize(physics.bodies.size());
  for (std::uint32_t n = 0; n < awake.size(); ++n) slots[awake[n]] = n;

  DisjointSets sets(awake.size());
  const auto tie = [&](BodyId a, BodyId b, std::uint32_t index, std::vector<Tie>& ties) {
    const auto active = [&](BodyId id) {
      return physics.bodies[id].awake && physics.bodies[id].yields();
    };
    if (active(a) && active(b)) sets.join(slots[a], slots[b]);
    if (!active(a) && !active(b)) return;
    const auto [ours, other] = active(a) ? std::pair(a, b) : std::pair(b, a);
    ties.push_back({index, slots[ours]});
    // What rides on a platform stays awake, however slowly that moves.
    if (!active(other) && physics.bodies[other].awake) physics.bodies[ours].still = 0;
  };
  std::vector<Tie> pairs;
  std::vector<Tie> joints;
  for (std::uint32_t n = 0; n < physics.pairs.size(); ++n) {
    const Pair& pair = physics.pairs[n];
    if (pair.count > 0 && !pair.sensor) tie(pair.a, pair.b, n, pairs);
  }
  for (const std::uint32_t n : physics.joints_awake()) {
    tie(physics.joints[n].a, physics.joints[n].b, n, joints);
  }
  for (const BodyId id : awake) {
    const std::uint32_t robot = physics.bodies[id].robot;
    if (robot != nowhere) sets.join(slots[id], slots[physics.robots[robot].bodies[0]]);
  }

  struct Root {
    std::uint32_t size = 0, batch = 0, island = 0, next = 0;
  };
  std::vector<Root> roots(awake.size());
  for (std::uint32_t n = 0; n < awake.size(); ++n) {
    if (physics.bodies[awake[n]].yields()) ++roots[sets.find(n)].size;
  }
  std::vector<Batch> batches;
  for (std::uint32_t n = 0; n < awake.size(); ++n) {
    Root& root = roots[sets.find(n)];
    if (root.size == 0) continue;
    if (&root == &roots[n]) {
      if (batches.empty() || batches.back().bodies.size() >= batch_bodies) batches.emplace_back();
      Batch& batch = batches.back();
      root.batch = static_cast<std::uint32_t>(batches.size() - 1);
      root.island = static_cast<std::uint32_t>(batch.held.size());
      root.next = static_cast<std::uint32_t>(batch.bodies.size());
      batch.bodies.resize(root.next + root.size);
      batch.island_ends.push_back(root.next + root.size);
      batch.held.push_back(false);
    }
    Batch& batch = batches[root.batch];
    const Body& body = physics.bodies[awake[n]];
    batch.bodies[root.next++] = awake[n];
    if (body.robot != nowhere || body.force != Float3{}) batch.held[root.island] = true;
  }
  const auto deal = [&](const std::vector<Tie>& ties, std::vector<std::uint32_t> Batch::*list) {
    for (const Tie& one : ties) {
      const Root& root = roots[sets.find(one.slot)];
      (batches[root.batch].*list).push_back(one.index);
      batches[root.batch].held[root.island] = true;
    }
  };
  deal(pairs, &Batch::pairs);
  deal(joints, &Batch::joints);
  return batches;
}

bool hold_at_border(Physics& physics, const std::vector<Batch>& batches, const Terrain* terrain) {
  if (terrain == nullptr || !terrain->residency()) return false;
  for_each_island(batches, [&](std::span<const BodyId> members, bool /*held*/) {
    const auto at_border = [&](BodyId id) {
      return meets_absent(terrain, physics.bodies[id].room);
    };
    if (std::ranges::none_of(members, at_border)) return;
    put_to_sleep(physics, members);
    for (const BodyId id : members) physics.bodies[id].force = physics.bodies[id].torque = {};
  });
  return retire_sleepers(physics);
}

void fall_asleep(Physics& physics, const std::vector<Batch>& batches) {
  for_each_island(batches, [&](std::span<const BodyId> members, bool held) {
    const auto is_tired = [&](BodyId id) {
      const Body& body = physics.bodies[id];
      // What nothing holds goes on drifting, however slowly.
      const bool idle = held || body.stands_still();
      return body.position.y < abyss || (body.can_sleep && body.still >= time_to_sleep && idle);
    };
    if (!std::ranges::all_of(members, is_tired)) return;
    put_to_sleep(physics, members);
    for (const BodyId id : members) bring_to_rest(physics, id);
  });
  for (const BodyId id : physics.awake) {
    Body& body = physics.bodies[id];
    if (body.mobility == Mobility::kinematic && body.stands_still()) {
      body.awake = body.unpaired = false;
    }
  }
  retire_sleepers(physics);
}

}  // namespace corrie
