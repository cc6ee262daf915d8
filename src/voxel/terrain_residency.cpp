// Taking columns of chunks out of a terrain, and putting them back.
#include <utility>

#include "voxel/terrain.hpp"
#include "voxel/terrain_column.hpp"

namespace corrie {
namespace {

Page<Stack> page_at(const Grid& grid, StackKey key) {
  const auto found = grid.stacks().find(key);
  return found != grid.stacks().end() ? found->second : Page<Stack>();
}

}  // namespace

bool Terrain::resident(int chunk_x, int chunk_z) const {
  const StackKey key = {chunk_x, chunk_z};
  return !residency_ || residency_->contains(key) || !bounds().contains(key.corner());
}

bool Terrain::resident(const Box& box) const {
  if (!residency_) return true;
  const Box under = bounds().clipped({{box.low.x, 0, box.low.z}, {box.high.x, 1, box.high.z}});
  if (under.empty()) return true;
  const StackKey first = StackKey::of(under.low);
  const StackKey last = StackKey::of(under.high - Int3{1, 1, 1});
  for (StackKey key = first; key.x <= last.x; ++key.x) {
    for (key.z = first.z; key.z <= last.z; ++key.z) {
      if (!residency_->contains(key)) return false;
    }
  }
  return true;
}

std::set<StackKey> Terrain::occupied() const {
  std::set<StackKey> keys;
  for (const auto& stack : matter_.stacks()) keys.insert(stack.first);
  for (const Grid& grid : properties()) {
    for (const auto& stack : grid.stacks()) keys.insert(stack.first);
  }
  return keys;
}

TerrainColumn Terrain::column(StackKey key) const {
  TerrainColumn column = {.matter = page_at(matter_, key)};
  static_assert(std::tuple_size_v<decltype(column.properties)> == property_layers.size());
  for (std::size_t at = 0; at < property_layers.size(); ++at) {
    column.properties[at] = page_at(properties()[at], key);
  }
  return column;
}

TerrainColumn Terrain::unload(StackKey key) {
  TerrainColumn taken = column(key);
  set_resident(key, false, biomass_under(key.clip(bounds())));
  place(key, {});
  return taken;
}

void Terrain::reload(StackKey key, const TerrainColumn& column, std::int64_t new_solid) {
  place(key, column);
  set_resident(key, true, new_solid == 0 ? biomass_under(key.clip(bounds())) : 0);
  solid_voxels_ += new_solid;
}

void Terrain::keep_only(std::set<StackKey> keys) {
  const Terrain before = *this;
  matter_ = {};
  properties_ = {};
  for (const StackKey key : keys) place(key, before.column(key));
  residency_ = make_page<Residency>(Residency{true, std::move(keys)});
}

void Terrain::place(StackKey key, const TerrainColumn& column) {
  matter_.put(key, column.matter);
  for (std::size_t at = 0; at < property_layers.size(); ++at) {
    if (!column.properties[at] && properties()[at].stack(key) == nullptr) continue;
    write_property(property_layers[at]).put(key, column.properties[at]);
  }
}

void Terrain::set_resident(StackKey key, bool present, Total biomass) {
  if (!residency_) residency_ = make_page<Residency>();
  Residency& residency = residency_.write();
  residency.biomass += present ? -biomass : biomass;
  if (present == residency.lists_resident) {
    residency.listed.insert(key);
  } else {
    residency.listed.erase(key);
  }
  if (!residency.lists_resident && residency.listed.empty()) residency_ = {};
}

}  // namespace corrie
