// The state of Physics as a hash and as a page. Shapes and robots are saved as their descriptions.
#include <cstring>
#include <tuple>
#include <unordered_map>

#include "core/archive.hpp"
#include "core/binary.hpp"
#include "core/fields.hpp"
#include "physics/physics.hpp"

namespace corrie {
namespace {

// Records are saved as a table of named columns. One that a save lacks keeps its default, so a
// record can gain a field. A field that has been released may never change its type or meaning.
template <class T, class Member>
struct Column {
  std::string_view name;
  Member T::*member;
};
template <class T, class Member>
Column(const char*, Member T::*) -> Column<T, Member>;

constexpr auto columns_of(const Body* /*tag*/) {
  return std::tuple{
      Column{"position", &Body::position},
      Column{"owner", &Body::owner},
      Column{"rotation", &Body::rotation},
      Column{"velocity", &Body::velocity},
      Column{"spin", &Body::spin},
      Column{"force", &Body::force},
      Column{"torque", &Body::torque},
      Column{"room", &Body::room},
      Column{"inverse_mass", &Body::inverse_mass},
      Column{"gravity_scale", &Body::gravity_scale},
      Column{"linear_damping", &Body::linear_damping},
      Column{"angular_damping", &Body::angular_damping},
      Column{"still", &Body::still},
      Column{"mobility", &Body::mobility},
      Column{"island", &Body::island},
      Column{"robot", &Body::robot},
      Column{"link", &Body::link},
      Column{"awake", &Body::awake},
      Column{"can_sleep", &Body::can_sleep},
      Column{"unpaired", &Body::unpaired},
      Column{"stale", &Body::stale},
  };
}

constexpr auto columns_of(const Manifold* /*tag*/) {
  return std::tuple{
      Column{"normal", &Manifold::normal}, Column{"count", &Manifold::count},
      Column{"points", &Manifold::points}, Column{"friction", &Manifold::friction},
      Column{"grip", &Manifold::grip},     Column{"twist", &Manifold::twist},
      Column{"ahead", &Manifold::ahead},
  };
}

constexpr auto columns_of(const Pair* /*tag*/) {
  return std::tuple{
      Column{"a", &Pair::a},
      Column{"b", &Pair::b},
      Column{"anchor", &Pair::anchor},
      Column{"turn", &Pair::turn},
      Column{"offset", &Pair::offset},
      Column{"shelf", &Pair::shelf},
      Column{"first", &Pair::first},
      Column{"count", &Pair::count},
      Column{"reusable", &Pair::reusable},
      Column{"sensor", &Pair::sensor},
      Column{"touching", &Pair::touching},
      Column{"close", &Pair::close},
      Column{"speed", &Pair::speed},
  };
}

constexpr auto columns_of(const Coupling* /*tag*/) {
  return std::tuple{
      Column{"anchor", &Coupling::anchor},
      Column{"owner", &Coupling::owner},
      Column{"made_from", &Coupling::made_from},
      Column{"a", &Coupling::a},
      Column{"b", &Coupling::b},
      Column{"on_a", &Coupling::on_a},
      Column{"on_b", &Coupling::on_b},
      Column{"frame_a", &Coupling::frame_a},
      Column{"frame_b", &Coupling::frame_b},
      Column{"lower", &Coupling::lower},
      Column{"upper", &Coupling::upper},
      Column{"swing", &Coupling::swing},
      Column{"motor_speed", &Coupling::motor_speed},
      Column{"motor_force", &Coupling::motor_force},
      Column{"break_force", &Coupling::break_force},
      Column{"break_torque", &Coupling::break_torque},
      Column{"point_impulse", &Coupling::point_impulse},
      Column{"impulses", &Coupling::impulses},
      Column{"kind", &Coupling::kind},
  };
}

constexpr auto columns_of(const Articulation::Axis* /*tag*/) {
  return std::tuple{
      Column{"position", &Articulation::Axis::position},
      Column{"torque", &Articulation::Axis::torque},
      Column{"motor", &Articulation::Axis::motor},
      Column{"limit_impulse", &Articulation::Axis::limit_impulse},
      Column{"motor_impulse", &Articulation::Axis::motor_impulse},
  };
}

template <class T, class Visit>
constexpr void for_each_column(const Visit& visit) {
  std::apply([&](auto... column) { (visit(column), ...); }, columns_of(static_cast<T*>(nullptr)));
}

template <class T>
constexpr bool is_all_columns() {
  std::size_t size = 0;
  for_each_column<T>([&]<class Member>(Column<T, Member> /*column*/) { size += sizeof(Member); });
  return size == sizeof(T);
}

template <class T>
void hash_records(Hasher& hasher, const std::vector<T>& records) {
  static_assert(is_all_columns<T>(), "it has padding, or a field that is not among its columns");
  hasher.add(records.size()).add_bytes(records.data(), records.size() * sizeof(T));
}

template <class T>
Value pack_records(const std::vector<T>& records) {
  Value table = {{"rows", records.size()}};
  if (records.empty()) return table;
  for_each_column<T>([&]<class Member>(Column<T, Member> column) {
    std::vector<std::byte> bytes(records.size() * sizeof(Member));
    for (std::size_t n = 0; n < records.size(); ++n) {
      std::memcpy(&bytes[n * sizeof(Member)], &(records[n].*column.member), sizeof(Member));
    }
    table[column.name] = detail::to_planes(bytes, sizeof(Member));
  });
  return table;
}

template <class T>
std::vector<T> unpack_records(const Reader& table) {
  std::vector<T> records(table["rows"].integer(0, 1 << 26));
  for_each_column<T>([&]<class Member>(Column<T, Member> column) {
    const std::optional<Reader> packed = table.find(column.name);
    if (!packed) return;
    std::vector<std::byte> bytes(records.size() * sizeof(Member));
    detail::from_planes(*packed, bytes, sizeof(Member));
    for (std::size_t n = 0; n < records.size(); ++n) {
      std::memcpy(static_cast<void*>(&(records[n].*column.member)), &bytes[n * sizeof(Member)],
                  sizeof(Member));
    }
  });
  return records;
}

template <class T>
T described(const Reader& from) {
  T value;
  read_fields(*type_of<T>(), &value, from);
  return value;
}

// Pairs with their manifolds on one shelf, however they were spread.
void gather(Island& all, std::span<const Pair> pairs,
            FunctionRef<const Manifold*(const Pair&)> of) {
  for (Pair pair : pairs) {
    const std::size_t first = all.manifolds.size();
    if (pair.count > 0) all.manifolds.insert(all.manifolds.end(), of(pair), of(pair) + pair.count);
    pair.shelf = 0;
    pair.first = static_cast<std::uint32_t>(first);
    all.pairs.push_back(pair);
  }
}

Island awake_in(const Physics& physics) {
  Island all;
  gather(all, physics.pairs,
         [&](const Pair& pair) { return &physics.shelves[pair.shelf][pair.first]; });
  return all;
}

// All that sleep, end to end, and how many bodies and pairs each has.
std::pair<Island, std::vector<std::uint32_t>> asleep_in(const Physics& physics) {
  Island all;
  std::vector<std::uint32_t> sizes;
  for (const auto& entry : physics.islands) {
    const Island& island = entry.second;
    all.bodies.insert(all.bodies.end(), island.bodies.begin(), island.bodies.end());
    gather(all, island.pairs, [&](const Pair& pair) { return &island.manifolds[pair.first]; });
    sizes.push_back(static_cast<std::uint32_t>(island.bodies.size()));
    sizes.push_back(static_cast<std::uint32_t>(island.pairs.size()));
  }
  return {std::move(all), std::move(sizes)};
}

void part_sleepers(const Island& all, std::span<const std::uint32_t> sizes, Physics& physics) {
  std::span<const BodyId> bodies = all.bodies;
  std::span<const Pair> pairs = all.pairs;
  for (; sizes.size() >= 2; sizes = sizes.subspan(2)) {
    require_sound(sizes[0] > 0 && sizes[0] <= bodies.size() && sizes[1] <= pairs.size(),
                  "an island");
    Island& island = physics.islands[bodies[0]];
    island.bodies.assign(bodies.begin(), bodies.begin() + sizes[0]);
    for (const BodyId id : island.bodies) {
      require_sound(id < physics.bodies.size() && physics.bodies[id].island == bodies[0],
                    "a sleeping body");
    }
    gather(island, pairs.first(sizes[1]),
           [&](const Pair& pair) { return &all.manifolds[pair.first]; });
    bodies = bodies.subspan(sizes[0]);
    pairs = pairs.subspan(sizes[1]);
  }
}

void hash_island(Hasher& hasher, const Island& island) {
  hasher.add_all(island.bodies);
  hash_records(hasher, island.pairs);
  hash_records(hasher, island.manifolds);
}

Value save_island(const Island& island) {
  return {{"bodies", pack(island.bodies)},
          {"pairs", pack_records(island.pairs)},
          {"manifolds", pack_records(island.manifolds)}};
}

Island load_island(const Reader& from, const std::vector<Body>& bodies) {
  Island island = {unpack<BodyId>(from["bodies"]), unpack_records<Pair>(from["pairs"]),
                   unpack_records<Manifold>(from["manifolds"])};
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
  if (!robot.mechanism) return Value::table();
  const Value model =
      saver.keep([&] { return to_value(*type_of<Robot>(), &robot.mechanism->source); });
  return {{"model", model},
          {"base", pack(base_of(robot))},
          {"joints", pack_records(robot.joints)},
          {"speeds", pack(robot.speeds)},
          {"bodies", pack(robot.bodies)}};
}

Articulation load_robot(const Reader& from, Loader& loader) {
  if (!from.find("model")) return Articulation();
  Articulation robot(loader.share(from["model"], [](const Reader& page) {
    return std::make_shared<const Mechanism>(described<Robot>(page));
  }));
  std::array<double, 7> base{};
  unpack(from["base"], base);
  robot.position = {base[0], base[1], base[2]};
  robot.rotation = {base[3], base[4], base[5], base[6]};
  robot.joints = unpack_records<Articulation::Axis>(from["joints"]);
  robot.speeds = unpack<double>(from["speeds"]);
  robot.bodies = unpack<BodyId>(from["bodies"]);
  require_sound(robot.joints.size() == robot.mechanism->joint_links.size() &&
                    robot.speeds.size() == robot.mechanism->above.size() && !robot.bodies.empty(),
                "a robot");
  return robot;
}

// The records index each other in too many ways to check one by one.
Hash checksum_of(const Value& records) {
  std::string bytes;
  encode(records, bytes);
  return Hasher().add_all(bytes).result();
}

}  // namespace

void Physics::hash_into(Hasher& hasher) const {
  std::vector<Hash> kinds;
  for (BodyId id = 1; id < bodies.size(); ++id)
    kinds.push_back(bodies[id].present() ? shapes[id]->hash : 0);
  hasher.add_all(kinds);
  hash_records(hasher, bodies);
  hash_records(hasher, joints);
  hash_island(hasher, awake_in(*this));
  for (const auto& [first, island] : islands) hash_island(hasher, island);
  for (const Articulation& robot : robots) {
    hasher.add(robot.mechanism ? robot.mechanism->hash : 0).add_all(base_of(robot));
    hash_records(hasher, robot.joints);
    hasher.add_all(robot.speeds);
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
        Value keys = {{"collider", to_value(*type_of<Collider>(), &shape.source)},
                      {"split", shape.split}};
        if (shape.voxels) keys["voxels"] = shape.voxels->save();
        return keys;
      }));
    }
    const auto [sleeping, sizes] = asleep_in(*this);
    Value::Array machines;
    for (const Articulation& robot : robots) machines.push_back(save_robot(robot, saver));
    Value records(Value::Table{{"bodies", pack_records(bodies)},
                               {"shapes", pack(kinds)},
                               {"colliders", std::move(colliders)},
                               {"joints", pack_records(joints)},
                               {"awake", save_island(awake_in(*this))},
                               {"sleeping", save_island(sleeping)},
                               {"islands", pack(sizes)},
                               {"robots", std::move(machines)}});
    const Hash checksum = checksum_of(records);
    return Value{{"checksum", pack_bits(checksum)}, {"records", std::move(records)}};
  });
}

Physics Physics::load(const Reader& link, Loader& loader) {
  return loader.load(link, [&](const Reader& whole) {
    const Reader page = whole["records"];
    require_sound(checksum_of(page.value()) == unpack_bits(whole["checksum"]),
                  "the page of bodies");
    Physics physics;
    physics.bodies = unpack_records<Body>(page["bodies"]);
    physics.joints = unpack_records<Coupling>(page["joints"]);
    Island active = load_island(page["awake"], physics.bodies);
    physics.pairs = std::move(active.pairs);
    physics.shelves.push_back(std::move(active.manifolds));
    part_sleepers(load_island(page["sleeping"], physics.bodies),
                  unpack<std::uint32_t>(page["islands"]), physics);
    for (const Reader& item : page["robots"].items())
      physics.robots.push_back(load_robot(item, loader));

    std::vector<ShapePtr> colliders;
    for (const Reader& item : page["colliders"].items()) {
      colliders.push_back(loader.share(item, [](const Reader& shape) {
        const auto collider = described<Collider>(shape["collider"]);
        const auto voxels = shape.find("voxels");
        return voxels ? std::make_shared<const Shape>(VoxelSolid::load(*voxels), collider)
                      : std::make_shared<const Shape>(collider, shape["split"].boolean());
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
