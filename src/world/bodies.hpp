// The bodies of one realm, and which entity each stands for. Components are the truth between
// ticks: follow() makes the bodies agree with them, and publish() writes back what a tick did.
// To follow twice is to follow once, so it does not matter how often it is done.
#pragma once

#include <array>
#include <unordered_map>
#include <utility>
#include <vector>

#include "core/page.hpp"
#include "corrie/flavours.hpp"
#include "physics/physics.hpp"

namespace corrie {

// A cache of the shapes of a world's flavours.
class FlavourShapes {
 public:
  // Null for a flavour with no collider. Throws Error if its collider makes no sense.
  const ShapePtr& of(const Flavours& flavours, FlavourId flavour, bool moving);
  // Whether any flavour has a collider or a robot. It throws likewise.
  bool any_in(const Flavours& flavours);

 private:
  void renew(const Flavours& flavours);

  Flavours flavours_;
  std::vector<std::array<ShapePtr, 2>> shapes_;
  bool any_ = false;
};

struct Bodies {
  Bodies() = default;
  explicit Bodies(Physics loaded);

  void hash_into(Hasher& hasher) const { physics.hash_into(hasher); }
  // Nowhere if it has none. That of a robot is its first link.
  [[nodiscard]] BodyId find(Entity entity) const;
  // Those that can move; a robot counts once.
  [[nodiscard]] std::size_t count() const;

  Physics physics;

  // Caches.
  std::unordered_map<std::uint64_t, BodyId> ids;
  std::unordered_map<std::uint64_t, std::uint32_t> joint_ids;
  Hash content = 0;  // of the flavours that were last followed
};

class Follower {
 public:
  // The page is made when it is first needed, and written only if something differs.
  Follower(Page<Bodies>& bodies, Entities& entities, const Flavours& flavours,
           FlavourShapes& shapes, RealmIndex realm, double gravity)
      : page_(bodies),
        entities_(entities),
        flavours_(flavours),
        shapes_(shapes),
        realm_(realm),
        gravity_(gravity) {}

  // All that has changed since the world's clock showed that tick.
  void follow(std::uint64_t since);
  // One entity, which may have gone. One that cannot be a body as it is is an Error, and changes
  // nothing.
  void follow(Entity entity);

 private:
  [[nodiscard]] const Bodies& bodies() const;
  Bodies& write();
  [[nodiscard]] Query rows() const { return std::as_const(entities_).query().in(realm_); }
  [[nodiscard]] bool is_here(Entity entity) const;

  void follow_row(Entity entity);
  void follow_body(Entity entity, const ShapePtr& shape, const RigidBody* rigid);
  void follow_robot(Entity entity, const Robot& model);
  void follow_joint(Entity entity, const Joint* joint);
  void follow_joints();
  void drop(Entity entity);

  Page<Bodies>& page_;
  Entities& entities_;
  const Flavours& flavours_;
  FlavourShapes& shapes_;
  RealmIndex realm_;
  double gravity_;
};

// One realm's part of a tick. Those of different realms may run at once, but not begin or end so.
class BodyTurn {
 public:
  BodyTurn(Page<Bodies>& bodies, const Entities& entities, RealmIndex realm);

  [[nodiscard]] bool idle() const { return bodies_ == nullptr; }
  // Takes more steps for more time, and never longer ones.
  void run(Surroundings around, double tick_seconds, std::uint64_t ticks);
  void publish(Entities& entities, double gravity);

 private:
  Bodies* bodies_ = nullptr;
  RealmIndex realm_;
  std::vector<std::pair<BodyId, Character>> characters_;
  std::vector<std::pair<BodyId, Vehicle>> vehicles_;
};

// The joints of a robot as its component shows them.
RobotJoints joints_of(const Articulation& robot, const Robot& model, double gravity);
Placement placement_of(const Articulation& robot);

}  // namespace corrie
