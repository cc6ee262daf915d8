// Seeded worlds of hills and caves, and things to do to them.
#pragma once

#include <string>

#include "core/random.hpp"
#include "water/pond.hpp"

namespace corrie {

class Lots {
 public:
  explicit Lots(std::uint64_t seed) : seed_(seed) {}

  int below(int limit) { return static_cast<int>(random_bits(seed_, rolls_++) % limit); }
  Int3 voxel(Int3 size) { return {below(size.x), below(size.y), below(size.z)}; }
  Box box(Int3 size, Int3 largest) {
    const Int3 low = voxel(size);
    return Box{low, low + voxel(largest) + Int3{1, 1, 1}}.clipped({{}, size});
  }

 private:
  std::uint64_t seed_, rolls_ = 0;
};

struct Fitting {
  Box box;
  MaterialId material;
  Units solid = full_voxel;
};

// Rock with tunnels through it, and ledges of soil that fill only part of their voxels.
inline std::vector<Fitting> random_fittings(Lots& lots, Int3 size) {
  std::vector<Fitting> fittings{{{{}, {size.x, size.y / 2, size.z}}, material::rock}};
  for (int fitting = 0; fitting < size.x * size.z / 40; ++fitting) {
    fittings.push_back({lots.box(size, {9, 6, 9}), material::rock});
    fittings.push_back({lots.box(size, {7, 1, 7}), material::soil, 1 + lots.below(full_voxel)});
    fittings.push_back({lots.box(size, {24, 3, 3}), material::air});
    fittings.push_back({lots.box(size, {3, 3, 24}), material::air});
    fittings.push_back({lots.box(size, {3, 14, 3}), material::air});
  }
  return fittings;
}

inline void random_command(Pond& pond, Lots& lots) {
  const Int3 size = pond.terrain.size();
  const Box box = lots.box(size, {14, 8, 14});
  const Ball ball{{1. * box.low.x, 1. * box.low.y, 1. * box.low.z}, 1. + lots.below(5)};
  const std::string name = std::to_string(lots.below(2));
  switch (lots.below(11)) {
    case 0:
      return pond.fill(box, material::sand);
    case 1:
      return pond.fill(ball, material::soil, 1 + lots.below(full_voxel));
    case 2:
      return pond.dig(box);
    case 3:
      return pond.pour(box, 1 + lots.below(full_voxel));
    case 4:
      return pond.water.drain(pond.setting(), ball);
    case 5:
      return pond.heat(box, 150 + lots.below(100));
    case 6:
      return pond.heat(box, 40 + lots.below(60));
    case 7:
      return pond.water.rain(pond.setting(), box, lots.below(100'000), 2);
    case 8:
      return pond.water.set_source({"spring" + name, {}, box.low, lots.below(300'000)});
    case 9:
      return pond.water.set_source({"sink" + name, box.low, {}, lots.below(300'000)});
    default:
      return pond.water.set_source({"pump" + name, box.low, lots.voxel(size), lots.below(300'000)});
  }
}

// Its size is not a whole number of tiles or cells. Odd seeds have open edges and a climate.
class RandomWorld {
 public:
  explicit RandomWorld(std::uint64_t seed, int threads = 1, Int3 size = {70, 22, 45})
      : pond(size, seed % 2 == 1 ? Edges::open : Edges::closed), lots_(seed) {
    pond.seed = seed;
    pond.jobs = Jobs(threads);
    if (seed % 2 == 1) pond.climate = Climate::temperate(1);
    if (seed % 4 == 3) pond.climate.wind_x = -5;
    pond.terrain.mark_outside({{0, 0, 0}, {5, size.y, 3}});
    for (const Fitting& fitting : random_fittings(lots_, size)) {
      pond.fill(fitting.box, fitting.material, fitting.solid);
    }
    pond.water.pour_depth(pond.setting(), 1.5);
  }

  void step(int ticks = 1) {
    for (; ticks > 0; --ticks) {
      if (lots_.below(5) == 0) random_command(pond, lots_);
      pond.step();
    }
  }

  Pond pond;

 private:
  Lots lots_;
};

}  // namespace corrie
