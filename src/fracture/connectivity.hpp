// Finds the solid that edits cut off from every anchor: bedrock, or any solid at y = 0. Voxels hold
// each other through their faces, and the answer is exactly that of a flood fill.
//
// An edit costs the chunks that it touches and a way from there to an anchor, or else the chunks of
// the piece, and not the world. The registry of undecided cuts is state. The trees are a cache,
// which must hear of every change of solid.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "fracture/cut_search.hpp"

namespace corrie {

class Connectivity {
 public:
  // In steps a tick. It covers both sides of a cut that frees 100,000 voxels of any shape.
  static constexpr std::int64_t default_budget = 250'000;

  // For a change after which what it reached must be anchored: the solid in the region or on its
  // faces, as far as the region lies in the bounds of the edit.
  void edited(const Terrain& terrain, const Region& region, const Edit& edit);
  // For any other change of solid. A search that had been there starts again.
  void changed(const Box& voxels);

  // Works on the registry, newer cuts before those that have had a turn, until the steps are spent
  // or all wait for absent columns. `loose` takes the piece out of the terrain, or leaves it be.
  void search(const Terrain& terrain, std::int64_t steps, FunctionRef<void(const Severed&)> loose);

  [[nodiscard]] bool idle() const { return registry_.empty(); }
  // Whether nothing more can be decided until a column is loaded.
  [[nodiscard]] bool waiting(const Terrain& terrain) const;
  void drop_cache() { forest_ = {}; }
  [[nodiscard]] std::size_t memory() const { return forest_.memory(); }

  // Both are nothing while it is idle.
  [[nodiscard]] Hash hash() const;
  [[nodiscard]] Value save(Saver& saver) const;
  static Connectivity load(const Reader& link, Loader& loader, const Terrain& terrain);

 private:
  void take_turn(std::size_t entry, const Terrain& terrain, std::int64_t& steps,
                 FunctionRef<void(const Severed&)> loose);
  void defer(const std::vector<Cut>& parts);

  std::vector<Page<CutSearch>> registry_;
  Forest forest_;
};

}  // namespace corrie
