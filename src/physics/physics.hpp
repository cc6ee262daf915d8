// The rigid bodies of one realm. It is a value that refers to nothing outside, and a step costs in
// proportion to what is awake. Ids are its own, and are used again once they are free.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "core/jobs.hpp"
#include "physics/broad_phase.hpp"
#include "physics/mechanism.hpp"
#include "physics/records.hpp"
#include "physics/shape.hpp"

namespace corrie {

class Loader;
class Reader;
class Saver;
class Terrain;
class Value;

inline constexpr float top_speed = 1000;
inline constexpr float top_spin = 120;
inline constexpr double abyss = -10'000;  // a body that falls below this height sleeps there

// What a step takes from its realm.
struct Surroundings {
  const Terrain* terrain = nullptr;
  float gravity = 9.81F;
  float seconds = 1.F / 60;  // no more than this
  Jobs jobs;
};

// The position is that of the collider, and the velocity that of the centre of mass.
struct Placement {
  Vec3 position;
  Quat rotation;
  Float3 velocity, spin;

  friend bool operator==(const Placement&, const Placement&) = default;
};

struct BodyOptions {
  ShapePtr shape;
  Placement placement;
  std::optional<RigidBody> rigid_body = RigidBody{};  // none for one that is fixed
  Entity owner;
};

// Throws Error for one that makes no sense.
void check_joint(const Joint& joint, bool to_itself);

class Physics {
 public:
  Physics();

  // These throw Error for a mass, a place or a speed that makes no sense.
  BodyId add(const BodyOptions& options);
  void place(BodyId id, const Placement& placement);
  // It may change between dynamic and kinematic, but a fixed body stays fixed.
  void set(BodyId id, const RigidBody& rigid_body);
  void push(BodyId id, Float3 impulse, Float3 arm = {});
  // With its joints.
  void remove(BodyId id);
  [[nodiscard]] Placement placement(BodyId id) const;

  std::uint32_t join(BodyId body, BodyId to, const Joint& joint, Entity owner = {});
  // Takes new limits, a new motor and new strengths.
  void adjust(std::uint32_t index, const Joint& joint);
  void unjoin(std::uint32_t index);

  std::uint32_t add(Articulation robot, Entity owner = {});
  // Call it after writing to a robot.
  void repose(std::uint32_t index);
  void remove_robot(std::uint32_t index);

  void wake(BodyId id);
  // Something there has changed.
  void disturb(const Extent& region);
  [[nodiscard]] bool any_near(const Extent& region) const;

  void step(const Surroundings& around);

  [[nodiscard]] bool at_rest() const { return awake.empty() && leaving.empty(); }
  [[nodiscard]] std::span<Manifold> manifolds(const Pair& pair) {
    return pair.count == 0 ? std::span<Manifold>()
                           : std::span(shelves[pair.shelf]).subspan(pair.first, pair.count);
  }
  // Where a body is, as one of a pair or a joint that has this anchor.
  [[nodiscard]] Vec3 position(BodyId id, Vec3 anchor) const {
    return id == terrain_body ? anchor : bodies[id].position;
  }
  [[nodiscard]] Extent extent(BodyId id) const;  // from its position

  void hash_into(Hasher& hasher) const;
  [[nodiscard]] Value save(Saver& saver) const;
  static Physics load(const Reader& link, Loader& loader);

  // For the stages of a step.
  [[nodiscard]] std::optional<Extent> new_room(BodyId id) const;
  void set_room(BodyId id, const Extent& room);
  // Those that have a body awake, in order, and perhaps others.
  [[nodiscard]] std::vector<std::uint32_t> joints_awake() const;
  void pose_links(std::uint32_t index, Posture& posture);

  // State.
  std::vector<Body> bodies;
  std::vector<ShapePtr> shapes;  // for each body
  std::vector<Pair> pairs;       // of which one body at least is awake
  std::vector<std::vector<Manifold>> shelves;
  std::map<BodyId, Island> islands;
  std::vector<Coupling> joints;
  std::vector<Articulation> robots;

  // What the steps did, for the caller to take.
  std::vector<Contact> contacts;
  std::vector<Entity> broken;  // the owners of joints
  std::vector<BodyId> stopped;

  // Caches.
  BroadPhase broad_phase;
  std::vector<BodyId> awake;  // put in order by each step
  std::vector<BodyId> leaving;
  std::set<BodyId> free_bodies;
  std::set<std::uint32_t> free_joints;
  std::multimap<BodyId, std::uint32_t> joints_of;
  std::vector<std::uint32_t> slots;  // for each body: scratch

 private:
  BodyId enter(const Body& body, ShapePtr shape);
  void refit(BodyId id);
  void rebuild_caches();
};

}  // namespace corrie
