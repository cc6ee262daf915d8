// The entity layer's plants, one to a voxel. They never move, so it is kept from tick to tick, and
// made again only when something other than life has changed them. It is a cache.
#pragma once

#include <unordered_map>
#include <vector>

#include "life/columns.hpp"
#include "life/voxels.hpp"

namespace corrie {

class Flora {
 public:
  struct Rooted {
    Int3 at;
    Entity entity;  // null while a seed that is yet to land has the place
  };

  Flora() = default;
  // A plant in a voxel that an earlier row has is left out, and added to `crowded_out`.
  Flora(const LifeColumns& columns, const Terrain& terrain, std::vector<Entity>& crowded_out);

  [[nodiscard]] const Rooted* find(Int3 at) const;
  // In an order that depends on the voxels alone.
  template <class Visit>
  void for_each_in(const Box& box, const Visit& visit) const {
    if (squares_.empty() || box.empty()) return;
    for (int z = box.low.z / side * side; z < box.high.z; z += side) {
      for (int x = box.low.x / side * side; x < box.high.x; x += side) {
        for (const Rooted& each : patch({x, 0, z})) {
          if (box.contains(each.at)) visit(each);
        }
      }
    }
  }

  void set(Int3 at, Entity entity);
  void erase(Int3 at);

 private:
  static constexpr int side = 8;
  static constexpr int patches_a_side = chunk_side / side;

  using Patch = std::vector<Rooted>;  // in order of voxel
  using Square = std::array<Patch, std::size_t{patches_a_side} * patches_a_side>;

  static constexpr std::uint64_t square_of(Int3 at) {
    return key_of({at.x / chunk_side, 0, at.z / chunk_side});
  }
  static constexpr std::size_t patch_of(Int3 at) {
    return at.x % chunk_side / side * patches_a_side + at.z % chunk_side / side;
  }
  [[nodiscard]] std::span<const Rooted> patch(Int3 at) const {
    const auto square = squares_.find(square_of(at));
    if (square == squares_.end()) return {};
    return square->second[patch_of(at)];
  }

  std::unordered_map<std::uint64_t, Square> squares_;
};

}  // namespace corrie
