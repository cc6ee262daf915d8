// The state of Physics as a hash and as a page. Shapes and robots are saved as their descriptions.
#include <bit>
#include <cstring>
#include <unordered_map>

#include "core/archive.hpp"
#include "core/fields.hpp"
#include "physics/physics.hpp"

namespace corrie {
namespace {

template <class T>
void hash_records(Hasher& hasher, const std::vector<T>& records) {
  hasher.add(records.size()).add_bytes(records.data(), records.size() * sizeof(T));
}

template <class T>
Value pack_records(const std::vector<T>& records) {
  return detail::to_planes(std::as_bytes(std::span(records)), sizeof(T));
}

template <class T>
std::vector<T> unpack_records(const Reader& packed) {
  std::vector<T> records(packed.string().size() / sizeof(T));
  detail::from_planes(packed, std::as_writable_bytes(std::span(records)), sizeof(T));
  return records;
}

template <class T>
T described(const Reader& from) {
  T value;
  read_fields(*type_of<T>(), &value, from);
  return value;
}

// The pairs that are awake, with their manifolds on one shelf, however they were spread.
Island gathered(const Physics& physics) {
  Island all = {.pairs = physics.pairs};
  for (Pair& pair : all.pairs) {
    const std::size_t first = all.manifolds.size();
    for (std::uint32_t n = 0; n < pair.count; ++n) {
      all.manifolds.push_back(physics.shelves[pair.shelf][pair.first + n]);
    }
    pair.shelf = 0;
    pair.first = static_cast<std::uint32_t>(first);
  }
  return all;
}

void hash_island(Hasher& hasher, const Island& island) {
  hash_records(hasher, island.bodies);
  hash_records(hasher, island.pairs);
  hash_records(hasher, island.manifolds);
}

Value save_island(const Island& island) {
  return Value::Array{pack_records(island.bodies), pack_records(island.pairs),
                      pack_records(island.manifolds)};
}

Island load_island(const Reader& from, const std::vector<Body>& bodies) {
  const std::vector<Reader> parts = from.items(3);
  Island island = {unpack_records<BodyId>(parts[0]), unpack_records<Pair>(parts[1]),
                   unpack_records<Manifold>(parts[2])};
  for (const BodyId id : island.bodies) {
    require_sound(id < bodies.size() && bodies[id].island == island.bodies[0], "a sleeping body");
  }
  for (const Pair& pair : island.pairs) {
    require_sound(pair.a < pair.b && pair.b < bodies.size() && pair.shelf == 0 &&
                      std::size_t{pair.first} + pair.count <= island.manifolds.size(),
                  "a pair of bodies");
  }
  for (const Manifold& manifold : island.manifolds) {
    require_sound(manifold.count >= 1 && manifold.count <= 4, "a contact");
  }
  return island;
}

std::vector<double> base_of(const Articulation& robot) {
  const auto [x, y, z, w] = robot.rotation;
  return {robot.position.x, robot.position.y, robot.position.z, x, y, z, w};
}

Value save_robot(const Articulation& robot, Saver& saver) {
  if (!robot.mechanism) return Value::Array{};
  const Value model =
      saver.keep([&] { return to_value(*type_of<Robot>(), &robot.mechanism->source); });
  return Value::Array{model, pack(base_of(robot)), pack_records(robot.joints),
                      pack_records(robot.speeds), pack_records(robot.bodies)};
}

Articulation load_robot(const Reader& from, Loader& loader) {
  if (from.items().empty()) return Articulation();
  const std::vector<Reader> parts = from.items(5);
  Articulation robot(loader.share(parts[0], [](const Reader& page) {
    return std::make_shared<const Mechanism>(described<Robot>(page));
  }));
  std::array<double, 7> base{};
  unpack(parts[1], base);
  robot.position = {base[0], base[1], base[2]};
  robot.rotation = {base[3], base[4], base[5], base[6]};
  robot.joints = unpack_records<Articulation::Axis>(parts[2]);
  robot.speeds = unpack_records<double>(parts[3]);
  robot.bodies = unpack_records<BodyId>(parts[4]);
  require_sound(robot.joints.size() == robot.mechanism->joint_links.size() &&
                    robot.speeds.size() == robot.mechanism->above.size() && !robot.bodies.empty(),
                "a robot");
  return robot;
}

}  // namespace

void Physics::hash_into(Hasher& hasher) const {
  std::vector<Hash> kinds;
  for (BodyId id = 1; id < bodies.size(); ++id)
    kinds.push_back(bodies[id].present() ? shapes[id]->hash : 0);
  hash_records(hasher, kinds);
  hash_records(hasher, bodies);
  hash_records(hasher, joints);
  hash_island(hasher, gathered(*this));
  for (const auto& [first, island] : islands) hash_island(hasher, island);
  for (const Articulation& robot : robots) {
    hasher.add(robot.mechanism ? robot.mechanism->hash : 0).add_all(base_of(robot));
    hash_records(hasher, robot.joints);
    hash_records(hasher, robot.speeds);
  }
}

Value Physics::save(Saver& saver) const {
  return saver.keep([&] {
    Value::Array colliders;
    std::unordered_map<Hash, std::uint32_t> numbers;
    std::vector<std::uint32_t> kinds(bodies.size(), nowhere);
    for (BodyId id = 1; id < bodies.size(); ++id) {
      if (!bodies[id].present() || bodies[id].robot != nowhere) continue;
      const Shape& shape = *shapes[id];
      const auto [at, fresh] = numbers.emplace(shape.hash, colliders.size());
      kinds[id] = at->second;
      if (!fresh) continue;
      colliders.push_back(saver.keep("shape", shape.hash, [&] {
        return Value(Value::Array{to_value(*type_of<Collider>(), &shape.source), shape.split});
      }));
    }
    Value::Array sleeping;
    for (const auto& [first, island] : islands) sleeping.push_back(save_island(island));
    Value::Array machines;
    for (const Articulation& robot : robots) machines.push_back(save_robot(robot, saver));
    return Value(Value::Table{{"bodies", pack_records(bodies)},
                              {"shapes", pack(kinds)},
                              {"colliders", std::move(colliders)},
                              {"joints", pack_records(joints)},
                              {"awake", save_island(gathered(*this))},
                              {"sleeping", std::move(sleeping)},
                              {"robots", std::move(machines)}});
  });
}

Physics Physics::load(const Reader& link, Loader& loader) {
  return loader.load(link, [&](const Reader& page) {
    Physics physics;
    physics.bodies = unpack_records<Body>(page["bodies"]);
    physics.joints = unpack_records<Coupling>(page["joints"]);
    Island active = load_island(page["awake"], physics.bodies);
    physics.pairs = std::move(active.pairs);
    physics.shelves.push_back(std::move(active.manifolds));
    for (const Reader& item : page["sleeping"].items()) {
      Island island = load_island(item, physics.bodies);
      require_sound(!island.bodies.empty(), "an island");
      const BodyId first = island.bodies[0];
      physics.islands[first] = std::move(island);
    }
    for (const Reader& item : page["robots"].items())
      physics.robots.push_back(load_robot(item, loader));

    std::vector<ShapePtr> colliders;
    for (const Reader& item : page["colliders"].items()) {
      colliders.push_back(loader.share(item, [](const Reader& shape) {
        const std::vector<Reader> parts = shape.items(2);
        return std::make_shared<const Shape>(described<Collider>(parts[0]), parts[1].boolean());
      }));
    }
    const auto kinds = unpack<std::uint32_t>(page["shapes"]);
    require_sound(!kinds.empty() && kinds.size() == physics.bodies.size(), "the list of bodies");
    physics.shapes.resize(kinds.size());
    for (BodyId id = 1; id < kinds.size(); ++id) {
      const Body& body = physics.bodies[id];
      if (kinds[id] < colliders.size()) physics.shapes[id] = colliders[kinds[id]];
      if (body.robot >= physics.robots.size()) continue;
      const auto& mechanism = physics.robots[body.robot].mechanism;
      if (mechanism && body.link < mechanism->shapes.size())
        physics.shapes[id] = mechanism->shapes[body.link];
    }
    physics.rebuild_caches();
    return physics;
  });
}

void Physics::rebuild_caches() {
  for (BodyId id = 1; id < bodies.size(); ++id) {
    const Body& body = bodies[id];
    if (body.mobility == Mobility::vacant) free_bodies.insert(id);
    if (body.mobility == Mobility::leaving) leaving.push_back(id);
    if (!body.present()) continue;
    require_sound(shapes[id] && body.room.holds(body.room) &&
                      (body.island == nowhere || islands.contains(body.island)),
                  "a body");
    if (body.awake) awake.push_back(id);
    broad_phase.insert(id, body.room);
  }
  for (std::uint32_t index = 0; index < joints.size(); ++index) {
    const Coupling& joint = joints[index];
    require_sound(joint.a < bodies.size() && joint.b < bodies.size(), "a joint");
    if (joint.b == terrain_body) free_joints.insert(index);
    for (const BodyId id : {joint.b, joint.a}) {
      if (id != terrain_body) joints_of.emplace(id, index);
    }
  }
}

}  // namespace corrie
