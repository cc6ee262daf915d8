#include "fracture/connectivity.hpp"

#include <algorithm>

#include "core/archive.hpp"

namespace corrie {

void Connectivity::edited(const Terrain& terrain, const Region& region, const Edit& edit) {
  if (edit.changed == 0) return;
  changed(edit.bounds);
  registry_.push_back(make_page<CutSearch>(Cut{region.ball() ? region : edit.bounds, edit.bounds,
                                               grown(edit.bounds, 1).clipped(terrain.bounds())}));
}

void Connectivity::changed(const Box& voxels) {
  if (voxels.empty()) return;
  forest_.changed(voxels);
  for (Page<CutSearch>& search : registry_) {
    if (search && search->depends_on(voxels)) search = make_page<CutSearch>(search->cut());
  }
}

void Connectivity::search(const Terrain& terrain, std::int64_t steps,
                          FunctionRef<void(const Severed&)> loose) {
  std::ranges::stable_partition(registry_,
                                [](const Page<CutSearch>& one) { return !one->begun(); });
  for (std::size_t entry = 0; entry < registry_.size() && steps > 0; ++entry) {
    take_turn(entry, terrain, steps, loose);
  }
  std::erase_if(registry_, [](const Page<CutSearch>& one) { return !one; });
}

// Empties the entry once it is decided. `loose` may add to the registry, or start entries again.
void Connectivity::take_turn(std::size_t entry, const Terrain& terrain, std::int64_t& steps,
                             FunctionRef<void(const Severed&)> loose) {
  std::vector<Cut> deferred;
  if (registry_[entry]->can_advance(terrain)) {
    registry_[entry].write().advance(terrain, forest_, steps, deferred);
  }
  std::vector<Severed> pieces;
  if (registry_[entry]->has_loose(terrain)) {
    pieces = registry_[entry].write().take_loose(terrain, forest_);
  }
  if (registry_[entry]->finished()) registry_[entry] = {};
  for (const Cut& cut : deferred) {
    const auto same = [&](const Page<CutSearch>& one) { return one && one->cut() == cut; };
    if (std::ranges::none_of(registry_, same)) registry_.push_back(make_page<CutSearch>(cut));
  }
  for (const Severed& piece : pieces) {
    const std::int64_t before = terrain.solid_voxels();
    loose(piece);
    if (terrain.solid_voxels() != before) changed(piece.bounds);
  }
}

bool Connectivity::waiting(const Terrain& terrain) const {
  return std::ranges::none_of(registry_, [&](const Page<CutSearch>& one) {
    return one->can_advance(terrain) || one->has_loose(terrain);
  });
}

Hash Connectivity::hash() const {
  Hasher hasher;
  for (const Page<CutSearch>& one : registry_) hasher.add(one.hash());
  return hasher.result();
}

Value Connectivity::save(Saver& saver) const {
  if (idle()) return {};
  return saver.keep("cuts", hash(), [&]() -> Value {
    Value::Array links;
    for (const Page<CutSearch>& one : registry_) {
      links.push_back(saver.keep("cut", one.hash(), [&] { return one->save(); }));
    }
    return links;
  });
}

Connectivity Connectivity::load(const Reader& link, Loader& loader, const Terrain& terrain) {
  Connectivity connectivity;
  loader.load(link, [&](const Reader& links) {
    for (const Reader& one : links.items()) {
      connectivity.registry_.push_back(loader.load(one, [&](const Reader& page) {
        return make_page<CutSearch>(CutSearch::load(page, terrain.size()));
      }));
    }
  });
  return connectivity;
}

}  // namespace corrie
