#include <fmt/format.h>

#include "core/binary.hpp"
#include "core/reader.hpp"
#include "core/text.hpp"
#include "corrie/error.hpp"
#include "world/bodies.hpp"

namespace corrie {
namespace {

template <class T>
T or_default(const T* value) {
  return value != nullptr ? *value : T{};
}

Placement wanted_placement(const Entities& entities, Entity entity, bool moving) {
  Placement wanted = {or_default(entities.get<Position>(entity)),
                      Quat::of(or_default(entities.get<Rotation>(entity))).normalised()};
  if (!moving) return wanted;
  const auto within = [](Vec3 v, double most) {
    return Float3::of(
        capped(lesser(greater(Double3::of(v), {-1e9, -1e9, -1e9}), {1e9, 1e9, 1e9}), most));
  };
  wanted.velocity = within(or_default(entities.get<Velocity>(entity)), top_speed);
  wanted.spin = within(or_default(entities.get<AngularVelocity>(entity)), top_spin);
  return wanted;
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

void FlavourShapes::renew(const Flavours& flavours) {
  if (&flavours.catalogue() == &flavours_.catalogue()) return;
  std::vector<std::array<ShapePtr, 2>> shapes(flavours.size() + 1);
  bool any = false;
  for (FlavourId id = {1}; id.number <= flavours.size(); ++id.number) {
    const auto* collider = flavours.get<Collider>(id);
    any = any || collider != nullptr || flavours.get<Robot>(id) != nullptr;
    if (collider == nullptr) continue;
    // Flavours that inherit a collider share it, as does one that an edit left alone.
    const auto reuse = [&](const Flavours& from, const std::vector<std::array<ShapePtr, 2>>& made) {
      for (FlavourId other = {1}; other.number < made.size(); ++other.number) {
        if (made[other.number][0] && from.get<Collider>(other) == collider)
          shapes[id.number] = made[other.number];
      }
    };
    reuse(flavours_, shapes_);
    reuse(flavours, shapes);
    try {
      if (!shapes[id.number][0])
        shapes[id.number][0] = std::make_shared<const Shape>(*collider, false);
    } catch (const Error& error) {
      const Value* given = flavours.definition(id).find("collider");
      fail_at(given != nullptr ? given->place() : Place(),
              fmt::format("in flavour {}, {}", quote(flavours.name(id)), error.what()));
    }
  }
  flavours_ = flavours;
  shapes_ = std::move(shapes);
  any_ = any;
}

bool FlavourShapes::any_in(const Flavours& flavours) {
  renew(flavours);
  return any_;
}

const ShapePtr& FlavourShapes::of(const Flavours& flavours, FlavourId flavour, bool moving) {
  static const ShapePtr none;
  if (!any_in(flavours) || flavour.number >= shapes_.size()) return none;
  auto& [whole, split] = shapes_[flavour.number];
  if (!whole || !moving || !has_mesh(whole->source)) return whole;
  if (!split) split = std::make_shared<const Shape>(whole->source, true);
  return split;
}

Bodies::Bodies(Physics loaded) : physics(std::move(loaded)) {
  for (BodyId id = 1; id < physics.bodies.size(); ++id) {
    const Body& body = physics.bodies[id];
    if (body.present() && body.link == 0) ids[body.owner.id()] = id;
  }
  for (std::uint32_t index = 0; index < physics.joints.size(); ++index) {
    if (physics.joints[index].owner) joint_ids[physics.joints[index].owner.id()] = index;
  }
}

BodyId Bodies::find(Entity entity) const {
  const auto at = ids.find(entity.id());
  return at != ids.end() ? at->second : nowhere;
}

std::size_t Bodies::count() const {
  return std::ranges::count_if(physics.bodies, [](const Body& body) {
    return body.mobility > Mobility::fixed && body.link == 0;
  });
}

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

void Follower::drop(Entity entity) {
  const BodyId id = bodies().find(entity);
  if (id == nowhere) return;
  Bodies& own = write();
  own.ids.erase(entity.id());
  const std::uint32_t robot = own.physics.bodies[id].robot;
  robot != nowhere ? own.physics.remove_robot(robot) : own.physics.remove(id);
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
    const BodyId made = write().physics.add(
        {shape, wanted, rigid != nullptr ? std::optional(*rigid) : std::nullopt, entity});
    drop(entity);
    write().ids[entity.id()] = made;
    return;
  }
  if (rigid != nullptr && !bodies().physics.bodies[id].obeys(*rigid))
    write().physics.set(id, *rigid);
  if (!alike(wanted, bodies().physics.placement(id))) write().physics.place(id, wanted);
}

void Follower::follow_robot(Entity entity, const Robot& model) {
  const BodyId id = bodies().find(entity);
  std::uint32_t index = id != nowhere ? bodies().physics.bodies[id].robot : nowhere;
  const bool known =
      index != nowhere && same(model, bodies().physics.robots[index].mechanism->source);
  Articulation robot = known ? bodies().physics.robots[index]
                             : Articulation(std::make_shared<const Mechanism>(model));
  const RobotJoints given = or_default(entities_.get<RobotJoints>(entity));
  const Placement wanted = wanted_placement(entities_, entity, !model.fixed);
  const bool moved = !known || !alike(wanted, placement_of(robot));
  if (moved) assign(robot, wanted);
  const bool differed = assign(robot, model, given);
  if (!known) {
    index = write().physics.add(std::move(robot), entity);
    drop(entity);
    write().ids[entity.id()] = bodies().physics.robots[index].bodies[0];
  } else if (moved || differed) {
    write().physics.robots[index] = std::move(robot);
    write().physics.repose(index);
  }
  const RobotJoints shown = joints_of(bodies().physics.robots[index], model, gravity_);
  if (!same(shown, given)) entities_.add(entity, shown);
}

void Follower::follow_row(Entity entity) {
  if (const auto* model = entities_.get<Robot>(entity)) return follow_robot(entity, *model);
  std::optional<RigidBody> rigid;
  if (const auto* own = entities_.get<RigidBody>(entity)) rigid = *own;
  if (rigid && entities_.get<Character>(entity) != nullptr) rigid->kinematic = true;
  const ShapePtr& shape =
      shapes_.of(flavours_, or_default(entities_.get<FlavourId>(entity)), rigid.has_value());
  shape ? follow_body(entity, shape, rigid ? &*rigid : nullptr) : drop(entity);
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
  if (const auto at = bodies().joint_ids.find(entity.id()); at != bodies().joint_ids.end()) {
    const std::uint32_t index = at->second;
    Coupling made = bodies().physics.joints[index];
    if (made.owner == entity && wanted && made.made_from == made_from) {
      if (made.take_settings(*joint)) write().physics.adjust(index, *joint);
      return;
    }
    if (made.owner == entity) write().physics.unjoin(index);
    write().joint_ids.erase(entity.id());
  }
  if (!wanted) return;
  const std::uint32_t index = write().physics.join(body, to, *joint, entity);
  write().physics.joints[index].made_from = made_from;
  write().joint_ids[entity.id()] = index;
}

void Follower::follow_joints() {
  for (std::size_t n = 0; n < bodies().physics.joints.size(); ++n) {
    const Entity owner = bodies().physics.joints[n].owner;
    if (owner && (!is_here(owner) || entities_.get<Joint>(owner) == nullptr))
      follow_joint(owner, nullptr);
  }
  rows().each([&](Entity entity, const Joint& joint) { follow_joint(entity, &joint); });
}

void Follower::follow(Entity entity) {
  if (!is_here(entity)) {
    follow_joint(entity, nullptr);
    return drop(entity);
  }
  const auto* joint = entities_.get<Joint>(entity);
  const bool solid = entities_.get<BodyState>(entity) != nullptr;
  if (solid && entities_.get<Robot>(entity) == nullptr &&
      entities_.get<RigidBody>(entity) != nullptr &&
      flavours_.get<Collider>(or_default(entities_.get<FlavourId>(entity))) == nullptr) {
    throw Error("a rigid_body needs a flavour that has a collider");
  }
  if (joint != nullptr && !joint->broken) {
    const Entity body = joint->body ? joint->body : entity;
    check_joint(*joint, body == joint->to);
    for (const Entity end : {body, joint->to}) {
      if (is_here(end) &&
          (entities_.get<BodyState>(end) == nullptr || entities_.get<Robot>(end) != nullptr)) {
        throw Error(fmt::format(
            "a joint joins entities that have colliders, and entity {} has none", end.id()));
      }
    }
  }
  solid ? follow_row(entity) : drop(entity);
  follow_joint(entity, joint);
  // New orders may set it going.
  const bool steered =
      entities_.get<Character>(entity) != nullptr || entities_.get<Vehicle>(entity) != nullptr;
  if (const BodyId id = bodies().find(entity); steered && id != nowhere) write().physics.wake(id);
}

void Follower::follow(std::uint64_t since) {
  const std::size_t solid = rows().with<BodyState>().count();
  if (solid == 0 && bodies().ids.empty()) return;

  std::vector<Entity> changed;
  const auto note = [&](Query& query) {
    query.with<BodyState>().each_span([&](std::span<const Entity> some) {
      changed.insert(changed.end(), some.begin(), some.end());
    });
  };
  if (const Hash content = flavours_.hash(); !page_ || content != bodies().content) {
    Query all = rows();
    note(all);
    write().content = content;
  } else {
    note(rows().since(since).changed<Position, Rotation, BodyState>());
    note(rows().since(since).changed<Velocity, AngularVelocity, RigidBody>());
    note(rows().since(since).changed<Velocity, AngularVelocity, Robot, RobotJoints>());
    note(rows().since(since).changed<FlavourId>());
  }
  // Only then can any have gone.
  const auto arrived =
      std::ranges::any_of(changed, [&](Entity e) { return bodies().find(e) == nowhere; });
  if (arrived || solid != bodies().ids.size()) {
    for (BodyId id = 1; id < bodies().physics.bodies.size(); ++id) {
      const Entity owner = bodies().physics.bodies[id].owner;
      if (owner && (!is_here(owner) || entities_.get<BodyState>(owner) == nullptr)) drop(owner);
    }
  }
  for (const Entity entity : changed) follow_row(entity);
  follow_joints();
}

}  // namespace corrie
