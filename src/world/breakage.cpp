// The exchange of voxels between a realm's terrain and its pieces.
#include "world/breakage.hpp"

#include "fracture/loads.hpp"
#include "fracture/settling.hpp"
#include "life/voxels.hpp"
#include "voxel/matter.hpp"
#include "world/realm.hpp"

namespace corrie {
namespace {

// Loose voxels fall one by one, as grains.
bool is_all_loose(const VoxelRuns& voxels, const Materials& materials) {
  return std::ranges::all_of(voxels.stuffs.all(), [&](const Stuff& stuff) {
    return materials[material_in(stuff.matter)].loose;
  });
}

bool is_too_large(const Severed& severed) {
  std::int64_t columns = 0;
  for (const Box& box : severed.boxes) columns += std::int64_t{box.size().x} * box.size().z;
  return columns > max_piece_columns;
}

double mean_kelvin(const PieceGrid& grid, const Water& water) {
  WaterCursor cursor(water.cycle());
  double excess = 0;
  for (const VoxelRun& run : grid.runs()) {
    const double kelvin = cursor.kelvin({run.x, (run.low + run.high - 1) / 2, run.z});
    excess += (kelvin - initial_temperature) * (run.high - run.low);
  }
  return std::clamp(initial_temperature + excess / static_cast<double>(grid.voxels()), 0., 1000.);
}

// The top voxel of each run that has none on it.
std::vector<Int3> tops_of(const std::vector<VoxelRun>& runs) {
  std::vector<Int3> tops;
  for (const VoxelRun& run : runs) {
    if (!tops.empty() && tops.back() == Int3{run.x, run.low - 1, run.z}) tops.pop_back();
    tops.push_back({run.x, run.high - 1, run.z});
  }
  return tops;
}

}  // namespace

void Breakage::weigh_again(const Box& box) {
  const auto holds = [&](const Box& known) { return box.clipped(known) == box; };
  if (!box.empty() && std::ranges::none_of(unweighed, holds)) unweighed.push_back(box);
}

void Breakage::hash_into(Hasher& hasher) const {
  hasher.add(connectivity.hash(), water_lent).add_all(unweighed);
}

Value Breakage::save(Saver& saver) const {
  return saver.keep([&] {
    Value page = {{"unweighed", pack(unweighed)}, {"water_lent", pack(std::array{water_lent})}};
    if (!connectivity.idle()) page["cuts"] = connectivity.save(saver);
    return page;
  });
}

Breakage Breakage::load(const Reader& link, Loader& loader, const Terrain& terrain) {
  return loader.load(link, [&](const Reader& page) {
    std::array<Total, 1> lent{};
    unpack(page["water_lent"], lent);
    Breakage breakage = {.unweighed = unpack<Box>(page["unweighed"]), .water_lent = lent[0]};
    for (const Box& box : breakage.unweighed) {
      require_sound(!box.empty() && box.clipped(terrain.bounds()) == box, "a box of loads");
    }
    if (const auto cuts = page.find("cuts")) {
      breakage.connectivity = Connectivity::load(*cuts, loader, terrain);
    }
    return breakage;
  });
}

Breakage& Realm::write_breakage() {
  if (!breakage_) breakage_ = make_page<Breakage>();
  return breakage_.write();
}

void Realm::weigh_again(const Box& box) {
  if (settings_->constants.overloading && has_voxels()) {
    write_breakage().weigh_again(box.clipped(terrain_.bounds()));
  }
}

Total Realm::water_lent() const {
  return breakage_ ? breakage_->water_lent : 0;
}

bool Realm::may_break() const {
  return breakage_ &&
         (!breakage_->unweighed.empty() ||
          (!breakage_->connectivity.idle() && !breakage_->connectivity.waiting(terrain_)));
}

Fragment Realm::cut_out(PieceGrid grid, const Jobs& jobs) {
  Fragment fragment = {std::move(grid)};
  std::vector<VoxelRun> runs = fragment.grid.runs();
  const Setting now = setting(jobs);
  if (water_) {
    fragment.heat = mean_kelvin(fragment.grid, *water_);
    WaterTouch touch = water_.write().touch(now);
    for (const Int3 top : tops_of(runs)) fragment.soaked += touch.take_soaked(top, wall);
    breakage_.write().water_lent += fragment.soaked;
  }
  for (VoxelRun& run : runs) run.stuff = 0;
  pass_on(terrain_.write(runs, std::array{Stuff()}), now);
  return fragment;
}

std::vector<Fragment> Realm::break_off(std::uint64_t ticks, const Jobs& jobs) {
  std::vector<Fragment> fragments;
  Breakage& breakage = write_breakage();
  const auto steps = static_cast<std::int64_t>(
      std::min(settings_->constants.fracture_budget * static_cast<double>(ticks), 1e15));
  const auto search = [&] {
    breakage.connectivity.search(terrain_, steps, [&](const Severed& severed) {
      if (is_too_large(severed)) return;
      VoxelRuns voxels = terrain_.read(severed.boxes);
      if (is_all_loose(voxels, terrain_.materials())) return;
      fragments.push_back(cut_out(PieceGrid(std::move(voxels)), jobs));
      weigh_again(severed.bounds);
    });
  };
  search();

  // What is about to fall anyway is not weighed.
  if (!settings_->constants.overloading) breakage.unweighed.clear();
  if (!breakage.connectivity.idle() && !breakage.connectivity.waiting(terrain_)) return fragments;
  std::vector<Box> crushed;
  std::erase_if(breakage.unweighed, [&](const Box& box) {
    if (!crushed.empty()) return false;
    for (const Int3 at : overloaded(terrain_, box)) crushed.push_back(box_of(at));
    return crushed.empty();
  });
  if (crushed.empty()) return fragments;
  for (PieceGrid& part : PieceGrid(terrain_.read(crushed)).parts()) {
    const Box bounds = part.bounds();
    const std::int64_t count = part.voxels();
    fragments.push_back(cut_out(std::move(part), jobs));
    fragments.back().rubble = true;
    breakage.connectivity.edited(terrain_, bounds, {bounds, count, 0, count});
    weigh_again(bounds);
  }
  search();
  return fragments;
}

bool Realm::settle(const PieceGrid& grid, const PieceFrame& frame, const Piece& piece,
                   const Jobs& jobs) {
  const std::optional<VoxelRuns> voxels = settled(grid, frame, terrain_);
  if (!voxels) return false;
  const Setting now = setting(jobs);
  pass_on(terrain_.write(voxels->runs, voxels->stuffs.all()), now);
  give_back(piece.soaked, tops_of(voxels->runs), jobs);

  // Solid that is laid down takes the temperature that it finds, so it brings the difference.
  std::vector<std::pair<Int3, Energy>> heats;
  WaterCursor cursor(water().cycle());
  for_each_voxel(voxels->runs, [&](Int3 at, std::uint32_t stuff) {
    constexpr double least_felt = 0.01;
    const double excess = piece.heat - cursor.kelvin(at);
    if (std::abs(excess) < least_felt) return;
    const double share = 1. * solid_in(voxels->stuffs[stuff].matter) / full_voxel;
    heats.emplace_back(at, round_energy(excess * warmth_per_kelvin * solid_capacity * share));
  });
  for (const auto& [at, heat] : heats) write_water().touch(now).give_heat(at, heat);
  return true;
}

void Realm::give_back(std::int64_t soaked, std::span<const Int3> ground, const Jobs& jobs) {
  if (soaked <= 0 || ground.empty()) return;
  write_breakage().water_lent -= soaked;
  const Setting now = setting(jobs);
  WaterTouch touch = write_water().touch(now);
  for (std::int64_t n = 0; n < std::ssize(ground); ++n) {
    touch.give_soaked(ground[n], (soaked + n) / std::ssize(ground));
  }
}

}  // namespace corrie
