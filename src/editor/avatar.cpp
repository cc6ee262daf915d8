#include "editor/avatar.hpp"

#include <algorithm>
#include <numbers>

#include "editor/parts.hpp"
#include "editor/picking.hpp"

namespace corrie::editor {
namespace {

// It can step up one voxel, and jump a little higher.
Value walker_of(double size, double gravity) {
  return {{"collider", {{"shape", "capsule"}, {"radius", 0.35 * size}, {"height", 1.8 * size}}},
          {"appearance", {{"colour", Int3{240, 150, 60}}}},
          {"character",
           {{"step_height", 1.05 * size},
            {"jump_speed", std::min(std::sqrt(2.6 * size * gravity), 1e3)}}}};
}

Value car_of(double size) {
  Value::Array wheels;
  for (const double x : {1.4, -1.4}) {
    for (const double z : {1., -1.}) {
      wheels.push_back({{"position", Vec3{x, -0.2, z} * size}, {"steered", x > 0}});
    }
  }
  const auto torque = [&](int rpm, double most) { return Value::array({rpm, most * size}); };
  return {{"collider", {{"shape", "box"}, {"size", Vec3{3.4, 0.6, 1.7} * size}}},
          {"appearance", {{"colour", Int3{214, 72, 56}}}},
          {"rigid_body", {{"mass", 1400}}},
          {"vehicle",
           {{"wheel_radius", 0.5 * size},
            {"travel", 0.7 * size},
            {"frequency", std::max(1.1 / std::sqrt(size), 0.1)},
            {"engine", Value::array({torque(900, 180), torque(4000, 300), torque(6500, 220)})},
            {"wheels", std::move(wheels)}}}};
}

}  // namespace

Entity find_avatar(const World& world, RealmId realm, Entity chosen, bool vehicle) {
  Entity found;
  const Type& kind = vehicle ? *type_of<Vehicle>() : *type_of<Character>();
  world.realm(realm).query().with(kind).each([&](Entity entity, const Position& /*position*/) {
    if (!found || entity == chosen) found = entity;
  });
  return found;
}

Change make_avatar(const RealmView& realm, Vec3 ground, const OrbitCamera& camera, bool vehicle) {
  const double size = std::clamp(realm.voxel_size(), 1., 200.);
  const std::string flavour = free_flavour_name(realm.flavours(), vehicle ? "car" : "walker");
  Change change(
      "Add a " + flavour,
      CreateFlavour{flavour, vehicle ? car_of(size) : walker_of(size, realm.constants().gravity)});
  Spawn spawn = {.flavour = flavour,
                 .position = ground + Vec3{0, (vehicle ? 1.8 : 1) * size, 0},
                 .rotation = turn_about({0, 1, 0}, camera.bearing + std::numbers::pi / 2)};
  if (realm.streams()) spawn.values["viewpoint"] = Value::table();
  change.add(std::move(spawn), realm.name());
  return change;
}

Value steering_for(const World& world, Entity avatar, const Controls& controls,
                   const OrbitCamera& camera) {
  if (world.entities().get<Vehicle>(avatar) != nullptr) {
    return {{"vehicle",
             {{"throttle", controls.forward * (controls.hurry ? 1 : 0.55)},
              {"steer", -0.45 * controls.right},
              {"brake", controls.jump ? 1 : (controls.forward == 0 ? 0.08 : 0)}}}};
  }
  const Vec3 right = camera.right(), ahead = cross({0, 1, 0}, right);
  const double speed = reach_of(world, avatar) * (controls.hurry ? 10 : 5);
  Value character = {{"walk", unit(ahead * controls.forward + right * controls.right) * speed}};
  if (controls.jump) character["jump"] = true;
  return {{"character", std::move(character)}};
}

}  // namespace corrie::editor
