#include "world/bodies_stage.hpp"

#include <fmt/format.h>

#include "ecs/realm_rows.hpp"
#include "ecs/store.hpp"
#include "life/columns.hpp"
#include "world/bodies.hpp"
#include "world/checks.hpp"
#include "world/entity_commands.hpp"

namespace corrie {
namespace {

bool has_pieces(const Entities& entities, RealmIndex index) {
  const detail::Store& store = store_of(entities);
  return !store.tables.in(index).empty() && RealmColumn<PieceVoxels>(store, index).count() > 0;
}

bool may_have_bodies(WorldState& state, RealmIndex index) {
  const RealmSlot& slot = state.realms[index];
  return slot.in_use() &&
         (slot.realm->bodies() || has_pieces(state.population.entities, index) ||
          (state.shapes.any_in(state.population.flavours) &&
           state.population.entities.query().in(index).with<BodyState>().count() > 0));
}

Follower follower(WorldState& state, RealmIndex index) {
  Realm& realm = state.realms.write(index).realm.write();
  return {realm.bodies(),
          state.population.entities,
          state.population.flavours,
          state.shapes,
          index,
          realm.settings()->constants.gravity,
          realm.terrain()};
}

void follow(WorldState& state, RealmIndex index, Entity entity) {
  const Entities& entities = state.population.entities;
  if (state.realms[index].in_use() &&
      (state.realms[index].realm->bodies() || entities.get<BodyState>(entity) != nullptr ||
       entities.get<Joint>(entity) != nullptr)) {
    follower(state, index).follow(entity);
  }
}

// An edit of a flavour reaches every entity that has it, in every realm.
void follow_flavours(WorldState& state) {
  Entities& entities = state.population.entities;
  if (state.shapes.any_in(state.population.flavours)) {
    const auto colliders = state.population.flavours.column<Collider>();
    entities.query().without<BodyState>().each(
        [&](Entity entity, FlavourId flavour, const Rotation* rotation, Deferred& later) {
          if (colliders[flavour] == nullptr) return;
          later.add<BodyState>(entity);
          if (rotation == nullptr) later.add<Rotation>(entity);
        });
  }
  for (RealmIndex index = 0; index < state.realms.slot_count(); ++index)
    follow_bodies(state, {&index, 1});
}

// Whether the bodies could refuse what the command leaves.
bool is_risky(const WorldState& state, const Schedule::Entry& entry) {
  const auto* const spawn = std::get_if<Spawn>(&entry.action);
  const auto* const set = std::get_if<Set>(&entry.action);
  if (spawn == nullptr && set == nullptr)
    return std::holds_alternative<SetFlavour>(entry.action) || flavour_made_by(entry.action);
  for (const char* key : {"joint", "robot", "joints", "character", "vehicle", "voxels", "piece"}) {
    if ((spawn != nullptr ? spawn->values : set->values).find(key) != nullptr) return true;
  }
  if (set != nullptr) return set->flavour || set->values.find("rigid_body") != nullptr;
  const Flavours& flavours = state.population.flavours;
  const FlavourId flavour = flavours.find(spawn->flavour);
  const auto* const collider = flavours.get<Collider>(flavour);
  if (flavours.get<Joint>(flavour) != nullptr || flavours.get<Vehicle>(flavour) != nullptr ||
      flavours.get<Robot>(flavour) != nullptr || flavours.get<PieceVoxels>(flavour) != nullptr)
    return true;
  if (collider != nullptr) return has_mesh(*collider);
  return flavours.get<RigidBody>(flavour) != nullptr || spawn->values.find("rigid_body") != nullptr;
}

}  // namespace

void follow_entity(WorldState& state, RealmIndex index, Entity entity) {
  follow(state, index, entity);
}

void follow_bodies(WorldState& state, std::span<const RealmIndex> realms) {
  std::exception_ptr failure;
  for (const RealmIndex index : realms) {
    if (!may_have_bodies(state, index)) continue;
    try {
      follower(state, index)
          .follow(std::max<std::uint64_t>(state.realms[index].pace.visited, 1) - 1);
    } catch (const Error&) {
      if (!failure) failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

void move_bodies(WorldState& state, std::span<const RealmIndex> realms, std::uint64_t tick) {
  Entities& entities = state.population.entities;
  std::vector<std::pair<RealmIndex, BodyTurn>> turns;
  for (const RealmIndex index : realms) {
    if (!state.realms[index].realm->bodies()) continue;
    Realm& realm = state.realms.write(index).realm.write();
    BodyTurn turn(realm.bodies(), entities, index, realm.terrain());
    if (!turn.idle()) turns.emplace_back(index, std::move(turn));
  }
  if (turns.empty()) return;
  store_of(entities).now = detail::stamp_of(tick, detail::fence_step);
  const auto gravity_in = [&](RealmIndex index) {
    return state.realms[index].realm->settings()->constants.gravity;
  };
  state.jobs.for_each(turns.size(), [&](std::size_t n) {
    auto& [index, turn] = turns[n];
    const RealmSlot& slot = state.realms[index];
    Buffeting buffeting(slot.realm->water().cycle(), slot.realm->setting(state.jobs));
    turn.run({.terrain = &slot.realm->terrain(),
              .gravity = static_cast<float>(gravity_in(index)),
              .jobs = state.jobs},
             1 / slot.realm->tick_rate(), slot.pace.owed(tick),
             has_pieces(entities, index) ? &buffeting : nullptr);
  });
  for (auto& [index, turn] : turns) turn.publish(entities, gravity_in(index));
}

Outcome with_bodies(WorldState& state, const Schedule::Entry& entry, RealmIndex realm,
                    FunctionRef<Outcome()> work) {
  if (std::holds_alternative<Call>(entry.action)) return work();  // it gives commands of its own
  Entities& entities = state.population.entities;
  const Value* const named = entry.keys.find("entity");
  const Entity subject =
      named != nullptr && !named->is_null()
          ? find_entity(entities, Reader(entry.keys, std::string(op_of(entry.action)))["entity"])
          : Entity();
  const RealmIndex home = subject ? entities.realm_of(subject) : realm;
  std::optional<std::pair<Entities, Flavours>> before;
  if (is_risky(state, entry)) before.emplace(entities, state.population.flavours);

  Outcome outcome = work();
  try {
    if (subject) {
      follow(state, home, subject);
      if (entities.alive(subject) && entities.realm_of(subject) != home) {
        follow(state, entities.realm_of(subject), subject);
      }
    } else if (is_about_realms(entry.action) || std::holds_alternative<Tune>(entry.action)) {
      const RealmIndex changed = outcome.realm ? outcome.realm->index : realm;
      follow_bodies(state, {&changed, 1});
    } else if (std::holds_alternative<SetFlavour>(entry.action) || flavour_made_by(entry.action)) {
      follow_flavours(state);
    } else {
      for (const Entity entity : outcome.entities) follow(state, realm, entity);
    }
  } catch (const Error& error) {
    if (before) {
      entities = std::move(before->first);
      state.population.flavours = before->second;
    }
    fail_at(entry.place, fmt::format("in {}, {}", op_of(entry.action), error.what()));
  }
  return outcome;
}

void copy_bodies(WorldState& state, RealmIndex from, RealmIndex to,
                 std::span<const Entity> copies) {
  if (!state.realms[to].realm->bodies()) return;
  state.realms.write(to).realm.write().bodies().write().hand_over(
      entities_in(state.population.entities, from), copies);
}

void push(Entities& entities, Entity entity, const Reader& impulse) {
  double mass = 0;
  if (const auto* robot = entities.get<Robot>(entity)) {
    for (const RobotLink& link : robot->links) mass += robot->fixed ? 0 : link.mass;
  } else if (const auto* rigid = entities.get<RigidBody>(entity)) {
    mass = rigid->kinematic || entities.get<Character>(entity) != nullptr ? 0 : rigid->mass;
  }
  if (!(mass > 0) || entities.get<Velocity>(entity) == nullptr) {
    impulse.fail(
        "push needs an entity that forces can move: a rigid_body that is not kinematic, or a robot "
        "that is not fixed");
  }
  const Vec3 change = impulse.vec3() * (1 / mass);
  if (!(length(Double3::of(change)) <= 1e9)) impulse.must_be("less than a billion times the mass");
  Velocity& velocity = *entities.write<Velocity>(entity);
  velocity = {velocity + change};
}

}  // namespace corrie
