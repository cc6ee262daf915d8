// The bodies of one realm, and which entity each stands for. Components are the truth between
// ticks: follow() makes the bodies agree with them, and publish() writes back what a tick did.
// To follow twice is to follow once, so it does not matter how often it is done.
#pragma once

#include <exception>
#include <unordered_map>
#include <utility>
#include <vector>

#include "core/page.hpp"
#include "corrie/pieces.hpp"
#include "fracture/buffeting.hpp"
#include "physics/physics.hpp"
#include "world/flavour_shapes.hpp"

namespace corrie {

struct Bodies {
  Bodies() = default;
  explicit Bodies(Physics loaded);

  void hash_into(Hasher& hasher) const { physics.hash_into(hasher); }
  // Nowhere if it has none. That of a robot is its first link.
  [[nodiscard]] BodyId find(Entity entity) const;
  // Those that can move; a robot counts once.
  [[nodiscard]] std::size_t count() const;
  // To the copies of their entities, in a copy of the realm.
  void hand_over(std::span<const Entity> from, std::span<const Entity> to);

  Physics physics;
  std::vector<Blow> blows;  // of this tick, for its fracture stage to take

  // Caches. Each entity that has a BodyState or a Joint is listed once it has been followed, with
  // nowhere if it has nothing in the simulation, so that a count shows whether any has gone.
  std::unordered_map<std::uint64_t, BodyId> ids;
  std::unordered_map<std::uint64_t, std::uint32_t> joint_ids;
  Hash census = 0;     // of what can change a body without a write to its entity
  bool rejoin = true;  // whether a body has come or gone since the joints were followed
};

class Follower {
 public:
  // The page is made when it is first needed, and written only if something differs.
  Follower(Page<Bodies>& bodies, Entities& entities, const Flavours& flavours,
           FlavourShapes& shapes, RealmIndex realm, double gravity, const Terrain& terrain)
      : page_(bodies),
        entities_(entities),
        flavours_(flavours),
        shapes_(shapes),
        realm_(realm),
        gravity_(gravity),
        terrain_(terrain) {}

  // All that has changed since the world's clock showed that tick. An entity that cannot be a body
  // as it is is an Error, once the others have been followed.
  void follow(std::uint64_t since);
  // One entity, which may have gone. One that cannot be a body as it is is an Error, and changes
  // nothing.
  void follow(Entity entity);

 private:
  [[nodiscard]] const Bodies& bodies() const;
  Bodies& write();
  [[nodiscard]] Query rows() const { return std::as_const(entities_).query().in(realm_); }
  [[nodiscard]] bool is_here(Entity entity) const;

  [[nodiscard]] std::vector<Entity> changed_since(std::uint64_t since) const;
  void follow_row(Entity entity);
  void follow_body(Entity entity, const ShapePtr& shape, const RigidBody* rigid);
  // Unless its voxels may have changed, it keeps the shape that it has.
  void follow_piece(Entity entity, bool reshaped);
  void follow_robot(Entity entity, const Robot& model, bool same_model);
  void follow_joint(Entity entity, const Joint* joint);
  void follow_joints(std::uint64_t since);
  void follow_sleep(Entity entity);
  // Removes the body that it had, and notes the one that it has instead.
  void replace(Entity entity, BodyId id);
  void forget(Entity entity);
  void forget_the_gone();
  void keep_going(Entity entity, FunctionRef<void()> work);

  Page<Bodies>& page_;
  Entities& entities_;
  const Flavours& flavours_;
  FlavourShapes& shapes_;
  RealmIndex realm_;
  double gravity_;
  const Terrain& terrain_;
  std::exception_ptr failure_;
};

// One realm's part of a tick. Those of different realms may run at once, but not begin or end so.
class BodyTurn {
 public:
  BodyTurn(Page<Bodies>& bodies, const Entities& entities, RealmIndex realm,
           const Terrain& terrain);

  [[nodiscard]] bool idle() const { return bodies_ == nullptr; }
  // Takes more steps for more time, and never longer ones. Only pieces need buffeting.
  void run(Surroundings around, double tick_seconds, std::uint64_t ticks, Buffeting* buffeting);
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
