#include "fracture/piece_grid.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <tuple>

#include "core/disjoint_sets.hpp"
#include "core/random.hpp"
#include "corrie/error.hpp"
#include "corrie/layers.hpp"
#include "physics/linear.hpp"
#include "voxel/boxes.hpp"
#include "voxel/matter.hpp"

namespace corrie {
namespace {

auto column_key(const VoxelRun& run) {
  return std::pair(run.x, run.z);
}

template <class T>
Word stored(T value) {
  return value >= 0 ? std::bit_cast<Word>(value + T{0}) + 1 : 0;  // the sum turns -0 into 0
}

template <class T>
T shown(Word own) {
  return own != 0 ? std::bit_cast<T>(own - 1) : T{-1};
}

Stuff stuff_of(const VoxelBox& box, const std::vector<VoxelValues>& values) {
  const VoxelValues own = box.own != 0 ? values[box.own - 1] : VoxelValues();
  VoxelFlags flags = VoxelFlags::unpack(own.flags);
  flags = {std::min(flags.direction, Direction::north), flags.stackable,
           std::min(flags.state, MatterState::solid), std::min(flags.gradient, Direction::north)};
  return {matter_of(box.material, box.solid),
          {stored(own.biomass), own.flags >= 0 ? stored(flags.packed()) : 0, stored(own.mass),
           stored(own.min_speed), stored(own.max_speed), stored(own.load_capacity)}};
}

VoxelValues values_of(const Stuff& stuff) {
  return {shown<Units>(stuff.own[Stuff::biomass]),   shown<std::int32_t>(stuff.own[Stuff::flags]),
          shown<float>(stuff.own[Stuff::mass]),      shown<float>(stuff.own[Stuff::min_speed]),
          shown<float>(stuff.own[Stuff::max_speed]), shown<float>(stuff.own[Stuff::load_capacity])};
}

void check(const PieceVoxels& voxels, const Materials& materials) {
  if (voxels.boxes.empty()) throw Error("a piece needs `voxels` with one of its `boxes` at least");
  std::int64_t columns = 0;
  for (std::size_t n = 0; const VoxelBox& box : voxels.boxes) {
    const auto refuse = [&](const std::string& why) {
      throw Error(fmt::format("box {} of a piece, counting from 0, {}", n, why));
    };
    const Box room = {{}, max_realm_size};
    if (const Box own = {box.low, box.high}; own.empty() || own.clipped(room) != own) {
      refuse(fmt::format("needs a `low` below its `high`, both from [0, 0, 0] to [{}, {}, {}]",
                         room.high.x, room.high.y, room.high.z));
    }
    if (box.material == material::air || box.material >= materials.size()) {
      refuse(fmt::format("has material {}, and the world's are from 1 to {}", box.material,
                         materials.size() - 1));
    }
    if (box.solid < 1 || box.solid > full_voxel) refuse("has no solid, or more than it can hold");
    if (box.own > voxels.own.size()) refuse("names `own` values that the piece does not have");
    columns += std::int64_t{box.high.x - box.low.x} * (box.high.z - box.low.z);
    if (columns > max_piece_columns) {
      refuse(fmt::format("brings their footprints past {} columns", max_piece_columns));
    }
    ++n;
  }
}

VoxelRuns runs_of(const PieceVoxels& voxels, const Materials& materials) {
  check(voxels, materials);
  VoxelRuns all;
  for (const VoxelBox& box : voxels.boxes) {
    const std::uint32_t stuff = all.stuffs.number(stuff_of(box, voxels.own));
    for (std::int32_t x = box.low.x; x < box.high.x; ++x) {
      for (std::int32_t z = box.low.z; z < box.high.z; ++z) {
        all.runs.push_back({x, z, box.low.y, box.high.y, stuff});
      }
    }
  }
  return all;
}

// For each run, the first of those that it is joined to.
std::vector<std::uint32_t> roots_of(const std::vector<VoxelRun>& runs) {
  DisjointSets sets(runs.size());
  // Each of these moves only forward, to the first run that may touch the one in hand.
  std::array<std::uint32_t, 2> beside = {0, 0};
  for (std::uint32_t n = 0; n < runs.size(); ++n) {
    const VoxelRun& run = runs[n];
    if (n > 0 && column_key(runs[n - 1]) == column_key(run) && runs[n - 1].high == run.low) {
      sets.join(n - 1, n);
    }
    for (int side = 0; side < 2; ++side) {
      const std::pair column = {run.x - side, run.z - 1 + side};
      std::uint32_t& first = beside.at(side);
      while (std::pair(column_key(runs[first]), runs[first].high) <= std::pair(column, run.low)) {
        ++first;
      }
      for (auto k = first; column_key(runs[k]) == column && runs[k].low < run.high; ++k)
        sets.join(k, n);
    }
  }
  std::vector<std::uint32_t> roots(runs.size());
  for (std::uint32_t n = 0; n < runs.size(); ++n) roots[n] = sets.find(n);
  return roots;
}

}  // namespace

Box PieceVoxels::bounds() const {
  Box all;
  for (const VoxelBox& box : boxes) all = around(all, {box.low, box.high});
  return all;
}

PieceFrame PieceVoxels::frame(Vec3 position, Rotation rotation, double voxel_size) const {
  const Matrix3<double> axes = Quaternion<double>::of(rotation).normalised().matrix() * voxel_size;
  const Box box = bounds();
  const Double3 middle = (Double3::of(box.low) + Double3::of(box.high)) * 0.5;
  return {position - (axes * middle).wide(), {axes.x.wide(), axes.y.wide(), axes.z.wide()}};
}

std::vector<RunBox> boxes_of(std::vector<VoxelRun> runs) {
  std::ranges::sort(runs, {}, [](const VoxelRun& run) {
    return std::tie(run.x, run.low, run.high, run.stuff, run.z);
  });
  std::vector<RunBox> strips;
  const auto lay = [](std::vector<RunBox>& laid, const RunBox& next, std::int32_t Int3::*axis) {
    if (!laid.empty() && laid.back().stuff == next.stuff) {
      Box& last = laid.back().box;
      Box expected = last;
      expected.low.*axis = last.high.*axis;
      ++(expected.high.*axis);
      if (expected == next.box) return void(last.high = expected.high);
    }
    laid.push_back(next);
  };
  for (const VoxelRun& run : runs) {
    lay(strips, {{{run.x, run.low, run.z}, {run.x + 1, run.high, run.z + 1}}, run.stuff}, &Int3::z);
  }
  std::ranges::sort(strips, {}, [](const RunBox& strip) {
    const auto& [low, high] = strip.box;
    return std::tie(low.y, high.y, low.z, high.z, strip.stuff, low.x);
  });
  std::vector<RunBox> boxes;
  for (const RunBox& strip : strips) lay(boxes, strip, &Int3::x);
  return boxes;
}

std::span<const VoxelRun> column_of(std::span<const VoxelRun> runs, std::int32_t x,
                                    std::int32_t z) {
  const auto [first, end] = std::ranges::equal_range(runs, std::pair(x, z), {}, column_key);
  return {first, end};
}

PieceGrid::PieceGrid(VoxelRuns voxels)
    : stuffs_(std::make_shared<const Stuffs>(std::move(voxels.stuffs))) {
  std::ranges::sort(voxels.runs);
  for (const VoxelRun& run : voxels.runs) {
    if (!runs_.empty() && column_key(runs_.back()) == column_key(run) &&
        runs_.back().high > run.low) {
      throw Error(
          fmt::format("two boxes of a piece overlap at [{}, {}, {}]", run.x, run.low, run.z));
    }
    append(runs_, run);
  }
}

PieceGrid::PieceGrid(const PieceVoxels& voxels, const Materials& materials)
    : PieceGrid(runs_of(voxels, materials)) {}

// Stuffs are numbered anew, so that the result depends on the voxels alone.
PieceVoxels PieceGrid::boxes() const {
  std::vector<VoxelRun> runs = runs_;
  Stuffs used;
  for (VoxelRun& run : runs) run.stuff = used.number((*stuffs_)[run.stuff]);
  PieceVoxels voxels;
  std::vector<std::uint32_t> own;
  for (const Stuff& stuff : used.all()) {
    const bool any = stuff != Stuff{stuff.matter};
    if (any) voxels.own.push_back(values_of(stuff));
    own.push_back(any ? static_cast<std::uint32_t>(voxels.own.size()) : 0);
  }
  const Int3 corner = bounds().low;
  for (const auto& [box, stuff] : boxes_of(std::move(runs))) {
    const Word matter = used[stuff].matter;
    voxels.boxes.push_back({{box.low - corner},
                            {box.high - corner},
                            material_in(matter),
                            solid_in(matter),
                            own[stuff]});
  }
  return voxels;
}

Box PieceGrid::bounds() const {
  Box all;
  for (const VoxelRun& run : runs_) {
    const Box own = {{run.x, run.low, run.z}, {run.x + 1, run.high, run.z + 1}};
    all = around(all, own);
  }
  return all;
}

std::int64_t PieceGrid::voxels() const {
  std::int64_t count = 0;
  for (const VoxelRun& run : runs_) count += run.high - run.low;
  return count;
}

bool PieceGrid::contains(Int3 at) const {
  return std::ranges::any_of(column_of(runs_, at.x, at.z), [&](const VoxelRun& run) {
    return at.y >= run.low && at.y < run.high;
  });
}

bool PieceGrid::dig(const Box& within, FunctionRef<bool(Int3)> chosen) {
  std::vector<VoxelRun> left;
  bool any = false;
  for (VoxelRun run : runs_) {
    const bool near = within.contains({run.x, within.low.y, run.z});
    for (std::int32_t y = std::max(run.low, within.low.y);
         near && y < std::min(run.high, within.high.y); ++y) {
      if (!chosen({run.x, y, run.z})) continue;
      append(left, {run.x, run.z, run.low, y, run.stuff});
      run.low = y + 1;
      any = true;
    }
    append(left, run);
  }
  runs_ = std::move(left);
  return any;
}

std::vector<PieceGrid> PieceGrid::parts() const {
  std::vector<std::uint32_t> part_of = roots_of(runs_);
  std::vector<PieceGrid> parts;
  for (std::uint32_t n = 0; n < runs_.size(); ++n) {
    const bool first = part_of[n] == n;
    part_of[n] = first ? static_cast<std::uint32_t>(parts.size()) : part_of[part_of[n]];
    if (first) parts.push_back(PieceGrid(stuffs_, {}));
    parts[part_of[n]].runs_.push_back(runs_[n]);
  }
  return parts;
}

std::vector<PieceGrid> PieceGrid::shards(std::uint64_t seed, int count) const {
  // One from each equal share of the voxels, so that they are all different and well spread.
  std::vector<Vector3<std::int64_t>> seeds;
  const std::int64_t share = voxels() / count;
  auto run = runs_.begin();
  for (std::int64_t n = 0, passed = 0; n < count; ++n) {
    const auto number = n * share + static_cast<std::int64_t>(random_bits(seed, n) % share);
    for (; passed + run->high - run->low <= number; ++run) passed += run->high - run->low;
    seeds.push_back({run->x, run->low + number - passed, run->z});
  }
  std::vector<std::vector<VoxelRun>> territories(seeds.size());
  for_each_voxel(runs_, [&](Int3 at, std::uint32_t stuff) {
    const auto nearest = std::ranges::min_element(
        seeds, {}, [&](const auto& from) { return squared(from - Vector3<std::int64_t>::of(at)); });
    append(territories[nearest - seeds.begin()], {at.x, at.z, at.y, at.y + 1, stuff});
  });
  std::vector<PieceGrid> all;
  for (std::vector<VoxelRun>& territory : territories) {
    std::ranges::move(PieceGrid(stuffs_, std::move(territory)).parts(), std::back_inserter(all));
  }
  return all;
}

}  // namespace corrie
