// Bullet, with its own defaults but for those that the scenes fix. Debian builds it without
// threads, so it steps on one however many it is offered.
#include "scenes.hpp"

#ifndef CORRIE_BULLET

std::unique_ptr<corrie::bench::Engine> corrie::bench::bullet_engine(const Scene& /*scene*/,
                                                                    int /*threads*/) {
  return nullptr;
}

#else

#include <btBulletDynamicsCommon.h>

namespace corrie::bench {
namespace {

btVector3 theirs(Float3 v) {
  return {v.x, v.y, v.z};
}

std::unique_ptr<btCollisionShape> shape_of(const Solid& solid) {
  if (solid.kind == Solid::Kind::box) return std::make_unique<btBoxShape>(theirs(solid.half));
  if (solid.kind == Solid::Kind::sphere) return std::make_unique<btSphereShape>(solid.half.x);
  if (solid.kind == Solid::Kind::capsule)
    return std::make_unique<btCapsuleShape>(solid.half.x, 2 * solid.half.y);
  auto hull = std::make_unique<btConvexHullShape>();
  for (const Float3 point : solid.points) hull->addPoint(theirs(point));
  return hull;
}

class Bullet final : public Engine {
 public:
  explicit Bullet(const Scene& scene) {
    world_.setGravity({0, -9.81F, 0});
    for (const Solid& solid : scene.solids) shapes_.push_back(shape_of(solid));
    for (const Scene::Thing& thing : scene.things) add(thing, scene.may_sleep);
    shapes_.push_back(shape_of({.half = {floor_half_width, 1, floor_half_width}}));
    add({static_cast<int>(scene.solids.size()), {0, -1, 0}, {}, 0}, true);
    for (const Scene::Tie& tie : scene.ties) {
      ties_.push_back(constraint_of(tie));
      world_.addConstraint(ties_.back().get(), true);
    }
  }

  void step() override { world_.stepSimulation(step_seconds, 0); }
  [[nodiscard]] Pose pose(int thing) const override {
    const btVector3& at = bodies_[thing]->getCenterOfMassPosition();
    const btQuaternion q = bodies_[thing]->getOrientation();
    return {{at.x(), at.y(), at.z()}, {q.x(), q.y(), q.z(), q.w()}};
  }
  [[nodiscard]] float cast(const Ray& ray) const override {
    const btVector3 end = theirs(ray.origin + ray.direction * ray_length);
    btCollisionWorld::ClosestRayResultCallback hit(theirs(ray.origin), end);
    world_.rayTest(theirs(ray.origin), end, hit);
    return hit.m_closestHitFraction * ray_length;
  }

 private:
  void add(const Scene::Thing& thing, bool may_sleep) {
    btVector3 inertia(0, 0, 0);
    btCollisionShape* shape = shapes_[thing.solid].get();
    shape->calculateLocalInertia(thing.mass, inertia);
    btRigidBody& body =
        *bodies_.emplace_back(std::make_unique<btRigidBody>(thing.mass, nullptr, shape, inertia));
    const auto [x, y, z, w] = thing.rotation;
    body.setCenterOfMassTransform(btTransform(btQuaternion(x, y, z, w), theirs(thing.position)));
    body.setFriction(std::sqrt(0.5F));  // a contact has the product
    if (!may_sleep) body.setActivationState(DISABLE_DEACTIVATION);
    world_.addRigidBody(&body);
  }

  // A hinge turns about the z of its frames, and a ball joint twists about their x.
  std::unique_ptr<btTypedConstraint> constraint_of(const Scene::Tie& tie) {
    const Float3 u = perpendicular(tie.axis);
    const Float3 v = cross(tie.axis, u);
    const Mat3 m = tie.hinge ? Mat3{u, v, tie.axis} : Mat3{tie.axis, u, v};
    const btTransform frame(btMatrix3x3(theirs(m.x), theirs(m.y), theirs(m.z)).transpose(),
                            theirs(tie.anchor));
    btRigidBody& a = *bodies_[tie.parent];
    btRigidBody& b = *bodies_[tie.child];
    const btTransform in_a = a.getWorldTransform().inverse() * frame;
    const btTransform in_b = b.getWorldTransform().inverse() * frame;
    if (tie.hinge) {
      auto hinge = std::make_unique<btHingeConstraint>(a, b, in_a, in_b);
      hinge->setLimit(-tie.limit, tie.limit);
      return hinge;
    }
    auto ball = std::make_unique<btConeTwistConstraint>(a, b, in_a, in_b);
    ball->setLimit(tie.limit, tie.limit, tie.limit);
    return ball;
  }

  std::vector<std::unique_ptr<btCollisionShape> > shapes_;
  std::vector<std::unique_ptr<btRigidBody> > bodies_;
  std::vector<std::unique_ptr<btTypedConstraint> > ties_;
  btDefaultCollisionConfiguration configuration_;
  btCollisionDispatcher dispatcher_{&configuration_};
  btDbvtBroadphase broad_phase_;
  btSequentialImpulseConstraintSolver solver_;
  btDiscreteDynamicsWorld world_{&dispatcher_, &broad_phase_, &solver_, &configuration_};
};

}  // namespace

std::unique_ptr<Engine> bullet_engine(const Scene& scene, int /*threads*/) {
  return std::make_unique<Bullet>(scene);
}

}  // namespace corrie::bench

#endif
