#include <set>

#include "physics/queries.hpp"
#include "scenes.hpp"

namespace corrie::bench {
namespace {

constexpr BodyId first_thing = 2;  // after the terrain and the floor

ShapePtr shape_of(const Solid& solid) {
  Collider collider = {{.shape = static_cast<ShapeKind>(solid.kind),
                        .size = solid.half.wide() * 2,
                        .radius = solid.half.x,
                        .height = 2. * (solid.half.x + solid.half.y)}};
  for (const Float3 point : solid.points) collider.points.push_back(point.wide());
  return std::make_shared<const Shape>(collider, true);
}

Physics built(const Scene& scene) {
  Physics physics;
  physics.add(
      {shape_of({.half = {floor_half_width, 1, floor_half_width}}), {{0, -1, 0}}, std::nullopt});
  std::vector<ShapePtr> shapes(scene.solids.size());
  std::ranges::transform(scene.solids, shapes.begin(), shape_of);
  for (const Scene::Thing& thing : scene.things) {
    physics.add({shapes[thing.solid],
                 {thing.position.wide(), thing.rotation},
                 RigidBody{.mass = thing.mass, .can_sleep = scene.may_sleep}});
  }
  for (const Scene::Tie& tie : scene.ties) {
    const Scene::Thing& child = scene.things[tie.child];
    physics.join(first_thing + tie.child, first_thing + tie.parent,
                 {.kind = tie.hinge ? JointKind::revolute : JointKind::ball,
                  .anchor = (child.rotation.inverse() * (tie.anchor - child.position)).wide(),
                  .axis = (child.rotation.inverse() * tie.axis).wide(),
                  .lower = -tie.limit,
                  .upper = tie.limit,
                  .swing = tie.limit});
  }
  return physics;
}

class Ours final : public Engine {
 public:
  Ours(const Scene& scene, int threads) : physics_(built(scene)), around_{.jobs = Jobs(threads)} {}

  void step() override {
    physics_.step(around_);
    physics_.contacts.clear();
    physics_.stopped.clear();
  }
  [[nodiscard]] Pose pose(int thing) const override {
    const Body& body = physics_.bodies[first_thing + thing];
    return {Float3::of(body.position), body.rotation};
  }
  [[nodiscard]] float cast(const Ray& ray) const override {
    const auto hit = cast_ray(physics_, nullptr, ray.origin.wide(), ray.direction, ray_length);
    return hit ? hit->distance : ray_length;
  }

 private:
  Physics physics_;
  Surroundings around_;
};

}  // namespace

std::unique_ptr<Engine> our_engine(const Scene& scene, int threads) {
  return std::make_unique<Ours>(scene, threads);
}

Penetration penetration(const Scene& scene, const Engine& engine) {
  Scene now = {scene.solids, scene.things};
  for (int n = 0; Scene::Thing & thing : now.things) {
    const Pose pose = engine.pose(n++);
    thing.position = pose.position;
    thing.rotation = pose.rotation;
  }
  std::set<std::pair<BodyId, BodyId>> tied;
  for (const Scene::Tie& tie : scene.ties)
    tied.emplace(first_thing + tie.parent, first_thing + tie.child);
  const Physics physics = built(now);
  Penetration result;
  for (BodyId id = first_thing; id < physics.bodies.size(); ++id) {
    const Probe probe = {physics.shapes[id].get(), physics.bodies[id].position,
                         physics.bodies[id].rotation};
    double depth = 0;
    for (const BodyHit& hit : overlaps(physics, nullptr, probe, {.except = id})) {
      if (!tied.contains(std::minmax(id, hit.body))) depth = std::max<double>(depth, -hit.distance);
    }
    result = {result.mean + depth / static_cast<double>(scene.things.size()),
              std::max(result.worst, depth)};
  }
  return result;
}

}  // namespace corrie::bench
