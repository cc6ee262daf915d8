#include "world/piece_yard.hpp"

#include <numbers>
#include <set>
#include <tuple>

#include "core/maths.hpp"
#include "core/random.hpp"
#include "corrie/life.hpp"
#include "fracture/piece_shape.hpp"
#include "fracture/settling.hpp"
#include "life/voxels.hpp"
#include "voxel/matter.hpp"
#include "world/bodies_stage.hpp"

namespace corrie {
namespace {

Vec3 middle_of(const Box& box) {
  return ((Double3::of(box.low) + Double3::of(box.high)) * 0.5).wide();
}

template <class T>
T component_of(const Entities& entities, Entity entity) {
  const T* const own = entities.get<T>(entity);
  return own != nullptr ? *own : T();
}

// The voxel in which a thing would stand, if it fell from that one.
Int3 fallen(const Terrain& terrain, Int3 at) {
  while (at.y > 0 && !mostly_solid(terrain.matter().get(at - upward))) --at.y;
  return at;
}

void drop_plant(Entities& entities, Entity plant, const Position& position) {
  auto* const growth = entities.write<Growth>(plant);
  if (growth == nullptr) return;
  const Died death = {.entity = plant,
                      .flavour = component_of<FlavourId>(entities, plant),
                      .position = position,
                      .cause = DeathCause::fall,
                      .age = growth->age};
  if (!std::exchange(growth->dead, true)) entities.send(death, entities.realm_of(plant));
  entities.add(plant, position);
}

}  // namespace

PieceYard::PieceYard(WorldState& state, RealmIndex index)
    : state_(state),
      index_(index),
      entities_(state.population.entities),
      realm_(state.realms.write(index).realm.write()),
      side_(realm_.terrain().voxel_size()) {}

PieceFrame PieceYard::frame_of(Entity entity) const {
  return entities_.get<PieceVoxels>(entity)->frame(
      component_of<Position>(entities_, entity), component_of<Rotation>(entities_, entity), side_);
}

PieceGrid PieceYard::grid_of(Entity entity) const {
  return {*entities_.get<PieceVoxels>(entity), realm_.terrain().materials()};
}

std::vector<BodyId> PieceYard::bodies_in(const Extent& region) const {
  std::vector<BodyId> ids;
  if (!realm_.bodies()) return ids;
  realm_.bodies()->physics.broad_phase.for_each(region, [&](BodyId id) { ids.push_back(id); });
  std::ranges::sort(ids);
  return ids;
}

void PieceYard::spawn(PieceVoxels voxels, const Piece& piece, const Placement& placement) {
  const Quat turn = placement.rotation;
  const std::tuple components = {Position{placement.position},
                                 Rotation{turn.x, turn.y, turn.z, turn.w},
                                 Velocity{placement.velocity.wide()},
                                 AngularVelocity{placement.spin.wide()},
                                 RigidBody(),
                                 BodyState(),
                                 piece,
                                 std::move(voxels)};
  const auto parts = std::apply(
      []<class... T>(const T&... each) {
        return std::array{Entities::Part{type_of<T>().get(), &each}...};
      },
      components);
  Entity entity;
  entities_.spawn_into({&entity, 1}, index_, parts);
  follow_entity(state_, index_, entity);
}

void PieceYard::add(const std::vector<Fragment>& fragments, Deferred& later) {
  for (const Fragment& fragment : fragments) {
    const Box bounds = fragment.grid.bounds();
    PieceVoxels voxels = fragment.grid.boxes();
    voxels.rubble = fragment.rubble;
    Placement placement = {middle_of(bounds) * side_};
    if (fragment.rubble) {
      constexpr double spurt = 2;  // m/s
      const double angle = 2 * std::numbers::pi *
                           random_fraction(realm_.seed(), purpose("rubble"), key_of(bounds.low));
      placement.velocity = Float3::of(Vec3{cosine(angle), 0, sine(angle)} * spurt);
    }
    spawn(std::move(voxels), {.heat = fragment.heat, .soaked = fragment.soaked}, placement);
  }
  uproot(fragments, later);
}

// A plant that grew on a piece dies, and drops to the ground, where it rots.
void PieceYard::uproot(const std::vector<Fragment>& fragments, Deferred& later) {
  if (realm_.life() == nullptr || fragments.empty()) return;
  std::vector<Box> bounds;
  bounds.reserve(fragments.size());
  for (const Fragment& fragment : fragments) bounds.push_back(fragment.grid.bounds());
  const Terrain& terrain = realm_.terrain();
  std::vector<std::pair<Entity, Int3>> uprooted;
  std::vector<Int3> planted;
  std::as_const(entities_).query().in(index_).with<Growth>().each(
      [&](Entity plant, const Position& position) {
        const std::optional<Int3> at = voxel_under(terrain, position);
        if (at) planted.push_back(*at);
        for (std::size_t n = 0; at && n < fragments.size(); ++n) {
          const auto holds = [&](Int3 voxel) {
            return bounds[n].contains(voxel) && fragments[n].grid.contains(voxel);
          };
          if (holds(*at) || holds(*at - upward)) return uprooted.push_back({plant, *at});
        }
      });
  if (uprooted.empty()) return;
  // A voxel holds one plant, so one that falls on another lies on top of it.
  std::set<Int3> taken(planted.begin(), planted.end());
  for (const auto& [plant, at] : uprooted) {
    taken.erase(at);
    Int3 place = fallen(terrain, at);
    while (!taken.insert(place).second) ++place.y;
    later.call([entity = plant, position = corrie::middle_of(terrain, place)](Entities& entities) {
      drop_plant(entities, entity, position);
    });
  }
}

// The largest part keeps the entity. Each has the velocity that its centre of mass had.
void PieceYard::replace(Entity entity, const std::vector<PieceGrid>& parts) {
  const PieceFrame frame = frame_of(entity);
  const Physics& physics = realm_.bodies()->physics;
  const Body whole = physics.bodies[realm_.bodies()->find(entity)];
  const auto piece = component_of<Piece>(entities_, entity);
  if (parts.empty()) {
    if (const auto at = voxel_under(realm_.terrain(), whole.position)) {
      realm_.give_back(piece.soaked, {&*at, 1}, state_.jobs);
    }
    entities_.destroy(entity);
    return follow_entity(state_, index_, entity);
  }

  const bool rubble = entities_.get<PieceVoxels>(entity)->rubble;
  const auto largest = std::ranges::max_element(parts, {}, &PieceGrid::voxels);
  Total voxels_left = 0;
  for (const PieceGrid& part : parts) voxels_left += part.voxels();
  Total water_left = piece.soaked;
  for (const PieceGrid& part : parts) {
    PieceVoxels voxels = part.boxes();
    voxels.rubble = rubble;
    const Box bounds = part.bounds();
    const PieceMass mass = weigh(voxels, realm_.terrain().materials(), side_);
    const Vec3 centre = frame((mass.centre + Double3::of(bounds.low)).wide());
    const Placement placement = {frame(middle_of(bounds)), whole.rotation,
                                 whole.velocity_at(Float3::of(centre - whole.position)),
                                 whole.spin};
    const auto soaked = static_cast<std::int64_t>(water_left * mass.voxels / voxels_left);
    water_left -= soaked;
    voxels_left -= mass.voxels;
    const Piece own = {.heat = piece.heat, .soaked = soaked};
    if (&part != &*largest) {
      spawn(std::move(voxels), own, placement);
      continue;
    }
    entities_.add(entity, std::move(voxels));
    entities_.add(entity, own);
    entities_.add(entity, Position{placement.position});
    entities_.add(entity, Velocity{placement.velocity.wide()});
    follow_entity(state_, index_, entity);
  }
}

void PieceYard::dig(const Region& region) {
  const Box& box = region.bounds();
  std::vector<Entity> near;
  for (const BodyId id : bodies_in(Extent{Float3::of(Double3::of(box.low) * side_),
                                          Float3::of(Double3::of(box.high) * side_)})) {
    const Physics& physics = realm_.bodies()->physics;
    if (physics.shapes[id]->voxels) near.push_back(physics.bodies[id].owner);
  }
  for (const Entity entity : near) {
    const CellMap map(frame_of(entity), side_);
    PieceGrid grid = grid_of(entity);
    const auto inside = [&](Int3 cell) { return region.contains(map.in_realm(cell)); };
    if (grid.dig(map.in_piece(box), inside)) replace(entity, grid.parts());
  }
}

void PieceYard::shatter(const Blow& blow) {
  constexpr float most_shards = 8;
  const PieceGrid grid = grid_of(blow.piece);
  const auto count = static_cast<int>(std::min(4 * blow.severity - 2, most_shards));
  const std::uint64_t seed = random_bits(realm_.seed(), purpose("shatter"), realm_.tick(),
                                         component_of<Piece>(entities_, blow.piece).shape);
  replace(blow.piece, grid.shards(seed, count));
}

bool PieceYard::settle(Entity entity) {
  if (!realm_.settle(grid_of(entity), frame_of(entity), component_of<Piece>(entities_, entity),
                     state_.jobs)) {
    return false;
  }
  entities_.destroy(entity);
  follow_entity(state_, index_, entity);
  return true;
}

// The speed falls off to nothing at twice the crater's radius. A body that outweighs all the water
// that so wide a ball could hold gets less.
void PieceYard::blast(const Explode& explosion) {
  const Vec3 centre = (explosion.centre + Vec3{0.5, 0.5, 0.5}) * side_;
  const double reach = (2 * explosion.radius + 1) * side_;
  const double most_mass = 4000 * std::numbers::pi / 3 * reach * reach * reach;
  for (const BodyId id : bodies_in(Extent{{}, {}}.grown(static_cast<float>(reach)).at(centre))) {
    const Physics& physics = realm_.bodies()->physics;
    const Body body = physics.bodies[id];
    const Shape& shape = *physics.shapes[id];
    const bool is_robot = body.robot != nowhere && body.link == 0 &&
                          !physics.robots[body.robot].mechanism->source.fixed;
    if (body.mobility != Mobility::dynamic && !is_robot) continue;
    const Quat back = body.rotation.inverse();
    const Float3 from = back * Float3::of(centre - body.position);
    const Float3 nearest = greater(lesser(from, shape.extent.high), shape.extent.low);
    const double share = (1 - length(from - nearest) / reach) *
                         (is_robot ? 1 : std::min(most_mass * body.inverse_mass, 1.));
    if (share <= 0 || explosion.speed == 0) continue;
    const Float3 kick = (squared(from) > 0 ? unit(-from) : back * Float3{0, 1, 0}) *
                        static_cast<float>(explosion.speed * share);
    // The blast is spread over its near side, so it acts half way to the nearest point.
    const Float3 turn = is_robot ? Float3{} : shape.inverse_inertia * cross(nearest * 0.5F, kick);
    entities_.add(body.owner, Velocity{component_of<Velocity>(entities_, body.owner) +
                                       (body.rotation * kick).wide()});
    entities_.add(body.owner, AngularVelocity{component_of<AngularVelocity>(entities_, body.owner) +
                                              capped(body.rotation * turn, top_spin).wide()});
    follow_entity(state_, index_, body.owner);
  }
}

}  // namespace corrie
