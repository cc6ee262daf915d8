#include "fracture/buffeting.hpp"

#include "fracture/piece_shape.hpp"
#include "physics/stages.hpp"

namespace corrie {
namespace {

constexpr float water_density = 1000;  // kg/m^3

}  // namespace

// A buoy of volume V, of which a share s is under water, feels
//   lift = density * s V g,    drag = -density * s V * (sqrt(g / L) + |u| / 2L) * u,
// where u is its velocity through the water and L the piece's least width. The first term of the
// drag stands for the waves that it would make, and the second for its wake.
WaterForce water_force(const Physics& physics, BodyId id, const Cycle& water,
                       const Setting& setting) {
  const Body& body = physics.bodies[id];
  const Shape& shape = *physics.shapes[id];
  const VoxelSolid& solid = *shape.voxels;
  const Mat3 axes = body.rotation.matrix();
  const Float3 up = axes.back({0, 1, 0});
  const auto gravity = static_cast<float>(setting.constants.gravity);
  const float width = std::max(-2 * largest(-shape.extent.half()), solid.side);
  const float waves = std::sqrt(gravity / width);

  WaterForce lift;
  WaterForce drag;
  float displaced = 0;
  float resistance = 0;
  for (const VoxelSolid::Buoy& buoy : solid.buoys) {
    const Float3 arm = axes * (buoy.centre - shape.centre);
    const Vec3 at = body.position + arm.wide();
    const Current current = current_at(water, setting, at);
    const double height = length(scaled(up, buoy.size));
    const double wet =
        std::min(current.level, at.y + height / 2) - std::max(current.floor, at.y - height / 2);
    if (wet <= 0) continue;
    const float mass = water_density * buoy.volume * static_cast<float>(wet / height);
    const Float3 through = body.velocity_at(arm) - Float3::of(Vec3{current.east, 0, current.south});
    const float rate = mass * (waves + length(through) / (2 * width));
    lift.force.y += mass * gravity;
    lift.torque += cross(arm, {0, mass * gravity, 0});
    drag.force -= through * rate;
    drag.torque -= cross(arm, through * rate);
    displaced += mass;
    resistance += rate;
  }
  if (displaced == 0) return {};
  // A very light piece would be thrown further by each step than by the last.
  const float of_lift = std::min(1.F, 20 * solid.mass / displaced);
  const float of_drag = std::min(1.F, solid.mass / (2 * longest_step * resistance + 1e-20F));
  return {lift.force * of_lift + drag.force * of_drag,
          lift.torque * of_lift + drag.torque * of_drag};
}

void Buffeting::step(Physics& physics, const Surroundings& around) {
  const bool dry = water_.tiles.count() == 0;
  courses_.clear();
  for (const BodyId id : physics.awake) {
    if (physics.bodies[id].mobility == Mobility::dynamic && physics.shapes[id]->voxels) {
      courses_.push_back({id});
    }
  }
  const auto launch = [&](std::size_t n) {
    Course& course = courses_[n];
    Body& body = physics.bodies[course.id];
    if (!dry) {
      const WaterForce wet = water_force(physics, course.id, water_, setting_);
      body.force += wet.force;
      body.torque += wet.torque;
    }
    const Float3 fall = {0, -around.gravity * body.gravity_scale, 0};
    course.velocity = body.velocity + (fall + body.force * body.inverse_mass) * around.seconds;
    course.spin = body.spin;
  };
  around.jobs.for_each(courses_.size(), launch, dry ? 4096 : 16);

  const std::size_t known = physics.contacts.size();
  physics.step(around);
  if (!setting_.constants.shattering) return;

  // Each of these is twice an energy, for a unit mass. A blow has no more than the motion had or
  // has.
  for (const Course& course : courses_) {
    const Body& body = physics.bodies[course.id];
    if (!body.awake) continue;
    const auto vigour = [&](Float3 velocity, Float3 spin) {
      const Float3 turn = body.rotation.inverse() * spin;
      return squared(velocity) + dot(turn, physics.shapes[course.id]->inertia * turn);
    };
    const float change = vigour(body.velocity - course.velocity, body.spin - course.spin);
    const float before = vigour(course.velocity, course.spin);
    note(physics, course.id, std::min(change, std::max(before, vigour(body.velocity, body.spin))));
  }
  note_new_contacts(physics, std::span(physics.contacts).subspan(known));
}

// A piece that lies on the ground hardly moves, however hard it is hit. So it is also given the
// energy of the meeting: that of the reduced mass, at the speed at which the two closed.
void Buffeting::note_new_contacts(const Physics& physics, std::span<const Contact> contacts) {
  std::map<std::pair<Entity, Entity>, float> speeds;
  for (const Contact& contact : contacts) {
    if (!contact.a || contact.speed < least_breaking_speed) continue;
    speeds[{contact.a, contact.b}] = static_cast<float>(contact.speed);
  }
  if (speeds.empty()) return;
  for (const Pair& pair : physics.pairs) {
    if (pair.count == 0 || pair.sensor) continue;
    const Body& a = physics.bodies[pair.a];
    const Body& b = physics.bodies[pair.b];
    const auto met = speeds.find({a.owner, b.owner});
    if (met == speeds.end() || a.robot != nowhere || b.robot != nowhere) continue;
    for (const BodyId id : {pair.a, pair.b}) {
      const float own = physics.bodies[id].inverse_mass;
      if (own == 0 || !physics.shapes[id]->voxels) continue;
      note(physics, id, met->second * met->second * own / (a.inverse_mass + b.inverse_mass));
    }
  }
}

void Buffeting::note(const Physics& physics, BodyId id, float speed_squared) {
  const float severity = std::sqrt(speed_squared) / physics.shapes[id]->voxels->breaking_speed;
  if (!(severity > 1)) return;
  Blow& blow = blows_[id];
  blow = {physics.bodies[id].owner, std::max(blow.severity, severity)};
}

std::vector<Blow> Buffeting::blows() const {
  std::vector<Blow> all;
  all.reserve(blows_.size());
  for (const auto& [id, blow] : blows_) all.push_back(blow);
  return all;
}

}  // namespace corrie
