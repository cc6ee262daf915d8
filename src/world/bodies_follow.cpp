#include <fmt/format.h>

#include "core/binary.hpp"
#include "core/reader.hpp"
#include "core/text.hpp"
#include "corrie/error.hpp"
#include "corrie/movement.hpp"
#include "physics/controllers.hpp"
#include "world/bodies.hpp"

namespace corrie {
namespace {

template <class T>
T or_default(const T* value) {
  return value != nullptr ? *value : T{};
}

Placement placement_of(Vec3 position, Rotation rotation, Vec3 velocity, Vec3 spin) {
  const auto within = [](Vec3 v, double most) {
    return Float3::of(
        capped(lesser(greater(Double3::of(v), {-1e9, -1e9, -1e9}), {1e9, 1e9, 1e9}), most));
  };
  return {position, Quat::of(rotation).normalised(), within(velocity, top_speed),
          within(spin, top_spin)};
}

Placement wanted_placement(const Entities& entities, Entity entity, bool moving) {
  return placement_of(or_default(entities.get<Position>(entity)),
                      or_default(entities.get<Rotation>(entity)),
                      or_default(moving ? entities.get<Velocity>(entity) : nullptr),
                      or_default(moving ? entities.get<AngularVelocity>(entity) : nullptr));
}

RigidBody as_walked(RigidBody rigid, const Character* character) {
  rigid.kinematic = rigid.kinematic || character != nullptr;
  return rigid;
}

// As alike as rounding leaves them.
bool alike(const Placement& a, const Placement& b) {
  const auto near = [](Float3 u, Float3 v) { return squared(u - v) <= 1e-12F * squared(u); };
  const Double3 place = Double3::of(a.position);
  return largest(absolute(place - Double3::of(b.position))) <=
             1e-9 + 1e-15 * largest(absolute(place)) &&
         squared((a.rotation.inverse() * b.rotation).vector()) < 1e-12F &&
         near(a.velocity, b.velocity) && near(a.spin, b.spin);
}

void assign(Articulation& robot, const Placement& placement) {
  robot.position = placement.position;
  robot.rotation = Quaternion<double>::of(placement.rotation).normalised();
  for (int n = 0; n < robot.mechanism->base; ++n) {
    robot.speeds[n] = n < 3 ? placement.velocity[n] : placement.spin[n - 3];
  }
}

// Returns whether anything differed.
bool assign(Articulation& robot, const Robot& model, const RobotJoints& given) {
  Names names;
  for (const int link : robot.mechanism->joint_links) names.emplace_back(model.links[link].joint);
  bool differed = false;
  const auto take = [&](double& own, double value) {
    if (!std::isfinite(value)) throw Error("a robot's joint is set to what is not a number");
    differed = std::exchange(own, value) != value || differed;
  };
  for (const RobotJoint& joint : given.all) {
    const auto n = static_cast<std::size_t>(std::ranges::find(names, joint.name) - names.begin());
    if (n == names.size()) {
      throw Error(fmt::format("the robot has no moving joint {}{}", quote(joint.name),
                              suggestion(joint.name, names)));
    }
    take(robot.joints[n].position, joint.position);
    take(robot.speeds[robot.mechanism->base + n], joint.velocity);
    take(robot.joints[n].torque, joint.torque);
    take(robot.joints[n].motor.speed, joint.motor.speed);
    take(robot.joints[n].motor.force, joint.motor.force);
  }
  return differed;
}

template <class T>
bool same(const T& a, const T& b) {
  return equal(*type_of<T>(), &a, &b);
}

}  // namespace

const Bodies& Follower::bodies() const {
  static const Bodies none;
  return page_ ? *page_ : none;
}

Bodies& Follower::write() {
  if (!page_) page_ = make_page<Bodies>();
  return page_.write();
}

bool Follower::is_here(Entity entity) const {
  return entities_.alive(entity) && entities_.realm_of(entity) == realm_;
}

void Follower::replace(Entity entity, BodyId id) {
  const auto known = bodies().ids.find(entity.id());
  if (known != bodies().ids.end() && known->second == id) return;
  const BodyId old = bodies().find(entity);
  Bodies& own = write();
  own.ids[entity.id()] = id;
  own.rejoin = true;
  if (old == nowhere) return;
  const std::uint32_t robot = own.physics.bodies[old].robot;
  robot != nowhere ? own.physics.remove_robot(robot) : own.physics.remove(old);
}

void Follower::forget(Entity entity) {
  if (!bodies().ids.contains(entity.id())) return;
  replace(entity, nowhere);
  write().ids.erase(entity.id());
}

void Follower::forget_the_gone() {
  std::vector<std::pair<BodyId, Entity>> gone;
  for (const auto& [number, id] : bodies().ids) {
    const Entity entity(number);
    if (!is_here(entity) || entities_.get<BodyState>(entity) == nullptr)
      gone.emplace_back(id, entity);
  }
  std::ranges::sort(gone);
  for (const auto& [id, entity] : gone) forget(entity);
}

void Follower::keep_going(Entity entity, FunctionRef<void()> work) {
  try {
    work();
  } catch (const Error& error) {
    if (failure_) return;
    failure_ =
        std::make_exception_ptr(Error(fmt::format("in entity {}, {}", entity.id(), error.what())));
  }
}

void Follower::follow_body(Entity entity, const ShapePtr& shape, const RigidBody* rigid) {
  const Placement wanted = wanted_placement(entities_, entity, rigid != nullptr);
  const BodyId id = bodies().find(entity);
  const auto fits = [&](const Physics& physics) {
    const Body& body = physics.bodies[id];
    return physics.shapes[id]->hash == shape->hash && body.robot == nowhere &&
           (body.mobility != Mobility::fixed) == (rigid != nullptr);
  };
  if (id == nowhere || !fits(bodies().physics)) {
    return replace(entity, write().physics.add(
                               {shape, wanted,
                                rigid != nullptr ? std::optional(*rigid) : std::nullopt, entity}));
  }
  if (rigid != nullptr && !bodies().physics.bodies[id].obeys(*rigid))
    write().physics.set(id, *rigid);
  if (!alike(wanted, bodies().physics.placement(id))) write().physics.place(id, wanted);
}

void Follower::follow_robot(Entity entity, const Robot& model, bool same_model) {
  const BodyId id = bodies().find(entity);
  std::uint32_t index = id != nowhere ? bodies().physics.bodies[id].robot : nowhere;
  const bool known = index != nowhere &&
                     (same_model || same(model, bodies().physics.robots[index].mechanism->source));
  Articulation robot = known ? bodies().physics.robots[index]
                             : Articulation(std::make_shared<const Mechanism>(model));
  const RobotJoints given = or_default(entities_.get<RobotJoints>(entity));
  const Placement wanted = wanted_placement(entities_, entity, !model.fixed);
  const bool moved = !known || !alike(wanted, placement_of(robot));
  if (moved) assign(robot, wanted);
  const bool differed = assign(robot, model, given);
  if (!known) {
    index = write().physics.add(std::move(robot), entity);
    replace(entity, bodies().physics.robots[index].bodies[0]);
  } else if (moved || differed) {
    write().physics.robots[index] = std::move(robot);
    write().physics.repose(index);
  }
  const RobotJoints shown = joints_of(bodies().physics.robots[index], model, gravity_);
  if (!same(shown, given)) entities_.add(entity, shown);
}

// What the grid moves is a fixed body, which follows it.
void Follower::follow_row(Entity entity) {
  if (!bodies().ids.contains(entity.id())) replace(entity, nowhere);
  const bool ours = entities_.get<Mover>(entity) == nullptr;
  if (const auto* model = entities_.get<Robot>(entity); model != nullptr && ours) {
    return follow_robot(entity, *model, false);
  }
  if (entities_.get<PieceVoxels>(entity) != nullptr) return follow_piece(entity, false);
  std::optional<RigidBody> rigid;
  if (const auto* own = entities_.get<RigidBody>(entity); own != nullptr && ours) {
    rigid = as_walked(*own, entities_.get<Character>(entity));
  }
  const ShapePtr& shape =
      shapes_.of(flavours_, or_default(entities_.get<FlavourId>(entity)), rigid.has_value());
  shape ? follow_body(entity, shape, rigid ? &*rigid : nullptr) : replace(entity, nowhere);
}

// New orders may set it going.
void Follower::follow_sleep(Entity entity) {
  const BodyId id = bodies().find(entity);
  if (id == nowhere) return;
  const bool asleep = entities_.get<BodyState>(entity)->asleep;
  const bool steered =
      entities_.get<Character>(entity) != nullptr || entities_.get<Vehicle>(entity) != nullptr;
  if (const Body& body = bodies().physics.bodies[id];
      !body.awake && body.mobility != Mobility::fixed && (steered || !asleep))
    write().physics.wake(id);
  if (asleep == bodies().physics.bodies[id].awake)
    entities_.write<BodyState>(entity)->asleep = !asleep;
}

// A joint waits while either of its bodies is missing.
void Follower::follow_joint(Entity entity, const Joint* joint) {
  const auto plain = [&](Entity owner) {
    const BodyId id = bodies().find(owner);
    return id != nowhere && bodies().physics.bodies[id].robot == nowhere ? id : nowhere;
  };
  BodyId body = nowhere;
  BodyId to = nowhere;
  Hash made_from = 0;
  if (joint != nullptr && !joint->broken) {
    body = plain(joint->body ? joint->body : entity);
    to = joint->to ? plain(joint->to) : terrain_body;
    Hasher hasher;
    for (const Vec3 v : {joint->anchor, joint->axis, joint->to_anchor}) hasher.add(v.x, v.y, v.z);
    made_from = hasher.add(joint->kind, body, to).result();
  }
  const bool wanted = body != nowhere && to != nowhere;
  const auto at = bodies().joint_ids.find(entity.id());
  const bool listed = at != bodies().joint_ids.end();
  // One that broke, or lost a body, has left its place to be taken by another.
  if (listed && at->second != nowhere && bodies().physics.joints[at->second].owner == entity) {
    const std::uint32_t index = at->second;
    Coupling made = bodies().physics.joints[index];
    if (wanted && made.made_from == made_from) {
      if (made.take_settings(*joint)) write().physics.adjust(index, *joint);
      return;
    }
    write().physics.unjoin(index);
  }
  if (joint == nullptr && listed) write().joint_ids.erase(entity.id());
  if (joint != nullptr && !listed) write().joint_ids[entity.id()] = nowhere;
  if (!wanted) return;
  const std::uint32_t index = write().physics.join(body, to, *joint, entity);
  write().physics.joints[index].made_from = made_from;
  write().joint_ids[entity.id()] = index;
}

void Follower::follow_joints(std::uint64_t since) {
  const std::size_t count = rows().with<Joint>().count();
  if (count == bodies().joint_ids.size() &&
      (count == 0 || (!bodies().rejoin && rows().since(since).changed<Joint>().count() == 0))) {
    return;
  }
  std::vector<std::pair<std::uint32_t, Entity>> gone;
  for (const auto& [number, index] : bodies().joint_ids) {
    const Entity owner(number);
    if (!is_here(owner) || entities_.get<Joint>(owner) == nullptr) gone.emplace_back(index, owner);
  }
  std::ranges::sort(gone);
  for (const auto& [index, owner] : gone) follow_joint(owner, nullptr);
  rows().each([&](Entity entity, const Joint& joint) {
    keep_going(entity, [&] { follow_joint(entity, &joint); });
  });
  if (bodies().rejoin) write().rejoin = false;
}

void Follower::follow(Entity entity) {
  if (!is_here(entity)) {
    follow_joint(entity, nullptr);
    return forget(entity);
  }
  const auto* joint = entities_.get<Joint>(entity);
  const bool solid = entities_.get<BodyState>(entity) != nullptr;
  const bool is_piece = entities_.get<PieceVoxels>(entity) != nullptr;
  if (solid && !is_piece && entities_.get<Robot>(entity) == nullptr &&
      entities_.get<RigidBody>(entity) != nullptr &&
      flavours_.get<Collider>(or_default(entities_.get<FlavourId>(entity))) == nullptr) {
    throw Error("a rigid_body needs a flavour that has a collider");
  }
  if (const auto* vehicle = entities_.get<Vehicle>(entity)) check(*vehicle);
  if (joint != nullptr && !joint->broken) {
    const Entity body = joint->body ? joint->body : entity;
    check_joint(*joint, body == joint->to);
    for (const Entity end : {body, joint->to}) {
      if (entities_.get<Robot>(end) != nullptr) {
        throw Error(fmt::format("entity {} is a robot, which cannot take a joint", end.id()));
      }
      if (is_here(end) && entities_.get<BodyState>(end) == nullptr) {
        throw Error(fmt::format(
            "a joint joins entities that have colliders, and entity {} has none", end.id()));
      }
    }
  }
  if (solid && is_piece) follow_piece(entity, true);
  solid ? follow_row(entity) : forget(entity);
  follow_joint(entity, joint);
  follow_sleep(entity);
}

// Most rows that were written were written by the last tick, and agree with their bodies.
std::vector<Entity> Follower::changed_since(std::uint64_t since) const {
  std::vector<Entity> changed;
  const auto note = [&](Entity entity) { changed.push_back(entity); };
  const auto solid = [&] { return Query(rows().since(since).with<BodyState>()); };
  const Physics& physics = bodies().physics;
  solid().changed<Position, Rotation, Velocity, AngularVelocity, RigidBody>().each(
      [&](Entity entity, const Position& position, const Rotation& rotation,
          const Velocity& velocity, const AngularVelocity& spin, const RigidBody& rigid,
          const Character* character) {
        const BodyId id = bodies().find(entity);
        if (id == nowhere || !physics.bodies[id].obeys(as_walked(rigid, character)) ||
            !alike(placement_of(position, rotation, velocity, spin), physics.placement(id))) {
          note(entity);
        }
      });
  solid().without<RigidBody, Robot>().changed<Position, Rotation, BodyState>().each(note);
  solid().changed<Robot>().each(note);
  solid().changed<FlavourId>().each(note);
  return changed;
}

void Follower::follow(std::uint64_t since) {
  const std::size_t solid = rows().with<BodyState>().count();
  if (solid == 0 && !page_) return;

  const Hash census = Hasher()
                          .add(flavours_.hash(), gravity_, rows().with<Character>().count(),
                               solid - rows().with<BodyState, RigidBody>().count())
                          .result();
  std::vector<Entity> changed;
  if (census != bodies().census) {
    rows().with<BodyState>().each([&](Entity entity) { changed.push_back(entity); });
    write().census = census;
  }
  // Whether or not all are followed, the new come in one order.
  const std::vector<Entity> written = changed_since(since);
  changed.insert(changed.begin(), written.begin(), written.end());
  for (const Entity entity : changed) keep_going(entity, [&] { follow_row(entity); });

  changed.clear();
  rows()
      .since(since)
      .with<BodyState, Robot>()
      .without<Mover>()
      .changed<Position, Rotation, Velocity, AngularVelocity, RobotJoints>()
      .each([&](Entity entity) { changed.push_back(entity); });
  for (const Entity entity : changed) {
    keep_going(entity, [&] { follow_robot(entity, *entities_.get<Robot>(entity), true); });
  }

  changed.clear();
  rows().since(since).with<BodyState>().changed<PieceVoxels>().each(
      [&](Entity entity) { changed.push_back(entity); });
  for (const Entity entity : changed) keep_going(entity, [&] { follow_piece(entity, true); });
  if (solid != bodies().ids.size()) forget_the_gone();
  follow_joints(since);
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

}  // namespace corrie
