// Deciding what an edit cut loose. Only the deciding is timed, on both sides, and not the edit.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <stdexcept>
#include <string>
#include <utility>

#include "core/maths.hpp"
#include "core/random.hpp"
#include "fracture/connectivity.hpp"
#include "measure.hpp"
#include "parts.hpp"
#include "voxel_search.hpp"

namespace corrie::bench {
namespace {

constexpr std::int32_t full_side = 512;
constexpr int columns_an_edit = 16;
constexpr int digging_rounds = 8;
constexpr int rounds = 5;

// A clock that costs less to read than an edit does to decide.
template <class Job>
double seconds_of(const Job& job) {
  const auto start = std::chrono::steady_clock::now();
  job();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

std::int32_t hill_height(std::int32_t side, std::int32_t x, std::int32_t z) {
  return side / 2 - 48 +
         static_cast<std::int32_t>(80 * noise(1, x / 90., z / 90.) +
                                   16 * noise(2, x / 17., z / 17.));
}

// Half full of rock, under hills of soil, and bored by tunnels at the same density in any size.
Terrain hills(std::int32_t side) {
  Terrain terrain({side, side, side});
  const std::int32_t base = side / 2 - 56;
  terrain.fill(Box{{}, {side, base, side}}, material::rock);
  for (std::int32_t x = 0; x < side; ++x) {
    for (std::int32_t z = 0; z < side; ++z) {
      const std::int32_t top = hill_height(side, x, z);
      terrain.fill(Box{{x, base, z}, {x + 1, top - 3, z + 1}}, material::rock);
      terrain.fill(Box{{x, top - 3, z}, {x + 1, top, z + 1}}, material::soil);
    }
  }
  for (std::int64_t tunnel = 0; tunnel < volume_of(terrain.bounds()) >> 22; ++tunnel) {
    Vec3 at = Vec3{random_fraction(3, tunnel), random_fraction(4, tunnel) / 2,
                   random_fraction(5, tunnel)} *
              side;
    for (int step = 0; step < 80; ++step) {
      const double heading = 12 * noise(6, step / 25., static_cast<double>(tunnel));
      at = at + Vec3{cosine(heading), 0.2, sine(heading)} * 2.5;
      terrain.fill(Ball{at, 3.5}, material::air);
    }
  }
  return terrain;
}

struct Site {
  Terrain terrain;
  Connectivity connectivity;

  // Grows the tree of every chunk, as in a world that has been played in everywhere.
  explicit Site(Terrain built) : terrain(std::move(built)) {
    connectivity.edited(terrain, terrain.bounds(), {terrain.bounds(), 1});
    while (!connectivity.idle()) {
      connectivity.search(terrain, Connectivity::default_budget, [](const Severed&) {});
    }
  }

  struct Outcome {
    double seconds = 0;
    std::int64_t freed = 0;
  };
  Outcome edit(const Region& region, MaterialId id) {
    const Edit made = terrain.fill(region, id);
    Outcome outcome;
    outcome.seconds = seconds_of([&] {
      connectivity.edited(terrain, region, made);
      while (!connectivity.idle()) {
        connectivity.search(terrain, Connectivity::default_budget,
                            [&](const Severed& piece) { outcome.freed += piece.voxels; });
      }
    });
    return outcome;
  }
};

// Digs and builds at and under the surface: single voxels, boxes and balls.
class Digger {
 public:
  explicit Digger(Site& site) : site_(&site) {}

  // As many to the square metre in any size of world.
  void dig_a_round() {
    const std::int32_t side = site_->terrain.size().x;
    for (int left = side * side / columns_an_edit / digging_rounds; left > 0; ++number_) {
      Int3 at = {below(side, 0), 0, below(side, 1)};
      at.y = hill_height(side, at.x, at.z) - below(12, 2);
      const Region region = number_ % 3 == 0 ? Region(cube_at(at))
                            : number_ % 3 == 1
                                ? Region(cube_at(at, 3))
                                : Region(Ball{{1. * at.x, 1. * at.y, 1. * at.z}, 2.5});
      const MaterialId id = below(4, 3) == 0 ? material::wood : material::air;
      if (site_->terrain.get(Layer::material, at) == id) continue;
      times_.push_back(site_->edit(region, id).seconds);
      --left;
    }
  }

  double median() {
    std::ranges::sort(times_);
    return times_[times_.size() / 2];
  }

 private:
  [[nodiscard]] std::int32_t below(std::int32_t limit, int key) const {
    return static_cast<std::int32_t>(random_bits(7, number_, key) % limit);
  }

  Site* site_;
  int number_ = 0;
  std::vector<double> times_;
};

// The cut has `a` on one side and `b` on the other.
Row race(const std::string& name, Terrain terrain, const Box& cut, Int3 a, Int3 b) {
  Site site(std::move(terrain));
  site.edit(cut, material::air);
  VoxelSearch plain(site.terrain);
  double ours = INFINITY;
  double theirs = INFINITY;
  for (int round = 0; round < rounds; ++round) {
    site.edit(cut, material::rock);
    const Site::Outcome outcome = site.edit(cut, material::air);
    std::int64_t freed = 0;
    ours = std::min(ours, outcome.seconds);
    theirs = std::min(theirs, seconds_of([&] { freed = plain.two_sided(a, b); }));
    plain.forget();
    if (freed != outcome.freed) throw std::logic_error(name + ": the two searches disagree");
  }
  return times_less({name, "two-sided voxel search", ours * 1e3, theirs * 1e3, "ms"}, 50);
}

// It lies level, 400 across and 40 thick, on one post that is as far from the cut as can be.
Row cut_a_ring(Terrain terrain) {
  for (std::int32_t x = 0; x < full_side; ++x) {
    for (std::int32_t z = 0; z < full_side; ++z) {
      const double off = std::hypot(x - 255.5, z - 255.5) - 200;
      if (std::abs(off) >= 20) continue;
      const auto half = static_cast<std::int32_t>(std::sqrt(400 - off * off));
      terrain.fill(Box{{x, 400 - half, z}, {x + 1, 400 + half, z + 1}}, material::rock);
    }
  }
  terrain.fill(Box{{54, 200, 254}, {58, 400, 258}}, material::rock);
  return race("cutting a thick ring", std::move(terrain), {{435, 379, 255}, {477, 421, 257}},
              {456, 400, 254}, {456, 400, 257});
}

Row free_a_million(Terrain terrain) {
  terrain.fill(Ball{{250, 420, 250}, 62.1}, material::rock);
  terrain.fill(Box{{245, 200, 245}, {255, 400, 255}}, material::rock);
  return race("freeing a million voxels", std::move(terrain), {{245, 350, 245}, {255, 352, 255}},
              {250, 352, 250}, {250, 349, 250});
}

}  // namespace

void measure_cuts(std::vector<Row>& rows) {
  const Terrain terrain = hills(full_side);
  Site large(terrain);
  Site small(hills(full_side / 2));
  const auto megabytes = [](std::size_t bytes) { return static_cast<double>(bytes) / 1e6; };
  rows.push_back(
      times_more({"the tree's memory", "the terrain's", megabytes(large.connectivity.memory()),
                  megabytes(terrain.memory(Layer::material) + terrain.memory(Layer::solid)), "MB"},
                 0.1));

  VoxelSearch plain(terrain);
  double flood = INFINITY;
  for (int round = 0; round < 2; ++round) {
    flood = std::min(flood, seconds_of([&] { keep(plain.flood_fill()); }));
    plain.forget();
  }
  // In turns, so that whatever else the machine is doing falls on both.
  Digger in_large(large);
  Digger in_small(small);
  for (int round = 0; round < digging_rounds; ++round) {
    in_large.dig_a_round();
    in_small.dig_a_round();
  }
  const double edit = in_large.median();
  rows.push_back(
      times_less({"the median edit", "a flood fill", edit * 1e6, flood * 1e6, "us"}, 1e4));
  rows.push_back(times_more(
      {"an edit in 8 times the world", "one in 256^3", edit * 1e6, in_small.median() * 1e6, "us"},
      1.5));
  rows.push_back(cut_a_ring(terrain));
  rows.push_back(free_a_million(terrain));
}

}  // namespace corrie::bench
