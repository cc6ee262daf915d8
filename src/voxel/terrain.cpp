// Making a terrain, and changing it.
#include "voxel/terrain.hpp"

#include <fmt/format.h>

#include <bit>
#include <utility>

#include "corrie/error.hpp"
#include "voxel/matter.hpp"

namespace corrie {
namespace {

void check_shape(Int3 size, double voxel_size) {
  if (!Box{{1, 1, 1}, max_realm_size + Int3{1, 1, 1}}.contains(size)) {
    throw Error(fmt::format("size must be from [1, 1, 1] to [{}, {}, {}] voxels, not [{}, {}, {}]",
                            max_realm_size.x, max_realm_size.y, max_realm_size.z, size.x, size.y,
                            size.z));
  }
  constexpr double least = 1e-4;
  constexpr double most = 1e6;
  if (!(voxel_size >= least && voxel_size <= most)) {
    throw Error(
        fmt::format("voxel_size must be from {} to {} metres, not {}", least, most, voxel_size));
  }
}

// The chunks that a ball's surface cuts are all different, so none of them can be shared.
void check_ball(const Region& region, const Box& box) {
  std::int64_t cut = 0;
  for (const StackKey key : stacks_under(box)) {
    if (overlap(region, key.clip(box)) != Overlap::part) continue;
    for_each_cube(key.clip(box), chunk_side, [&](Int3 /*corner*/, const Box& part) {
      if (overlap(region, part) == Overlap::part) ++cut;
    });
    if (cut > max_ball_chunks) {
      throw Error(fmt::format(
          "the ball is too large: its surface may cut at most {} chunks of 32x32x32 voxels, as a "
          "radius of 650 does; use a box",
          max_ball_chunks));
    }
  }
}

Word with_flags(Word bits, const SetVoxels& values) {
  const VoxelFlags old = VoxelFlags::unpack(static_cast<std::int32_t>(bits));
  const VoxelFlags now = {values.direction.value_or(old.direction),
                          values.stackable.value_or(old.stackable),
                          values.state.value_or(old.state), values.gradient.value_or(old.gradient)};
  return static_cast<Word>(now.packed());
}

constexpr auto to_default = [](Word /*own*/, Word /*beside*/) { return Word{0}; };

}  // namespace

Terrain::Terrain(Int3 size, double voxel_size, Materials materials)
    : size_(size),
      voxel_size_(voxel_size),
      content_(make_page<Content>(Content{std::move(materials)})) {
  check_shape(size, voxel_size);
}

Terrain Terrain::blank(Int3 size, double voxel_size) const {
  check_shape(size == Int3{} ? Int3{1, 1, 1} : size, voxel_size);
  Terrain air = *this;
  air.size_ = size;
  air.voxel_size_ = voxel_size;
  air.datum_ = 0;
  air.matter_ = {};
  air.properties_ = {};
  air.outside_ = {};
  air.solid_voxels_ = 0;
  air.residency_ = {};
  return air;
}

void Terrain::check_size(const Region& region, std::optional<MaterialId> filling) const {
  const Box box = region.bounds().clipped(bounds());
  const bool only_frees = filling == material::air && !region.ball();
  if (box.empty() || only_frees) return;
  const StackKey first = StackKey::of(box.low);
  const StackKey last = StackKey::of(box.high - Int3{1, 1, 1});
  if (std::int64_t{last.x - first.x + 1} * (last.z - first.z + 1) > max_edit_stacks) {
    throw Error(fmt::format(
        "a region of {} x {} columns is too large: one edit may cover at most {} squares of 32x32 "
        "columns, such as 16384 x 16384",
        box.size().x, box.size().z, max_edit_stacks));
  }
  if (region.ball()) check_ball(region, box);
}

Edit Terrain::fill(const Region& region, MaterialId id, Units solid) {
  check_size(region, id);
  for (const Layer layer : property_layers) {
    if (has_own(layer)) write_property(layer).rewrite(rewrite_of(region), to_default);
  }
  const Word matter = matter_of(id, solid);
  return rewrite_matter(region, [&](Word /*old*/) { return matter; });
}

Edit Terrain::set(const SetVoxels& values) {
  const Region& region = values.region;
  check_size(region);
  Edit edit;
  if (values.solid) {
    const Units solid = *values.solid;
    edit = rewrite_matter(region, [&](Word old) { return matter_of(material_in(old), solid); });
    if (has_own(Layer::mass)) write_property(Layer::mass).rewrite(rewrite_of(region), to_default);
  }
  const auto set_to = [&]<class T>(Layer layer, const std::optional<T>& value) {
    if (!value) return;
    const auto bits = std::bit_cast<Word>(*value + T{0});  // the sum turns -0 into 0
    rewrite_property(layer, region, [&](Word /*old*/) { return bits; });
  };
  set_to(Layer::biomass, values.biomass);
  set_to(Layer::mass, values.mass);
  set_to(Layer::min_speed, values.min_speed);
  set_to(Layer::max_speed, values.max_speed);
  set_to(Layer::load_capacity, values.load_capacity);
  if (values.direction || values.stackable.has_value() || values.state || values.gradient) {
    rewrite_property(Layer::flags, region, [&](Word old) { return with_flags(old, values); });
  }
  return edit;
}

Edit Terrain::mark_outside(const Box& box) {
  const Box columns =
      bounds().clipped({{box.low.x, 0, box.low.z}, {box.high.x, size_.y, box.high.z}});
  check_size(columns);
  const Edit edit = fill(columns, material::air);
  for (const StackKey key : stacks_under(columns)) {
    if (!outside_) outside_ = make_page<ColumnSet>();
    ColumnSet::Mask& mask = outside_.write().masks[key];
    const Box part = key.clip(columns);
    for (std::int32_t z = part.low.z; z < part.high.z; ++z) {
      for (std::int32_t x = part.low.x; x < part.high.x; ++x) mask.set(ColumnSet::bit(x, z));
    }
  }
  return edit;
}

Grid::Rewrite Terrain::rewrite_of(const Region& region, const Grid* beside) const {
  return {region, bounds(), outside_ ? &*outside_ : nullptr, beside,
          residency_ ? &*residency_ : nullptr};
}

Edit Terrain::rewrite_matter(const Region& region, FunctionRef<Word(Word)> rule) {
  const Edit edit =
      matter_.rewrite(rewrite_of(region), [&](Word old, Word /*beside*/) { return rule(old); });
  solid_voxels_ += edit.added - edit.removed;
  return edit;
}

const Terrain::Properties& Terrain::properties() const {
  static const Properties none;
  return properties_ ? *properties_ : none;
}

Grid& Terrain::write_property(Layer layer) {
  if (!properties_) properties_ = make_page<Properties>();
  return properties_.write()[property_index(layer)];
}

// A value of its own is stored as its bits plus one, which leaves zero to stand for the default.
void Terrain::rewrite_property(Layer layer, const Region& region, FunctionRef<Word(Word)> rule) {
  write_property(layer).rewrite(rewrite_of(region, &matter_), [&](Word own, Word matter) {
    const Word usual = default_bits(layer, matter);
    const Word bits = rule(own != 0 ? own - 1 : usual);
    return bits != usual ? bits + 1 : 0;
  });
}

void Terrain::prune() {
  matter_.prune();
  if (!properties_) return;
  for (Grid& grid : properties_.write()) grid.prune();
}

std::size_t Terrain::memory(Layer layer) const {
  if (const Grid* own = own_values(layer)) return own->memory();
  const std::size_t both = matter_.memory();
  const std::size_t solid = both * solid_bits / (solid_bits + material_bits);
  return layer == Layer::solid ? solid : both - solid;
}

void Terrain::Content::hash_into(Hasher& hasher) const {
  for (const Material& each : materials) {
    hasher.add(each.colour, each.density, each.strength, each.permeability, each.flammable,
               each.type, each.subtypes, each.biomass, each.min_speed, each.max_speed,
               each.load_capacity, each.flags.packed());
  }
  // These count only where they were set, so that older saves keep their hashes.
  static const Materials built_in;
  const auto count = static_cast<MaterialId>(materials.size());
  for (MaterialId id = 0; id < count; ++id) {
    const Material& each = materials[id];
    const Material& usual = built_in[id < built_in.size() ? id : material::air];
    if (each.loose != usual.loose || each.clear != usual.clear || each.glow != usual.glow) {
      hasher.add(id, each.loose, each.clear, each.glow);
    }
  }
}

Hash Terrain::hash() const {
  Hasher hasher;
  hasher.add(size_, voxel_size_, datum_, content_.hash(), matter_.hash(), outside_.hash());
  for (const Grid& grid : properties()) hasher.add(grid.hash());
  return residency_ ? hasher.add(residency_.hash(), solid_voxels_).result() : hasher.result();
}

}  // namespace corrie
