// A terrain with its connectivity, beside a plain array of voxels that a flood fill judges.
#pragma once

#include <algorithm>
#include <cstdint>
#include <set>
#include <vector>

#include "fracture/connectivity.hpp"

namespace corrie {

using VoxelList = std::vector<Int3>;  // sorted
using PieceList = std::multiset<VoxelList>;

class Quarry {
 public:
  explicit Quarry(Int3 size) : terrain(size), plain_(volume_of(terrain.bounds())) {}

  // As a scene builds, and as a player edits.
  void build(const Region& region, MaterialId id = material::rock) {
    connectivity.changed(fill(region, id).bounds);
  }
  void edit(const Region& region, MaterialId id = material::air) {
    const Edit made = fill(region, id);
    connectivity.edited(terrain, region, made);
  }

  // One tick of the search, whose pieces leave the terrain and join `found`.
  void search(std::int64_t steps = Connectivity::default_budget) {
    connectivity.search(terrain, steps, [&](const Severed& piece) {
      VoxelList voxels;
      for (const Box& box : piece.boxes) {
        for_each_cube(box, 1, [&](Int3 at, const Box&) { voxels.push_back(at); });
        terrain.fill(box, material::air);
      }
      std::ranges::sort(voxels);
      if (std::ssize(voxels) != piece.voxels) voxels.clear();
      found.insert(std::move(voxels));
    });
  }

  // Takes all that is not anchored out of the plain array.
  PieceList flood_fill() {
    std::vector<bool> seen(plain_.size());
    const auto flood = [&](VoxelList voxels) {
      for (const Int3 at : voxels) seen[index(at)] = true;
      for (std::size_t next = 0; next < voxels.size(); ++next) {
        for (const Int3 step : across_face) {
          const Int3 at = voxels[next] + step;
          if (!terrain.bounds().contains(at) || plain_[index(at)] == 0 || seen[index(at)]) continue;
          seen[index(at)] = true;
          voxels.push_back(at);
        }
      }
      return voxels;
    };
    std::erase_if(solids_, [&](Int3 at) { return plain_[index(at)] == 0; });
    VoxelList anchors;
    for (const Int3 at : solids_) {
      if (at.y == 0 || plain_[index(at)] == material::bedrock) anchors.push_back(at);
    }
    flood(anchors);
    PieceList pieces;
    for (const Int3 start : solids_) {
      if (seen[index(start)]) continue;
      VoxelList piece = flood({start});
      for (const Int3 at : piece) plain_[index(at)] = 0;
      std::ranges::sort(piece);
      pieces.insert(std::move(piece));
    }
    return pieces;
  }

  [[nodiscard]] bool agrees() const {
    std::vector<std::int32_t> ids(plain_.size());
    terrain.read<std::int32_t>(Layer::material, terrain.bounds(), ids);
    return std::ranges::equal(ids, plain_);
  }

  // Any voxel that holds solid, or did.
  [[nodiscard]] Int3 some_solid(std::uint64_t number) const {
    return solids_.empty() ? Int3{} : solids_[number % solids_.size()];
  }

  Terrain terrain;
  Connectivity connectivity;
  PieceList found;

 private:
  [[nodiscard]] std::size_t index(Int3 at) const {
    return (static_cast<std::size_t>(at.x) * terrain.size().y + at.y) * terrain.size().z + at.z;
  }

  Edit fill(const Region& region, MaterialId id) {
    for_each_cube(region.bounds().clipped(terrain.bounds()), 1, [&](Int3 at, const Box&) {
      if (!region.contains(at)) return;
      if (plain_[index(at)] == 0 && id != material::air) solids_.push_back(at);
      plain_[index(at)] = static_cast<std::uint8_t>(id);
    });
    return terrain.fill(region, id);
  }

  std::vector<std::uint8_t> plain_;
  VoxelList solids_;
};

}  // namespace corrie
