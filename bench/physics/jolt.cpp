// Jolt, with its own defaults but for those that the scenes fix.
#include "scenes.hpp"

#ifndef CORRIE_JOLT

std::unique_ptr<corrie::bench::Engine> corrie::bench::jolt_engine(const Scene& /*scene*/,
                                                                  int /*threads*/) {
  return nullptr;
}

#else

#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/GroupFilterTable.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Constraints/HingeConstraint.h>
#include <Jolt/Physics/Constraints/SwingTwistConstraint.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

namespace corrie::bench {
namespace {

JPH::Vec3 theirs(Float3 v) {
  return {v.x, v.y, v.z};
}

JPH::ShapeRefC shape_of(const Solid& solid) {
  if (solid.kind == Solid::Kind::box) return new JPH::BoxShape(theirs(solid.half));
  if (solid.kind == Solid::Kind::sphere) return new JPH::SphereShape(solid.half.x);
  if (solid.kind == Solid::Kind::capsule) return new JPH::CapsuleShape(solid.half.y, solid.half.x);
  JPH::Array<JPH::Vec3> points;
  for (const Float3 point : solid.points) points.push_back(theirs(point));
  return JPH::ConvexHullShapeSettings(points).Create().Get().GetPtr();
}

// One tree for what is still, and one for what moves.
class TwoLayers final : public JPH::BroadPhaseLayerInterface {
 public:
  [[nodiscard]] JPH::uint GetNumBroadPhaseLayers() const override { return 2; }
  [[nodiscard]] JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer layer) const override {
    return JPH::BroadPhaseLayer(static_cast<JPH::uint8>(layer));
  }
};

class Jolt final : public Engine {
 public:
  Jolt(const Scene& scene, int threads)
      : jobs_(JPH::cMaxPhysicsJobs, JPH::cMaxPhysicsBarriers, threads - 1) {
    const auto count = static_cast<JPH::uint>(scene.things.size());
    system_.Init(count + 1, 0, 20 * count, 10 * count, layers_, every_tree_, every_layer_);
    JPH::BodyInterface& bodies = system_.GetBodyInterface();
    JPH::BodyCreationSettings floor(shape_of({.half = {floor_half_width, 1, floor_half_width}}),
                                    {0, -1, 0}, JPH::Quat::sIdentity(), JPH::EMotionType::Static,
                                    0);
    floor.mFriction = 0.5F;
    bodies.CreateAndAddBody(floor, JPH::EActivation::DontActivate);

    const JPH::Ref<JPH::GroupFilterTable> apart =
        scene.ties.empty() ? nullptr : new JPH::GroupFilterTable(count);
    std::vector<JPH::ShapeRefC> shapes(scene.solids.size());
    std::ranges::transform(scene.solids, shapes.begin(), shape_of);
    for (const Scene::Thing& thing : scene.things) {
      const auto [x, y, z, w] = thing.rotation;
      JPH::BodyCreationSettings settings(shapes[thing.solid], theirs(thing.position), {x, y, z, w},
                                         JPH::EMotionType::Dynamic, 1);
      settings.mFriction = 0.5F;
      settings.mLinearDamping = settings.mAngularDamping = 0;
      settings.mAllowSleeping = scene.may_sleep;
      settings.mOverrideMassProperties = JPH::EOverrideMassProperties::CalculateInertia;
      settings.mMassPropertiesOverride.mMass = thing.mass;
      settings.mCollisionGroup = {apart, 0, static_cast<JPH::uint32>(things_.size())};
      things_.push_back(bodies.CreateBody(settings));
      bodies.AddBody(things_.back()->GetID(), JPH::EActivation::Activate);
    }
    for (const Scene::Tie& tie : scene.ties) {
      apart->DisableCollision(tie.parent, tie.child);
      system_.AddConstraint(constraint_of(tie));
    }
    system_.OptimizeBroadPhase();
  }

  void step() override { system_.Update(step_seconds, 1, &memory_, &jobs_); }
  [[nodiscard]] Pose pose(int thing) const override {
    const JPH::Vec3 at = things_[thing]->GetPosition();
    const JPH::Quat q = things_[thing]->GetRotation();
    return {{at.GetX(), at.GetY(), at.GetZ()}, {q.GetX(), q.GetY(), q.GetZ(), q.GetW()}};
  }
  [[nodiscard]] float cast(const Ray& ray) const override {
    JPH::RayCastResult hit;
    const JPH::RRayCast line(theirs(ray.origin), theirs(ray.direction * ray_length));
    return system_.GetNarrowPhaseQueryNoLock().CastRay(line, hit) ? hit.mFraction * ray_length
                                                                  : ray_length;
  }

 private:
  JPH::Constraint* constraint_of(const Scene::Tie& tie) {
    if (tie.hinge) {
      JPH::HingeConstraintSettings hinge;
      hinge.mPoint1 = hinge.mPoint2 = theirs(tie.anchor);
      hinge.mHingeAxis1 = hinge.mHingeAxis2 = theirs(tie.axis);
      hinge.mNormalAxis1 = hinge.mNormalAxis2 = theirs(perpendicular(tie.axis));
      hinge.mLimitsMin = -tie.limit;
      hinge.mLimitsMax = tie.limit;
      return hinge.Create(*things_[tie.parent], *things_[tie.child]);
    }
    JPH::SwingTwistConstraintSettings ball;
    ball.mPosition1 = ball.mPosition2 = theirs(tie.anchor);
    ball.mTwistAxis1 = ball.mTwistAxis2 = theirs(tie.axis);
    ball.mPlaneAxis1 = ball.mPlaneAxis2 = theirs(perpendicular(tie.axis));
    ball.mNormalHalfConeAngle = ball.mPlaneHalfConeAngle = ball.mTwistMaxAngle = tie.limit;
    ball.mTwistMinAngle = -tie.limit;
    return ball.Create(*things_[tie.parent], *things_[tie.child]);
  }

  JPH::TempAllocatorImpl memory_{256 << 20};
  JPH::JobSystemThreadPool jobs_;
  TwoLayers layers_;
  JPH::ObjectVsBroadPhaseLayerFilter every_tree_;
  JPH::ObjectLayerPairFilter every_layer_;
  JPH::PhysicsSystem system_;
  std::vector<JPH::Body*> things_;
};

}  // namespace

std::unique_ptr<Engine> jolt_engine(const Scene& scene, int threads) {
  if (JPH::Factory::sInstance == nullptr) {
    JPH::RegisterDefaultAllocator();
    JPH::Factory::sInstance = new JPH::Factory();
    JPH::RegisterTypes();
  }
  return std::make_unique<Jolt>(scene, threads);
}

}  // namespace corrie::bench

#endif
