// The questions that a RealmView answers about bodies.
#include "corrie/error.hpp"
#include "corrie/realm_view.hpp"
#include "physics/queries.hpp"
#include "world/bodies.hpp"
#include "world/realm.hpp"

namespace corrie {
namespace {

constexpr double furthest = 1e7;

const Physics& physics_of(const Realm& realm) {
  static const Physics none;
  return realm.bodies() ? realm.bodies()->physics : none;
}

Sieve sieve_of(const HitFilter& filter) {
  return {.mask = filter.mask, .except_owner = filter.except};
}

void check_place(Vec3 place) {
  if (!(length(Double3::of(place)) <= 2e12))
    throw Error("a query must start within 1e12 m of the origin");
}

Float3 checked_direction(Vec3 from, Vec3 direction, double distance) {
  check_place(from);
  const double size = length(Double3::of(direction));
  if (!(size > 0 && std::isfinite(size) && distance >= 0)) {
    throw Error("a ray or a sweep needs a direction, and a distance that is not negative");
  }
  return Float3::of(direction * (1 / size));
}

Probe probe_of(const Shape& shape, Vec3 position, Rotation rotation) {
  const Quat turn = Quat::of(rotation).normalised();
  return {&shape, position + (turn * shape.centre).wide(), turn};
}

Hit shown(const Physics& physics, const BodyHit& hit) {
  return {physics.bodies[hit.body].owner, hit.point, hit.normal.wide(), hit.distance};
}

}  // namespace

std::optional<Hit> RealmView::raycast(Vec3 from, Vec3 direction, double distance,
                                      const HitFilter& filter) const {
  const Physics& physics = physics_of(realm());
  const auto hit =
      cast_ray(physics, &realm().terrain(), from, checked_direction(from, direction, distance),
               static_cast<float>(std::min(distance, furthest)), sieve_of(filter));
  return hit ? std::optional(shown(physics, *hit)) : std::nullopt;
}

std::optional<Hit> RealmView::sweep(const Collider& collider, Vec3 from, Rotation rotation,
                                    Vec3 direction, double distance,
                                    const HitFilter& filter) const {
  const Physics& physics = physics_of(realm());
  const Shape shape(collider, true);
  const auto hit =
      corrie::sweep(physics, &realm().terrain(), probe_of(shape, from, rotation),
                    checked_direction(from, direction, distance),
                    static_cast<float>(std::min(distance, furthest)), 0, sieve_of(filter));
  return hit ? std::optional(shown(physics, *hit)) : std::nullopt;
}

std::vector<Hit> RealmView::overlap(const Collider& collider, Vec3 position, Rotation rotation,
                                    const HitFilter& filter) const {
  check_place(position);
  const Physics& physics = physics_of(realm());
  const Shape shape(collider, true);
  std::vector<Hit> hits;
  for (const BodyHit& hit : overlaps(physics, &realm().terrain(),
                                     probe_of(shape, position, rotation), sieve_of(filter))) {
    hits.push_back(shown(physics, hit));
  }
  return hits;
}

}  // namespace corrie
