// The stages of a step, in their order.
#pragma once

#include <vector>

#include "physics/physics.hpp"

namespace corrie {

inline constexpr float longest_step = 1.F / 60;
inline constexpr float contact_margin = 0.02F;  // points this near count, even between still bodies

// Whole islands, which share nothing that moves with any other batch.
struct Batch {
  std::vector<BodyId> bodies;
  std::vector<std::uint32_t> pairs, joints;
  std::vector<std::uint32_t> island_ends;  // in `bodies`
  std::vector<std::uint32_t> overloaded;   // the joints that the step broke
  std::vector<bool> held;                  // for each island: whether it has a contact or a joint
};

// Brings the pairs and their manifolds up to date, and wakes what is about to be hit.
void find_contacts(Physics& physics, const Surroundings& around);
std::vector<Batch> find_islands(Physics& physics);
// Puts to sleep, with their speed, the islands that could reach a column of chunks that is not
// resident. If it returns true there were some, and the batches are out of date.
bool hold_at_border(Physics& physics, const std::vector<Batch>& batches, const Terrain* terrain);
// Moves the batch's bodies through the step.
void solve(Physics& physics, Batch& batch, const Surroundings& around, const Jobs& jobs);
void report_contacts(Physics& physics);
void fall_asleep(Physics& physics, const std::vector<Batch>& batches);

bool may_touch(const Collider& a, const Collider& b);

}  // namespace corrie
