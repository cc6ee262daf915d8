// A walk from one side of the endless hills to the other and back.
#include <fmt/format.h>

#include "corrie/corrie.hpp"
#include "measure.hpp"
#include "parts.hpp"

namespace corrie::bench {
namespace {

constexpr Int3 size = {16384, 128, 16384};
constexpr std::int32_t pace = 16;  // voxels a tick
constexpr std::int32_t path_z = size.z / 2;
constexpr std::int32_t radius = 512;
constexpr std::int32_t pond_rows = 12;  // of columns, on each side of the path
constexpr double megabyte = 1e6;

// It is dug across a corner, so that four columns of chunks have a share of its water.
Box pond_at(std::int32_t x, std::int32_t row) {
  const Int3 corner = {x, 2, path_z + 32 * row};
  return {corner - Int3{2, 0, 2}, corner + Int3{2, 2, 2}};
}

// Calls visit(pond) for those that are abreast of the walker.
void for_each_pond(std::int32_t x, FunctionRef<void(const Box&)> visit) {
  if (x % 64 != 32) return;
  for (std::int32_t row = 1 - pond_rows; row < pond_rows; row += 2) visit(pond_at(x, row));
}

void step_to(World& world, std::int32_t x) {
  world.apply(Teleport{"walker", "main", Vec3{1. * x, 100, path_z}});
  world.step();
}

void require(bool sound, std::string_view what) {
  if (!sound) throw Error(fmt::format("the walk is no measure: {}", what));
}

void walk() {
  World world({.size = size});
  store_columns_on_disk(world);
  world.apply(SetStreaming{.radius = radius, .generate = "hills"});
  world.apply(Spawn{.name = "walker", .values = {{"viewpoint", Value::table()}}});
  for (std::int32_t x = 0; x < size.x; x += pace) {
    step_to(world, x);
    for_each_pond(x, [&](const Box& pond) {
      world.apply(Fill{Box{pond.low, {pond.high.x, size.y, pond.high.z}}, "air"});
      world.apply(Pour{pond});
    });
  }
  const ColumnCounts columns = world.realm().columns();
  require(columns.stored > 10 * columns.budget, "too few columns were stored");

  Total found = 0;
  for (std::int32_t x = size.x - pace; x >= 0; x -= pace) {
    step_to(world, x);
    for_each_pond(x, [&](const Box& pond) {
      require(world.realm().loaded(pond.low), "a pond was not loaded again");
      world.for_each(Layer::water, pond, [&](Int3, double water) { found += Total(water); });
    });
  }
  require(found == world.water_ledger().added, "water was lost");
  fmt::print(stderr, "the walk stored {} columns, with {} loaded\n", columns.stored,
             columns.loaded);
}

}  // namespace

void measure_walk(std::vector<Row>& rows) {
  Time time;
  const auto peak = static_cast<double>(peak_bytes([&] { time = time_of([] { walk(); }); }));
  fmt::print(stderr, "it took {:.1f} s, or {:.1f} ms a tick\n", time.wall,
             1000 * time.wall / (2. * size.x / pace));
  rows.push_back(times_more(
      {"a walk across a 16,384-voxel-wide world", "the bound", peak / megabyte, 1000, "MB"}, 1));
}

}  // namespace corrie::bench
