#include "physics/physics.hpp"

#include <fmt/format.h>

#include <numeric>

#include "corrie/error.hpp"
#include "physics/stages.hpp"

namespace corrie {
namespace {

void check(const Placement& placement) {
  const Vec3 at = placement.position;
  if (!(std::abs(at.x) + std::abs(at.y) + std::abs(at.z) <= 3e12)) {
    throw Error(
        fmt::format("a body's position must be within 1e12 m, not [{}, {}, {}]", at.x, at.y, at.z));
  }
  const Quat q = placement.rotation;
  if (!std::isfinite(squared(placement.velocity) + squared(placement.spin) + squared(q.vector()) +
                     q.w)) {
    throw Error("a body's rotation, velocity or angular velocity is too large, or not a number");
  }
}

void check(const RigidBody& rigid) {
  if (!(rigid.mass >= 1e-6 && rigid.mass <= 1e15)) {
    throw Error(fmt::format("a body's mass must be from 1e-6 to 1e15 kg, not {}", rigid.mass));
  }
  if (!(rigid.linear_damping >= 0 && rigid.angular_damping >= 0 &&
        std::abs(rigid.gravity_scale) <= 1e3)) {
    throw Error("a body's damping or gravity_scale is out of range, or not a number");
  }
}

void assign(Body& body, const Shape& shape, const Placement& placement) {
  body.rotation = placement.rotation.normalised();
  body.position = placement.position + (body.rotation * shape.centre).wide();
  if (body.mobility == Mobility::fixed) return;
  body.velocity = capped(placement.velocity, top_speed);
  body.spin = capped(placement.spin, top_spin);
}

void assign(Body& body, const RigidBody& rigid) {
  body.mobility = rigid.kinematic ? Mobility::kinematic : Mobility::dynamic;
  body.inverse_mass = rigid.kinematic ? 0 : static_cast<float>(1 / rigid.mass);
  body.gravity_scale = static_cast<float>(rigid.gravity_scale);
  body.linear_damping = static_cast<float>(rigid.linear_damping);
  body.angular_damping = static_cast<float>(rigid.angular_damping);
  body.can_sleep = rigid.can_sleep;
}

template <class T>
std::uint32_t take_place(std::set<std::uint32_t>& free, std::vector<T>& all) {
  if (!free.empty()) return free.extract(free.begin()).value();
  all.emplace_back();
  return static_cast<std::uint32_t>(all.size() - 1);
}

// The shortest turn from x to the axis.
Quat frame_along(Float3 axis) {
  if (axis.x < -0.9999F) return {0, 1, 0, 0};
  return Quat{0, -axis.z, axis.y, 1 + axis.x}.normalised();
}

}  // namespace

void check_joint(const Joint& joint, bool to_itself) {
  if (to_itself) throw Error("a joint cannot join a body to itself");
  if (joint.lower > joint.upper) {
    throw Error(
        fmt::format("a joint's lower limit, {}, is above its upper, {}", joint.lower, joint.upper));
  }
  const Float3 axis = Float3::of(joint.axis);
  if (!(length(axis) > 1e-9F && length(axis) + length(Float3::of(joint.anchor)) < 1e6F &&
        length(Float3::of(joint.to_anchor)) < 1e9F)) {
    throw Error("a joint needs an axis that has a direction, and anchors near its bodies");
  }
}

Physics::Physics() : bodies{{.mobility = Mobility::fixed}}, shapes(1) {}

BodyId Physics::enter(const Body& body, ShapePtr shape) {
  const BodyId id = take_place(free_bodies, bodies);
  shapes.resize(bodies.size());
  bodies[id] = body;
  shapes[id] = std::move(shape);
  bodies[id].room = *new_room(id);
  broad_phase.insert(id, bodies[id].room);
  wake(id);
  return id;
}

BodyId Physics::add(const BodyOptions& options) {
  check(options.placement);
  Body body = {.owner = options.owner, .mobility = Mobility::fixed};
  if (options.rigid_body) {
    check(*options.rigid_body);
    assign(body, *options.rigid_body);
  }
  assign(body, *options.shape, options.placement);
  const BodyId id = enter(body, options.shape);
  if (!options.rigid_body) disturb(bodies[id].room);
  return id;
}

void Physics::place(BodyId id, const Placement& placement) {
  check(placement);
  Body& body = bodies[id];
  if (!body.yields()) disturb(body.room);
  assign(body, *shapes[id], placement);
  wake(id);
  refit(id);
  if (!body.yields()) disturb(body.room);
  for (auto [at, end] = joints_of.equal_range(id); at != end; ++at) {
    wake(joints[at->second].a);
    wake(joints[at->second].b);
  }
}

void Physics::set(BodyId id, const RigidBody& rigid_body) {
  check(rigid_body);
  if (bodies[id].mobility == Mobility::fixed) return;
  disturb(bodies[id].room);
  assign(bodies[id], rigid_body);
}

void Physics::push(BodyId id, Float3 impulse, Float3 arm) {
  Body& body = bodies[id];
  if (body.mobility != Mobility::dynamic) return;
  const Mat3 inverse = body.rotation.matrix().turn(shapes[id]->inverse_inertia);
  body.velocity = capped(body.velocity + impulse * body.inverse_mass, top_speed);
  body.spin = capped(body.spin + inverse * cross(arm, impulse) * body.inverse_mass, top_spin);
  wake(id);
  refit(id);
}

void Physics::remove(BodyId id) {
  for (auto at = joints_of.find(id); at != joints_of.end(); at = joints_of.find(id)) {
    unjoin(at->second);
  }
  disturb(bodies[id].room);
  broad_phase.erase(id, bodies[id].room);
  bodies[id].mobility = Mobility::leaving;
  leaving.push_back(id);
}

Placement Physics::placement(BodyId id) const {
  const Body& body = bodies[id];
  return {body.position - (body.rotation * shapes[id]->centre).wide(), body.rotation, body.velocity,
          body.spin};
}

std::uint32_t Physics::join(BodyId body, BodyId to, const Joint& joint, Entity owner) {
  check_joint(joint, body == to);
  const Float3 axis = Float3::of(joint.axis);
  const Body& a = bodies[to];
  const Body& b = bodies[body];
  Coupling made = {
      .owner = owner, .a = to, .b = body, .kind = static_cast<std::uint32_t>(joint.kind)};
  made.on_b = Float3::of(joint.anchor) - shapes[body]->centre;
  made.frame_b = frame_along(unit(axis));
  made.frame_a = a.rotation.inverse() * b.rotation * made.frame_b;
  made.anchor = b.position + (b.rotation * made.on_b).wide();
  if (joint.kind == JointKind::distance) {
    made.anchor = to == terrain_body
                      ? joint.to_anchor
                      : placement(to).position + (a.rotation * Float3::of(joint.to_anchor)).wide();
    made.lower = made.upper = length(Float3::of(b.position - made.anchor) + b.rotation * made.on_b);
  }
  made.on_a = a.rotation.inverse() * Float3::of(made.anchor - position(to, made.anchor));

  const std::uint32_t index = take_place(free_joints, joints);
  joints[index] = made;
  joints_of.emplace(body, index);
  if (to != terrain_body) joints_of.emplace(to, index);
  adjust(index, joint);
  for (const BodyId id : {body, to}) bodies[id].stale = bodies[id].awake;
  return index;
}

void Physics::adjust(std::uint32_t index, const Joint& joint) {
  joints[index].take_settings(joint);
  wake(joints[index].a);
  wake(joints[index].b);
}

void Physics::unjoin(std::uint32_t index) {
  for (const BodyId id : {joints[index].a, joints[index].b}) {
    wake(id);
    auto [at, end] = joints_of.equal_range(id);
    while (at != end) at = at->second == index ? joints_of.erase(at) : std::next(at);
  }
  joints[index] = {};
  free_joints.insert(index);
}

std::uint32_t Physics::add(Articulation robot, Entity owner) {
  check({robot.position, Quat::of(robot.rotation)});
  const auto unused = [](const Articulation& other) { return !other.mechanism; };
  const auto index =
      static_cast<std::uint32_t>(std::ranges::find_if(robots, unused) - robots.begin());
  if (index == robots.size()) robots.emplace_back();
  for (std::uint32_t link = 0; const ShapePtr& shape : robot.mechanism->shapes) {
    const Body body = {.position = robot.position,
                       .owner = owner,
                       .mobility = Mobility::link,
                       .robot = index,
                       .link = link++};
    if (shape) robot.bodies.push_back(enter(body, shape));
  }
  robots[index] = std::move(robot);
  repose(index);
  return index;
}

void Physics::repose(std::uint32_t index) {
  const Articulation& robot = robots[index];
  check({robot.position, Quat::of(robot.rotation)});
  Posture posture;
  pose_links(index, posture);
  for (const BodyId id : robot.bodies) {
    wake(id);
    refit(id);
  }
}

void Physics::pose_links(std::uint32_t index, Posture& posture) {
  const Articulation& robot = robots[index];
  posture.take(robot);
  for (const BodyId id : robot.bodies) {
    Body& body = bodies[id];
    const Posture::Link& link = posture.links[body.link];
    const Double3 centre = link.origin + link.rotation * Double3::of(shapes[id]->centre);
    body.position = robot.position + centre.wide();
    body.rotation = Quat::of(link.rotation);
    body.velocity =
        capped(Float3::of(link.velocity.linear + cross(link.velocity.angular, centre)), top_speed);
    body.spin = capped(Float3::of(link.velocity.angular), top_spin);
  }
}

void Physics::remove_robot(std::uint32_t index) {
  for (const BodyId id : robots[index].bodies) remove(id);
  robots[index] = Articulation();
}

void Physics::wake(BodyId id) {
  const auto rouse = [this](BodyId one) {
    Body& body = bodies[one];
    if (!body.awake) awake.push_back(one);
    body.awake = body.unpaired = true;
    body.island = nowhere;
    body.still = 0;
  };
  if (bodies[id].mobility <= Mobility::fixed) return;
  if (bodies[id].island == nowhere) return rouse(id);
  Island island = std::move(islands.extract(bodies[id].island).mapped());
  for (const BodyId member : island.bodies) rouse(member);
  for (Pair& pair : island.pairs) pair.shelf = static_cast<std::uint32_t>(shelves.size());
  pairs.insert(pairs.end(), island.pairs.begin(), island.pairs.end());
  shelves.push_back(std::move(island.manifolds));
}

void Physics::disturb(const Extent& region) {
  std::vector<BodyId> near;
  broad_phase.for_each(region.grown(contact_margin), [&](BodyId id) { near.push_back(id); });
  std::ranges::sort(near);
  for (const BodyId id : near) {
    wake(id);
    bodies[id].stale = bodies[id].awake;
  }
}

bool Physics::any_near(const Extent& region) const {
  bool any = false;
  broad_phase.for_each(region.grown(contact_margin), [&](BodyId /*id*/) { any = true; });
  return any;
}

std::vector<std::uint32_t> Physics::joints_awake() const {
  std::vector<std::uint32_t> found;
  if (joints.size() <= 8 * awake.size()) {
    found.resize(joints.size());
    std::iota(found.begin(), found.end(), 0U);
    return found;
  }
  for (const BodyId id : awake) {
    for (auto [at, end] = joints_of.equal_range(id); at != end; ++at) found.push_back(at->second);
  }
  std::ranges::sort(found);
  found.erase(std::ranges::unique(found).begin(), found.end());
  return found;
}

Extent Physics::extent(BodyId id) const {
  const Shape& shape = *shapes[id];
  const Float3 reach = {shape.reach, shape.reach, shape.reach};
  if (shape.sway == 0) return {-reach, reach};
  const Frame frame = {bodies[id].rotation.matrix(), {}};
  if (shape.pieces.size() == 1 && shape.pieces[0].round())
    return shape.pieces[0].in(frame).extent();
  const Extent box = shape.extent.in(frame);
  return {greater(box.low, -reach), lesser(box.high, reach)};
}

std::optional<Extent> Physics::new_room(BodyId id) const {
  const Body& body = bodies[id];
  const Shape& shape = *shapes[id];
  const Float3 travel = body.velocity * longest_step;
  const float sway = shape.sway * std::min(length(body.spin) * longest_step, 1.F);
  const Extent needed = extent(id).swept(travel).grown(contact_margin / 2 + sway).at(body.position);
  if (body.room.holds(needed) && largest(body.room.half()) < 2 * largest(needed.half())) {
    return std::nullopt;
  }
  const float size = std::min(shape.reach, 1.F);
  return needed.swept(capped(travel * 3, size / 2)).grown(size * 0.06F);
}

void Physics::set_room(BodyId id, const Extent& room) {
  broad_phase.move(id, bodies[id].room, room);
  bodies[id].room = room;
  bodies[id].unpaired = bodies[id].awake;
}

void Physics::refit(BodyId id) {
  if (const std::optional<Extent> room = new_room(id)) set_room(id, *room);
}

}  // namespace corrie
