#include "world/pieces_stage.hpp"

#include "life/columns.hpp"
#include "physics/queries.hpp"
#include "world/bodies_stage.hpp"
#include "world/breakage.hpp"
#include "world/piece_yard.hpp"

namespace corrie {
namespace {

// Calls visit(entity, piece, its body) for each piece that has a body.
template <class Visit>
void for_each_piece(const WorldState& state, RealmIndex index, const Visit& visit) {
  const Page<Bodies>& bodies = state.realms[index].realm->bodies();
  if (!bodies) return;
  const RealmColumn<Piece> pieces(store_of(state.population.entities), index);
  pieces.for_each([&](ChunkNumber rows, std::span<const Entity> entities) {
    const Piece* piece = pieces.in(rows);
    for (const Entity entity : entities) {
      const BodyId id = bodies->find(entity);
      if (id != nowhere && bodies->physics.shapes[id]->voxels) visit(entity, *piece, id);
      ++piece;
    }
  });
}

// The water's force on a piece, as a share of its weight.
Vec3 lift_of(const Realm& realm, BodyId id, const Jobs& jobs) {
  const Physics& physics = realm.bodies()->physics;
  const Float3 force = water_force(physics, id, realm.water().cycle(), realm.setting(jobs)).force;
  constexpr double least_gravity = 1e-3;
  return force.wide() * (physics.bodies[id].inverse_mass /
                         std::max(realm.settings()->constants.gravity, least_gravity));
}

// Rather than on the water, or on other bodies alone.
bool lies_on_terrain(const Realm& realm, BodyId id, const Piece& piece) {
  constexpr double afloat = 0.95;
  constexpr double nudge = 0.02;
  const Physics& physics = realm.bodies()->physics;
  const Body& body = physics.bodies[id];
  if (piece.lift.y > afloat || body.mobility != Mobility::dynamic) return false;
  if (!body.stands_still()) return false;  // it waits for a column to be loaded
  const Probe lower = {physics.shapes[id].get(), body.position - Vec3{0, nudge, 0}, body.rotation};
  const std::vector<BodyHit> hits =
      overlaps(physics, &realm.terrain(), lower, {.fixed_only = true});
  return !hits.empty() && hits[0].body == terrain_body;
}

// Keeps each piece's repose up to date, and returns those that have rested long enough to settle.
std::vector<Entity> tend(WorldState& state, RealmIndex index, std::uint64_t ticks) {
  const Realm& realm = *state.realms[index].realm;
  const double wait = realm.settings()->constants.settle_after;
  std::vector<std::pair<Entity, Piece>> changed;
  std::vector<Entity> due;
  for_each_piece(state, index, [&](Entity entity, Piece piece, BodyId id) {
    if (realm.bodies()->physics.bodies[id].awake) {
      if (std::exchange(piece.repose, Repose::moving) == Repose::moving) return;
      piece.rested = 0;
      piece.lift = {};
    } else if (piece.repose == Repose::moving) {
      const bool lost = realm.bodies()->physics.bodies[id].position.y < abyss;
      piece.repose = lost ? Repose::stranded : Repose::resting;
      piece.lift = lift_of(realm, id, state.jobs);
    } else if (piece.repose == Repose::resting && wait > 0) {
      piece.rested += static_cast<double>(ticks) / realm.tick_rate();
      if (piece.rested >= wait) piece.repose = Repose::stranded;
      if (piece.rested >= wait && lies_on_terrain(realm, id, piece)) due.push_back(entity);
    } else {
      return;
    }
    changed.emplace_back(entity, piece);
  });
  for (const auto& [entity, piece] : changed)
    *state.population.entities.write<Piece>(entity) = piece;
  return due;
}

void stir(WorldState& state, RealmIndex index) {
  const Realm& realm = *state.realms[index].realm;
  if (!realm.bodies() || realm.water().cycle().unsettled.empty()) return;
  std::vector<std::pair<Entity, BodyId>> stirred;
  for_each_piece(state, index, [&](Entity entity, const Piece& piece, BodyId id) {
    const Body& body = realm.bodies()->physics.bodies[id];
    if (body.awake || body.mobility != Mobility::dynamic || piece.repose == Repose::moving) return;
    // The more of its weight the ground bears, the more it takes to shift it.
    const double enough = std::max(0.01, 0.2 * (1 - piece.lift.y));
    const Vec3 change = lift_of(realm, id, state.jobs) - piece.lift;
    if (length(Double3::of(change)) > enough) stirred.emplace_back(entity, id);
  });
  for (const auto& [entity, id] : stirred) {
    state.realms.write(index).realm.write().bodies().write().physics.wake(id);
    Piece& piece = *state.population.entities.write<Piece>(entity);
    piece.repose = Repose::moving;
    piece.rested = 0;
  }
}

}  // namespace

void fracture(WorldState& state, std::span<const RealmIndex> realms, std::uint64_t tick,
              Deferred& later) {
  for (const RealmIndex index : realms) {
    const auto realm = [&]() -> const Realm& { return *state.realms[index].realm; };
    if (!realm().bodies() && !realm().may_break()) continue;
    const std::uint64_t ticks = state.realms[index].pace.owed(tick);
    const auto writable = [&]() -> Realm& { return state.realms.write(index).realm.write(); };
    if (realm().bodies() && !realm().bodies()->blows.empty()) {
      for (const Blow& blow : std::exchange(writable().bodies().write().blows, {})) {
        PieceYard(state, index).shatter(blow);
      }
    }
    for (const Entity entity : tend(state, index, ticks)) PieceYard(state, index).settle(entity);
    if (!realm().may_break()) continue;
    const std::vector<Fragment> fragments = writable().break_off(ticks, state.jobs);
    PieceYard(state, index).add(fragments, later);
  }
}

void stir_pieces(WorldState& state, std::span<const RealmIndex> realms) {
  for (const RealmIndex index : realms) stir(state, index);
}

void reach_pieces(WorldState& state, RealmIndex index, const Action& action) {
  if (!state.realms[index].realm->bodies()) return;
  const auto* const fill = std::get_if<Fill>(&action);
  const auto* const explosion = std::get_if<Explode>(&action);
  if (explosion != nullptr || (fill != nullptr && fill->material == "air")) {
    follow_bodies(state, {&index, 1});
    PieceYard yard(state, index);
    yard.dig(explosion != nullptr ? Region(Ball{explosion->centre, explosion->radius})
                                  : fill->region);
    if (explosion != nullptr) yard.blast(*explosion);
  }
  stir(state, index);
}

bool pieces_pending(const WorldState& state, RealmIndex index) {
  bool pending = false;
  if (state.realms[index].realm->settings()->constants.settle_after > 0) {
    for_each_piece(state, index, [&](Entity /*entity*/, const Piece& piece, BodyId /*id*/) {
      pending = pending || piece.repose != Repose::stranded;
    });
  }
  return pending;
}

// What pieces hold beyond what they were lent came with one that was spawned or teleported.
PieceCount count_pieces(const WorldState& state, RealmIndex index) {
  PieceCount count;
  for_each_piece(state, index, [&](Entity /*entity*/, const Piece& piece, BodyId /*id*/) {
    count.voxels += piece.voxels;
    count.biomass += piece.biomass;
    count.water.bound += piece.soaked;
  });
  const Total brought = count.water.bound - state.realms[index].realm->water_lent();
  (brought > 0 ? count.water.added : count.water.removed) = brought > 0 ? brought : -brought;
  return count;
}

}  // namespace corrie
