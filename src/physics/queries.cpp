#include "physics/queries.hpp"

#include <utility>

#include "physics/narrow_phase.hpp"
#include "voxel/terrain.hpp"

namespace corrie {
namespace {

bool passes(const Physics& physics, BodyId id, const Sieve& sieve) {
  const Body& body = physics.bodies[id];
  const Collider& collider = physics.shapes[id]->source;
  return !collider.sensor && (collider.layer & sieve.mask) != 0 &&
         (collider.mask & sieve.layer) != 0 && id != sieve.except && id != sieve.also_except &&
         (!sieve.except_owner || body.owner != sieve.except_owner) &&
         (!sieve.fixed_only || body.mobility == Mobility::fixed);
}

bool sees(const Terrain* terrain, const Sieve& sieve) {
  return terrain != nullptr && (sieve.mask & 1) != 0;
}

Frame frame_of(const Body& body, Vec3 origin) {
  return {body.rotation.matrix(), Float3::of(body.position - origin)};
}

std::vector<BodyId> bodies_in(const Physics& physics, const Extent& region, const Sieve& sieve) {
  std::vector<BodyId> ids;
  physics.broad_phase.for_each(region, [&](BodyId id) {
    if (passes(physics, id, sieve)) ids.push_back(id);
  });
  std::ranges::sort(ids);
  return ids;
}

// One stretch of a sweep.
std::optional<BodyHit> sweep_by(const Physics& physics, const Terrain* terrain, const Probe& probe,
                                Float3 motion, float gap, const Sieve& sieve) {
  std::optional<BodyHit> first;
  std::vector<Extent> boxes;
  for (const Convex& local : probe.shape->pieces) {
    const Convex piece = local.in({probe.rotation.matrix(), {}});
    const Extent region = piece.extent().swept(motion).grown(gap + 2e-3F);
    const auto meet = [&](BodyId id, const Convex& other) {
      const std::optional<Impact> impact = cast(other, piece, motion, gap);
      if (!impact || (first && impact->time * length(motion) >= first->distance)) return;
      first = {id, probe.position + impact->point.wide(), impact->normal,
               impact->time * length(motion)};
    };
    if (sees(terrain, sieve)) {
      Blocks(*terrain, probe.position).boxes_in(region, boxes);
      for (const Extent& box : boxes) meet(terrain_body, Convex::box(box));
    }
    for (const BodyId id : bodies_in(physics, region.at(probe.position), sieve)) {
      const Shape& shape = *physics.shapes[id];
      const Frame frame = frame_of(physics.bodies[id], probe.position);
      const Extent within = region.in(frame.inverse());
      shape.for_each_piece([&](const Extent& box) { return box.meets(within); },
                           [&](std::uint32_t n) { meet(id, shape.pieces[n].in(frame)); });
    }
  }
  return first;
}

}  // namespace

std::optional<BodyHit> cast_ray(const Physics& physics, const Terrain* terrain, Vec3 origin,
                                Float3 direction, float most, const Sieve& sieve) {
  BodyHit first = {.body = nowhere, .distance = most};
  const Line line(Float3::of(origin), direction);
  // The broad phase has only floats, which are coarse far from the origin.
  const float slack = largest(absolute(line.origin)) * 2e-7F;
  std::array<BodyId, 8> tried{};  // a body may be in several cells
  physics.broad_phase.along(line, first.distance, slack, [&](BodyId id) {
    if (id == std::exchange(tried[id % tried.size()], id) || !passes(physics, id, sieve)) return;
    const Body& body = physics.bodies[id];
    const Shape& shape = *physics.shapes[id];
    const Mat3 axes = body.rotation.matrix();
    const Float3 from = axes.back(Float3::of(origin - body.position));
    const Float3 along = axes.back(direction);
    shape.for_each_piece(
        [&](const Extent& box) {
          return Line(from, along).meets(box.grown(1e-4F), first.distance);
        },
        [&](std::uint32_t n) {
          const auto impact = cast_ray(shape.pieces[n], from, along, first.distance);
          if (!impact || (impact->time == first.distance && id > first.body)) return;
          first = {id, {}, axes * impact->normal, impact->time};
        });
  });
  if (sees(terrain, sieve)) {
    if (const auto impact = Blocks(*terrain, origin).cast_ray(direction, first.distance)) {
      first = {terrain_body, {}, impact->normal, impact->time};
    }
  }
  if (first.body == nowhere) return std::nullopt;
  first.point = origin + direction.wide() * first.distance;
  return first;
}

std::optional<BodyHit> sweep(const Physics& physics, const Terrain* terrain, const Probe& probe,
                             Float3 direction, float most, float gap, const Sieve& sieve) {
  // In stretches, since the box round a long diagonal holds far more voxels than its path.
  const float shortest = terrain != nullptr ? 8 * static_cast<float>(terrain->voxel_size()) : most;
  const float stretch = std::max({4 * probe.shape->reach, shortest, most / 4096});
  for (float done = 0; done < most; done += stretch) {
    const Probe from = {probe.shape, probe.position + direction.wide() * done, probe.rotation};
    auto hit =
        sweep_by(physics, terrain, from, direction * std::min(stretch, most - done), gap, sieve);
    if (!hit) continue;
    hit->distance += done;
    return hit;
  }
  return std::nullopt;
}

std::vector<BodyHit> overlaps(const Physics& physics, const Terrain* terrain, const Probe& probe,
                              const Sieve& sieve) {
  std::vector<BodyHit> hits;
  const auto keep = [&](BodyId id, const Frame& frame, const std::vector<Patch>& patches) {
    BodyHit hit = {.body = id};
    for (const Patch& patch : patches) {
      const Patch::Point& point = patch.deepest();
      if (point.distance >= hit.distance) continue;
      hit = {id, probe.position + (frame * point.on_b).wide(), frame.axes * patch.normal,
             point.distance};
    }
    if (hit.distance < 0) hits.push_back(hit);
  };
  NarrowPhase narrow_phase;
  const Frame own = {probe.rotation.matrix(), {}};
  if (sees(terrain, sieve)) {
    keep(terrain_body, {},
         narrow_phase.collide(Blocks(*terrain, probe.position), {probe.shape, own}));
  }
  for (const BodyId id :
       bodies_in(physics, probe.shape->extent.in(own).at(probe.position), sieve)) {
    const Frame frame = frame_of(physics.bodies[id], probe.position);
    keep(id, frame,
         narrow_phase.collide(*physics.shapes[id], {probe.shape, frame.inverse() * own}));
  }
  return hits;
}

}  // namespace corrie
