#include "physics/queries.hpp"
#include "physics/stages.hpp"

namespace corrie {
namespace {

// A batch as large as this is worth all the threads.
constexpr std::size_t large_batch = 1500;

struct Course {
  Vec3 position;
  Float3 velocity;
};

void solve_batches(Physics& physics, std::vector<Batch>& batches, const Surroundings& around) {
  std::vector<Batch*> small;
  for (Batch& batch : batches) {
    if (batch.pairs.size() + batch.joints.size() < large_batch) {
      small.push_back(&batch);
    } else {
      solve(physics, batch, around, around.jobs);
    }
  }
  around.jobs.for_each(small.size(),
                       [&](std::size_t n) { solve(physics, *small[n], around, Jobs()); });
}

void move_kinematic(Body& body, float seconds) {
  body.position = body.position + body.velocity.wide() * seconds;
  if (body.spin == Float3{}) return;
  body.rotation = (Quat::turning(body.spin * seconds) * body.rotation).normalised();
}

// Contacts were sought along the path that a body meant to take. One that was knocked far off it,
// or that spins fast, may have crossed something that it had no contact with, and goes back to the
// near side.
void undo_tunnelling(Physics& physics, BodyId id, const Course& course,
                     const Surroundings& around) {
  Body& body = physics.bodies[id];
  const Shape& shape = *physics.shapes[id];
  const Float3 path = Float3::of(body.position - course.position);
  const float safe = shape.thickness * shape.thickness;
  const float swing = shape.sway * around.seconds;
  if (squared(body.spin) * swing * swing < safe &&
      (squared(path) < safe || squared(path - course.velocity * around.seconds) < safe)) {
    return;
  }
  if (shape.source.sensor) return;
  const Sieve fixed = {.mask = shape.source.mask, .layer = shape.source.layer, .fixed_only = true};
  const auto hit =
      cast_ray(physics, around.terrain, course.position, unit(path), length(path), fixed);
  if (!hit) return;
  body.position =
      course.position + (unit(path) * std::max(hit->distance - shape.thickness, 0.F)).wide();
}

void finish_moving(Physics& physics, const std::vector<Course>& courses,
                   const Surroundings& around) {
  const std::vector<BodyId>& awake = physics.awake;
  std::vector<std::optional<Extent>> rooms(awake.size());
  around.jobs.for_each(
      awake.size(),
      [&](std::size_t n) {
        Body& body = physics.bodies[awake[n]];
        if (body.mobility == Mobility::kinematic) move_kinematic(body, around.seconds);
        if (body.mobility == Mobility::dynamic)
          undo_tunnelling(physics, awake[n], courses[n], around);
        body.force = body.torque = {};
        body.stale = false;
        rooms[n] = physics.new_room(awake[n]);
      },
      512);
  for (std::size_t n = 0; n < awake.size(); ++n) {
    if (rooms[n]) physics.set_room(awake[n], *rooms[n]);
  }
}

void break_joints(Physics& physics, const std::vector<Batch>& batches) {
  for (const Batch& batch : batches) {
    for (const std::uint32_t index : batch.overloaded) {
      physics.broken.push_back(physics.joints[index].owner);
      physics.unjoin(index);
    }
  }
}

}  // namespace

void Physics::step(const Surroundings& around) {
  if (at_rest()) return;
  find_contacts(*this, around);
  std::vector<Batch> batches = find_islands(*this);
  if (hold_at_border(*this, batches, around.terrain)) batches = find_islands(*this);
  std::vector<Course> courses;
  courses.reserve(awake.size());
  for (const BodyId id : awake) courses.push_back({bodies[id].position, bodies[id].velocity});
  solve_batches(*this, batches, around);
  finish_moving(*this, courses, around);
  report_contacts(*this);
  break_joints(*this, batches);
  fall_asleep(*this, batches);
}

}  // namespace corrie
