// The entity layer's movers and the event layer: where each was as a tick began. It is made afresh
// from their positions, so it cannot disagree with them. Any number of threads may read it.
#pragma once

#include <vector>

#include "life/columns.hpp"
#include "life/voxels.hpp"

namespace corrie {

struct Occupant {
  enum class Sort : std::uint8_t { off_grid, solid, creature, gas, item, remains, tile, hazard };

  Entity entity;
  Int3 at;
  FlavourId flavour;  // for remains, that of the creature
  Sort sort = Sort::off_grid;

  [[nodiscard]] bool is_solid() const { return sort == Sort::solid || sort == Sort::creature; }
  [[nodiscard]] bool takes_room() const { return is_solid() || sort == Sort::gas; }
  [[nodiscard]] bool is_tile() const { return sort == Sort::tile || sort == Sort::hazard; }
};

class Crowd {
 public:
  // Some of the rows of a chunk of movers: as many as are worth a thread's while.
  struct Band {
    ChunkNumber rows;
    const Entity* ids;
    std::uint32_t begin, end;
    std::uint32_t first;  // the place among the occupants of the chunk's first row
  };

  Crowd(const LifeColumns& columns, const Terrain& terrain, const Jobs& jobs);

  [[nodiscard]] std::span<const Band> bands() const { return bands_; }
  [[nodiscard]] std::span<const Occupant> all() const { return occupants_; }
  [[nodiscard]] std::span<const Occupant> tiles() const { return all().subspan(movers_); }

  // In an order that depends on the realm's rows alone.
  template <class Visit>
  void for_each_at(Int3 at, const Visit& visit) const {
    by_voxel_.for_each(at, [&](std::uint32_t index) {
      if (occupants_[index].at == at) visit(occupants_[index]);
    });
  }
  template <class Visit>
  void for_each_in(const Box& wanted, const Visit& visit) const {
    const Box box = wanted.clipped(bounds_);
    if (box.empty()) return;
    const Int3 first = patch_of(box.low);
    const Int3 last = patch_of(box.high - Int3{1, 1, 1});
    if (std::int64_t{last.x - first.x + 1} * (last.z - first.z + 1) > std::ssize(occupants_)) {
      for (const Occupant& each : occupants_) {
        if (each.sort != Occupant::Sort::off_grid && box.contains(each.at)) visit(each);
      }
      return;
    }
    for (Int3 patch = first; patch.z <= last.z; ++patch.z) {
      for (patch.x = first.x; patch.x <= last.x; ++patch.x) {
        by_patch_.for_each(patch, [&](std::uint32_t index) {
          const Occupant& each = occupants_[index];
          if (box.contains(each.at) && patch_of(each.at) == patch) visit(each);
        });
      }
    }
  }

  // The solid or gas that has the voxel. Of several that were put there, it is the earliest row.
  [[nodiscard]] const Occupant* holder(Int3 at) const {
    const Occupant* found = nullptr;
    for_each_at(at, [&](const Occupant& each) { found = each.takes_room() ? &each : found; });
    return found;
  }

  // Whether one of the occupants wants a voxel that an earlier one holds.
  [[nodiscard]] bool is_ousted(const Occupant& self) const {
    bool ousted = false;
    by_voxel_.for_each_before(&self - occupants_.data(), [&](std::uint32_t index) {
      ousted = ousted || (occupants_[index].at == self.at && occupants_[index].takes_room());
    });
    return ousted && self.takes_room();
  }

 private:
  // A hash table of linked lists, each from its latest member back.
  class Chains {
   public:
    Chains() = default;
    // It has some buckets for each key that is expected.
    Chains(std::size_t members, std::size_t keys);
    void add(Int3 key, std::uint32_t index) {
      next_[index] = std::exchange(first_[bucket(key)], index + 1);
    }
    template <class Visit>
    void for_each(Int3 key, const Visit& visit) const {
      for (std::uint32_t at = first_[bucket(key)]; at != 0; at = next_[at - 1]) visit(at - 1);
    }
    template <class Visit>
    void for_each_before(std::size_t index, const Visit& visit) const {
      for (std::uint32_t at = next_[index]; at != 0; at = next_[at - 1]) visit(at - 1);
    }

   private:
    // A square of 4x4 keys lies in one run of buckets, so that neighbours share a cache line.
    [[nodiscard]] std::size_t bucket(Int3 key) const {
      const std::uint64_t square = key_of({key.x >> 2, key.y, key.z >> 2});
      return ((square ^ square >> 29) * 0x9e3779b97f4a7c15 >> shift_) ^
             static_cast<std::size_t>((key.x & 3) << 2 | (key.z & 3));
    }

    int shift_ = 0;
    std::vector<std::uint32_t> first_, next_;  // indexes plus one
  };

  static constexpr Int3 patch_of(Int3 at) { return {at.x / 8, 0, at.z / 8}; }
  void describe_movers(const LifeColumns& columns, const Terrain& terrain, const Band& band);
  void describe_tiles(const LifeColumns& columns, const Terrain& terrain);

  Box bounds_;
  std::size_t movers_;
  std::vector<Occupant> occupants_;  // movers by row, and then tile effects
  Chains by_voxel_, by_patch_;
  std::vector<Band> bands_;
};

}  // namespace corrie
