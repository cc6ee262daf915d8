#include "physics/controllers.hpp"
#include "world/bodies.hpp"

namespace corrie {
namespace {

constexpr double least_steps = 3;  // a tick
constexpr double steps_a_second = 60;

template <class T>
void put(Entities& entities, Entity entity, const T& value) {
  if (T* own = entities.write<T>(entity)) *own = value;
}

}  // namespace

Placement placement_of(const Articulation& robot) {
  Placement placement = {robot.position, Quat::of(robot.rotation)};
  if (const std::vector<double>& u = robot.speeds; robot.mechanism->base > 0) {
    placement.velocity = Float3::of(Vec3{u[0], u[1], u[2]});
    placement.spin = Float3::of(Vec3{u[3], u[4], u[5]});
  }
  return placement;
}

RobotJoints joints_of(const Articulation& robot, const Robot& model, double gravity) {
  Posture posture;
  posture.take(robot);
  posture.factor(robot, 0);
  const std::span<const double> accelerations = posture.accelerations(robot, gravity);
  RobotJoints joints;
  for (std::size_t n = 0; n < robot.joints.size(); ++n) {
    const Articulation::Axis& joint = robot.joints[n];
    const std::size_t freedom = robot.mechanism->base + n;
    joints.all.push_back({model.links[robot.mechanism->joint_links[n]].joint, joint.position,
                          robot.speeds[freedom], joint.torque, accelerations[freedom],
                          joint.motor});
  }
  return joints;
}

BodyTurn::BodyTurn(Page<Bodies>& bodies, const Entities& entities, RealmIndex realm,
                   const Terrain& terrain)
    : realm_(realm) {
  const auto enlist = [&](auto& list, Entity entity, const auto& controller, Mobility needed) {
    const BodyId id = bodies->find(entity);
    if (id != nowhere && bodies->physics.bodies[id].mobility == needed)
      list.emplace_back(id, controller);
  };
  entities.query().in(realm).each([&](Entity entity, const Character& character) {
    enlist(characters_, entity, character, Mobility::kinematic);
  });
  entities.query().in(realm).each([&](Entity entity, const Vehicle& vehicle) {
    enlist(vehicles_, entity, vehicle, Mobility::dynamic);
  });
  const Physics& physics = bodies->physics;
  const auto stands = [&](const auto& one) {
    return is_idle(one.second, physics.bodies[one.first]);
  };
  const auto parked = [&](const auto& one) {
    return is_parked(one.second, physics, one.first, &terrain);
  };
  if (!physics.at_rest() || !std::ranges::all_of(characters_, stands) ||
      !std::ranges::all_of(vehicles_, parked)) {
    bodies_ = &bodies.write();
  }
}

void BodyTurn::run(Surroundings around, double tick_seconds, std::uint64_t ticks,
                   Buffeting* buffeting) {
  const double steps = std::max(least_steps, std::ceil(tick_seconds * steps_a_second - 1e-9));
  around.seconds = static_cast<float>(tick_seconds / steps);
  Physics& physics = bodies_->physics;
  for (std::uint64_t n = 0; n < ticks * static_cast<std::uint64_t>(steps); ++n) {
    for (auto& [id, character] : characters_) walk(character, physics, id, around);
    for (auto& [id, vehicle] : vehicles_) drive(vehicle, physics, id, around);
    if (physics.at_rest() && characters_.empty()) break;
    buffeting != nullptr ? buffeting->step(physics, around) : physics.step(around);
  }
  if (buffeting != nullptr) bodies_->blows = buffeting->blows();
  for (auto& [id, character] : characters_) character.jump = false;
}

void BodyTurn::publish(Entities& entities, double gravity) {
  Physics& physics = bodies_->physics;
  const auto show = [&](BodyId id) {
    const Body& body = physics.bodies[id];
    if (body.link != 0) return;
    const Articulation* robot = body.robot != nowhere ? &physics.robots[body.robot] : nullptr;
    const Placement now = robot != nullptr ? placement_of(*robot) : physics.placement(id);
    put(entities, body.owner, Position{now.position});
    put(entities, body.owner,
        Rotation{now.rotation.x, now.rotation.y, now.rotation.z, now.rotation.w});
    put(entities, body.owner, Velocity{now.velocity.wide()});
    put(entities, body.owner, AngularVelocity{now.spin.wide()});
    put(entities, body.owner, BodyState{!body.awake});
    if (robot != nullptr)
      put(entities, body.owner, joints_of(*robot, robot->mechanism->source, gravity));
  };
  for (const BodyId id : physics.awake) show(id);
  for (const BodyId id : std::exchange(physics.stopped, {})) show(id);
  for (const auto& [id, character] : characters_) {
    put(entities, physics.bodies[id].owner, character);
  }
  for (const auto& [id, vehicle] : vehicles_) put(entities, physics.bodies[id].owner, vehicle);
  for (const Entity owner : std::exchange(physics.broken, {})) {
    if (auto* joint = entities.write<Joint>(owner)) joint->broken = true;
  }
  for (const Contact& contact : std::exchange(physics.contacts, {})) entities.send(contact, realm_);
}

}  // namespace corrie
