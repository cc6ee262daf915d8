#include <fmt/format.h>
#include <hwy/targets.h>

#include <cstring>
#include <filesystem>

#include "baseline.hpp"
#include "corrie/error.hpp"
#include "formats/terrain_import.hpp"
#include "measure.hpp"
#include "row.hpp"
#include "water/flow.hpp"

namespace corrie::bench {
namespace {

using Rows = std::vector<Row>;

const std::filesystem::path landscapes = CORRIE_SHARED_DATA "/terrain";
constexpr const char* per_voxel = "per-voxel rule on OpenVDB";
constexpr int timed_ticks = 64;  // the longest period of any stage
constexpr double megabyte = 1e6;

void require(bool holds, const char* what) {
  if (!holds) throw Error(fmt::format("the benchmark is void: {}", what));
}

// Takes the best of the two in turn, so that both meet the same disturbances.
template <class First, class Second>
std::pair<double, double> best_in_turn(int runs, First first, Second second) {
  std::pair best{HUGE_VAL, HUGE_VAL};
  for (int run = 0; run < runs; ++run) {
    best = {std::min(best.first, first()), std::min(best.second, second())};
  }
  return best;
}

Time tick_time(Pond& pond) {
  const Time time = time_of([&] { pond.step(timed_ticks); });
  return {time.cpu / timed_ticks * 1e3, time.wall / timed_ticks * 1e3};
}

Pond dam(Int3 size) {
  Pond pond(size);
  pond.pour({{}, {size.x / 2, 9, size.z}});
  return pond;
}

void dam_break(Rows& rows) {
  const Pond start = dam({128, 12, 4});
  const auto our_time = [&] {
    return best_of(50, [&] { require(Pond(start).settle(10'000), "no rest"); }).cpu * 1e3;
  };
  const auto their_time = [&] {
    Baseline baseline(start);
    const Time time = time_of([&] {
      while (baseline.flow()) continue;
    });
    require(baseline.total() == start.ledger().liquid, "the baseline leaks");
    return time.cpu * 1e3;
  };
  const auto [ours, theirs] = best_in_turn(3, our_time, their_time);
  rows.push_back(times_less({"dam break to rest", per_voxel, ours, theirs, "ms"}, 2000));

  double slowest = 0;
  for (int length = 64; length <= 2048; length += length < 256 ? 1 : 16) {
    Pond pond = dam({length, 12, 4});
    pond.settle(100 * length);
    slowest = std::max(slowest, static_cast<double>(pond.tick) / length);
  }
  rows.push_back(
      times_more({"dam break, slowest length", "the bound", slowest, 9, "ticks a voxel"}, 1));
}

void still_water(Rows& rows) {
  Pond moving = dam({512, 12, 512});
  moving.step(512);
  Pond still({512, 12, 512});
  still.water.pour_depth(still.setting(), 4.5);
  still.step(timed_ticks);
  const auto [at_rest, in_motion] = best_in_turn(
      5, [&] { return tick_time(still).cpu; }, [&] { return tick_time(moving).cpu; });
  rows.push_back(
      times_more({"still water", "moving water", at_rest, in_motion, "ms a tick"}, 0.01));
}

// A square of real terrain, one column to each of the file's cells, after it has rained for a
// while.
Pond in_rain(const char* file, int side, int ticks) {
  TerrainOptions options{.crop = Crop{{0, 0}, {side, side}}};
  if (std::string_view(file).ends_with(".hgt")) options.cell_size = {90, 90};
  Pond pond = Pond::temperate(import_terrain(landscapes / file, options).heightfield,
                              Int3{side, 128, side});
  pond.step(ticks);
  return pond;
}

double liquid_time(const Pond& pond, std::int64_t target) {
  hwy::SetSupportedTargetsForTest(target);
  Cycle cycle = pond.water.cycle();
  flow(cycle, pond.setting());  // the copy gets pages of its own
  const Time time = time_of([&] {
    for (int step = 0; step < timed_ticks; ++step) flow(cycle, pond.setting());
  });
  hwy::SetSupportedTargetsForTest(0);
  return time.cpu / timed_ticks * 1e3;
}

double copying_time(const Pond& pond) {
  std::size_t bytes = 0;
  for (const Tile& tile : pond.water.cycle().tiles) {
    const Liquid& liquid = *tile.liquid;
    bytes +=
        bytes_of(liquid.floor, liquid.level, liquid.heat, liquid.drag, liquid.deepest, liquid.flux);
  }
  const std::vector<char> from(bytes, 1);
  std::vector<char> to(bytes);
  const auto copy = [&] { keep(*static_cast<char*>(std::memcpy(to.data(), from.data(), bytes))); };
  return best_of(50, copy).cpu * 1e3;
}

struct RainFigures {
  using Figure = std::optional<double>;
  Figure tick, baseline, one_thread, two_threads, simd, scalar, copying;
  Figure small_time, large_time, small_memory, large_memory, landscape_memory;
};

void measure_tick(RainFigures& figures) {
  Pond pond = in_rain("big_tujunga.tif", 512, 1024);
  const Jobs two(2);
  double cpu = HUGE_VAL;
  const auto wall_time = [&](const Jobs& jobs) {
    pond.jobs = jobs;
    const Time time = tick_time(pond);
    if (jobs.threads() == 1) cpu = std::min(cpu, time.cpu);
    return time.wall;
  };
  std::tie(figures.two_threads, figures.one_thread) = best_in_turn(
      12, [&] { return wall_time(two); }, [&] { return wall_time(Jobs(1)); });
  figures.tick = cpu;
  pond.jobs = Jobs(1);

  const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  std::tie(figures.simd, figures.scalar) = best_in_turn(
      5, [&] { return liquid_time(pond, targets.front()); },
      [&] { return liquid_time(pond, targets.back()); });
  figures.copying = copying_time(pond);

  Baseline baseline(pond);
  figures.baseline = best_of(3, [&] { baseline.tick(); }).cpu * 1e3;
  require(baseline.total() == pond.ledger().liquid + pond.ledger().vapour, "the baseline leaks");
}

void measure_scaling(RainFigures& figures) {
  const std::size_t empty = resident_bytes();
  Pond small = in_rain("N42E001.hgt", 380, 256);
  const std::size_t with_small = resident_bytes();
  Pond large = in_rain("N42E001.hgt", 1201, 256);
  figures.small_memory = static_cast<double>(with_small - empty) / megabyte;
  figures.large_memory = static_cast<double>(resident_bytes() - with_small) / megabyte;
  std::tie(figures.small_time, figures.large_time) = best_in_turn(
      4, [&] { return tick_time(small).cpu; }, [&] { return tick_time(large).cpu; });
}

void measure_landscape(RainFigures& figures) {
  const std::size_t peak = peak_bytes([] {
    Pond pond = Pond::temperate(import_terrain(landscapes / "N42E001.hgt").heightfield);
    pond.jobs = Jobs(0);
    pond.step(1000);
  });
  figures.landscape_memory = static_cast<double>(peak) / megabyte;
}

void real_terrain(Rows& rows) {
  RainFigures figures;
  if (exists(landscapes)) {
    measure_landscape(figures);
    measure_scaling(figures);
    measure_tick(figures);
  } else {
    fmt::print(stderr, "there is no {}, so real terrain is not measured\n", landscapes.string());
  }
  const char* const ms = "ms a tick";
  rows.insert(
      rows.end(),
      {times_less({"whole tick in rain", per_voxel, figures.tick, figures.baseline, ms}, 200),
       times_less({"liquid pass with SIMD", "scalar", figures.simd, figures.scalar, ms}, 4),
       compared({"liquid pass", "memcpy of its bytes", figures.simd, figures.copying, ms}),
       times_less({"two threads", "one thread", figures.two_threads, figures.one_thread, ms}, 1.7),
       times_more(
           {"time at ten times the area", "380x380", figures.large_time, figures.small_time, ms},
           12),
       times_more({"memory at ten times the area", "380x380", figures.large_memory,
                   figures.small_memory, "MB"},
                  12),
       times_more({"1201x1201 landscape", "the bound", figures.landscape_memory, 500, "MB"}, 1)});
}

}  // namespace

std::vector<Row> run_suite() {
  Rows rows;
  dam_break(rows);
  still_water(rows);
  real_terrain(rows);
  return rows;
}

}  // namespace corrie::bench
