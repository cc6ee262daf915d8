#include "client/mirror_land.hpp"

#include "formats/document.hpp"
#include "voxel/matter.hpp"
#include "water/air_shape.hpp"
#include "water/stowing.hpp"

namespace corrie::wire {
namespace {

constexpr std::uint32_t longest_plane = 1 << 26;

Int3 voxel_at(const Point& point) {
  return {point.x(), point.y(), point.z()};
}

std::int64_t count_solid(const Words& words) {
  return std::ssize(words) - std::ranges::count(words, 0U);
}

}  // namespace

void MirrorLand::apply(const Update& update, const Jobs& jobs) {
  if (update.materials() != nullptr) {
    terrain_.extend(Materials::from(parse_json(text_of(update.materials()), "the materials")));
  }
  if (update.constants() != nullptr) {
    const Tune tune = Tune::from(parse_json(text_of(update.constants()), "the constants"));
    realm_.set_settings(make_page<Settings>(Settings().tuned(tune)));
  }
  if (update.low() != nullptr && update.high() != nullptr) {
    region_ = {voxel_at(*update.low()), voxel_at(*update.high())};
    forget_beyond_region();
  }
  for_each(update.columns(), [&](const Column* column) {
    const auto within = [](std::int64_t at, std::int32_t size) {
      return at >= 0 && at * chunk_side < size;
    };
    expect(within(column->x(), terrain_.size().x) && within(column->z(), terrain_.size().z),
           "the place of a column");
    patch({column->x(), column->z()}, *column);
  });
  set_tick(update.realm_tick());  // so that the water is laid on the new ground
  if (reshaped_.empty() && rewetted_.empty()) return;
  lay_water(realm_.setting(jobs));
  set_tick(update.realm_tick());
}

void MirrorLand::forget_beyond_region() {
  std::erase_if(held_, [&](const auto& entry) {
    if (region_.contains(entry.first.corner())) return false;
    terrain_.reload(entry.first, {}, -entry.second.solid_voxels);
    reshaped_.insert(entry.first);
    return true;
  });
}

void MirrorLand::patch(StackKey key, const Column& column) {
  Held& held = held_[key];
  TerrainColumn voxels = terrain_.column(key);
  std::int64_t gained = 0;
  bool reshaped = false;
  for_each(column.patches(), [&](const Patch* each) {
    const Plane plane = each->plane();
    if (plane > Plane::MAX) return;  // from a later Corrie
    reshaped = reshaped || plane <= Plane::outside;
    if (plane < Plane::outside) {
      gained += patch_voxels(voxels, *each);
      return;
    }
    expect(each->length() <= longest_plane, "the length of a plane");
    held.planes[plane].resize(each->length());
    add_runs(held.planes[plane], bytes_in(each->runs()));
  });
  rewetted_.insert(key);
  if (!reshaped) return;
  reshaped_.insert(key);
  held.solid_voxels += gained;
  terrain_.reload(key, voxels, gained);
  mark_outside(key);
}

// Returns how many more voxels are solid.
std::int64_t MirrorLand::patch_voxels(TerrainColumn& voxels, const Patch& patch) const {
  const int floor = patch.level() * chunk_side;
  expect(floor < terrain_.size().y && (patch.length() == 0 || patch.length() == chunk_words),
         "a level of voxels");
  Page<Stack>& page = stack_of(voxels, patch.plane());
  Stack stack = page ? *page : Stack();
  Words words = words_of(stack.chunk(floor));
  const std::int64_t before = count_solid(words);
  words.resize(patch.length());
  add_runs(words, bytes_in(patch.runs()));

  const bool is_matter = patch.plane() == Plane::matter;
  const std::size_t materials = terrain_.materials().size();
  const auto sound = [&](Word word) {
    return material_in(word) < materials && solid_in(word) <= full_voxel;
  };
  expect(!is_matter || std::ranges::all_of(words, sound), "the material of a voxel");

  if (stack.height() <= floor) stack.chunks.resize(patch.level() + 1);
  stack.chunks[patch.level()] = chunk_of(words);
  stack.trim();
  page = stack.chunks.empty() ? Page<Stack>() : make_page<Stack>(std::move(stack));
  return is_matter ? count_solid(words) - before : 0;
}

// A mark is for good. If a realm is reset to one of another outline, a snapshot comes.
void MirrorLand::mark_outside(StackKey key) {
  const Words& marks = held_[key].planes[Plane::outside];
  const int count = static_cast<int>(marks.size());
  expect(count == 0 || count == chunk_side * chunk_side, "the outline of a column");
  for (int at = 0; at < count;) {
    const int first = at++;
    if (marks[first] == 0) continue;
    while (at % chunk_side != 0 && marks[at] != 0) ++at;
    const Int3 low = key.corner() + Int3{first % chunk_side, 0, first / chunk_side};
    terrain_.mark_outside({low, low + Int3{at - first, 1, 1}});
  }
}

void MirrorLand::lay_water(const Setting& setting) {
  Tiles& tiles = cycle_.tiles;
  const auto tile_at = [&](StackKey key) { return tiles.at(key.corner().x, key.corner().z); };
  for (const StackKey key : std::exchange(reshaped_, {})) take_tile_out(cycle_, setting, key);

  std::vector<StackKey> wet;
  std::vector<Tiles::Place> missing;
  for (const StackKey key : std::exchange(rewetted_, {})) {
    if (held_[key].planes[Plane::water].empty()) {
      take_tile_out(cycle_, setting, key);
      continue;
    }
    wet.push_back(key);
    if (tile_at(key) == absent) missing.emplace_back(key.z, key.x);
  }
  tiles.make(setting, missing);

  std::vector<TileId> airy;
  for (const StackKey key : wet) {
    const ByFlatPlane<Words>& planes = held_[key].planes;
    if (!planes[Plane::cloud].empty() || !planes[Plane::vapour].empty()) {
      airy.push_back(tile_at(key));
    }
  }
  give_air(setting, tiles, airy);
  for (const StackKey key : wet) fill_tile(tiles[tile_at(key)], held_[key].planes);
  water_ = tiles.count() > 0 ? make_page<Water>(cycle_) : Page<Water>();
}

}  // namespace corrie::wire
