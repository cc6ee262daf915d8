#include "world/bodies.hpp"

namespace corrie {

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

void Bodies::hand_over(std::span<const Entity> from, std::span<const Entity> to) {
  std::unordered_map<std::uint64_t, Entity> heirs;
  for (std::size_t n = 0; n < from.size(); ++n) heirs[from[n].id()] = to[n];
  const auto pass_on = [&](Entity& owner) {
    if (const auto heir = heirs.find(owner.id()); heir != heirs.end()) owner = heir->second;
  };
  for (Body& body : physics.bodies) pass_on(body.owner);
  for (Coupling& joint : physics.joints) pass_on(joint.owner);
  *this = Bodies(std::move(physics));
}

}  // namespace corrie
