// 1,000 bodies are dropped, spinning, in ten layers onto the terrain, and tumble into a heap.
#include <cstdio>

#include "core/random.hpp"
#include "fracture/buffeting.hpp"
#include "fracture/piece_shape.hpp"
#include "measure.hpp"
#include "parts.hpp"
#include "physics/queries.hpp"
#include "voxel/terrain.hpp"

namespace corrie::bench {
namespace {

constexpr int bodies = 1000;
constexpr int steps = 300;
constexpr double side = 0.25;  // metres

// All different: those of about 100 voxels, of what blocks of 800 shatter into.
std::vector<ShapePtr> shards(const Materials& materials) {
  const PieceGrid block({{{{}, {{10, 8, 10}}}}}, materials);
  std::vector<ShapePtr> shapes;
  for (std::uint64_t seed = 0; shapes.size() < bodies; ++seed) {
    for (const PieceGrid& shard : block.shards(seed, 8)) {
      if (shard.voxels() < 85 || shard.voxels() > 115 || shapes.size() == bodies) continue;
      shapes.push_back(shape_of(shard.boxes(), materials, side));
    }
  }
  return shapes;
}

double milliseconds_a_step(const std::vector<ShapePtr>& shapes, const Terrain& terrain) {
  constexpr double pitch = 3;
  Physics physics;
  for (int n = 0; n < bodies; ++n) {
    const auto draw = [&](int which) {
      return static_cast<float>(2 * random_fraction(purpose("tumble"), n, which) - 1);
    };
    const Int3 cell = {n % 10, n / 100, n / 10 % 10};
    const Vec3 place =
        Vec3{34 + 0.3 * draw(0), 4, 34 + 0.3 * draw(1)} + Double3::of(cell).wide() * pitch;
    physics.add({shapes[n % shapes.size()],
                 {place,
                  Quat{draw(2), draw(3), draw(4), draw(5)}.normalised(),
                  {},
                  Float3{draw(6), draw(7), draw(8)} * 3},
                 RigidBody{.mass = 4000, .can_sleep = false}});
  }
  const Constants constants;
  const Climate climate;
  const Surroundings around = {.terrain = &terrain, .jobs = Jobs(1)};
  const Cycle dry;
  Buffeting buffeting(dry, {terrain, constants, climate, around.jobs});
  const Time time = time_of([&] {
    for (int step = 0; step < steps; ++step) {
      shapes[0]->voxels ? buffeting.step(physics, around) : physics.step(around);
      physics.contacts.clear();
    }
  });
  double sum = 0;
  float worst = 0;
  for (BodyId id = 1; id <= bodies; ++id) {
    const Body& body = physics.bodies[id];
    float depth = 0;
    const Probe probe = {physics.shapes[id].get(), body.position, body.rotation};
    for (const BodyHit& hit : overlaps(physics, &terrain, probe, {.except = id})) {
      depth = std::max(depth, -hit.distance);
    }
    sum += depth;
    worst = std::max(worst, depth);
  }
  std::fprintf(stderr, "tumbling %s: penetration at the end %.1f mm, at worst %.1f mm\n",
               shapes[0]->voxels ? "pieces" : "boxes", 1000 * sum / bodies, 1000. * worst);
  return time.cpu * 1000 / steps;
}

}  // namespace

void measure_pieces(std::vector<Row>& rows) {
  Terrain terrain({384, 160, 384}, side);
  terrain.fill(Box{{}, {384, 8, 384}}, material::rock);
  const std::vector<ShapePtr> pieces = shards(terrain.materials());
  const Collider box = {{.size = Vec3{5, 4, 5} * side}};
  const double ours = milliseconds_a_step(pieces, terrain);
  const double theirs = milliseconds_a_step({std::make_shared<const Shape>(box, true)}, terrain);
  rows.push_back(times_more({"1,000 tumbling pieces of about 100 voxels",
                             "1,000 boxes of that volume", ours, theirs, "ms a step"},
                            5));
}

}  // namespace corrie::bench
