#include "fracture/connectivity.hpp"

#include <algorithm>
#include <set>
#include <utility>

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
    if (search && search->depends_on(voxels)) search = make_page<CutSearch>(search->again());
  }
}

void Connectivity::search(const Terrain& terrain, std::int64_t steps,
                          FunctionRef<void(const Severed&)> loose) {
  std::ranges::stable_partition(registry_,
                                [](const Page<CutSearch>& one) { return !one->has_had_a_turn(); });
  std::size_t entry = 0;
  while (entry < registry_.size() && steps > 0) take_turn(entry++, terrain, steps, loose);
  // The one that used up the steps goes last, so that it cannot keep the others waiting.
  if (steps <= 0 && entry > 0) {
    const auto spent = registry_.begin() + static_cast<std::ptrdiff_t>(entry);
    std::rotate(spent - 1, spent, registry_.end());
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
  if (!deferred.empty()) defer(deferred);
  for (const Severed& piece : pieces) {
    const std::int64_t before = terrain.solid_voxels();
    loose(piece);
    if (terrain.solid_voxels() != before) changed(piece.bounds);
  }
}

// They are parts of one cut, whose search may have deferred them before it started again.
void Connectivity::defer(const std::vector<Cut>& parts) {
  std::set<std::pair<Int3, Int3>> known;
  for (const Page<CutSearch>& one : registry_) {
    if (one && one->cut().changed == parts.front().changed &&
        one->cut().region == parts.front().region) {
      known.emplace(one->cut().within.low, one->cut().within.high);
    }
  }
  for (const Cut& part : parts) {
    if (known.contains({part.within.low, part.within.high})) continue;
    registry_.push_back(make_page<CutSearch>(part));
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
