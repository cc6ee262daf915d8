// Decides which of the solids that one edit reached are still anchored.
//
// It moves over the lumps of whole chunks. Each lump at the edit starts a side, and the side that
// has spent least goes next, by weighted A* towards the floor. Sides that meet become one. A side
// ends when it finds an anchor, and one that runs out of lumps is loose. Meeting alone proves
// nothing, since a scene may build in mid-air.
//
// A lump costs a step for each of its voxels, up to 64. No count depends on what was cached.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "fracture/forest.hpp"

namespace corrie {

// Solid voxels that hold each other, and that nothing anchors.
struct Severed {
  std::vector<Box> boxes;  // disjoint, and solid throughout
  Box bounds;
  std::int64_t voxels = 0;
};

// An edit, and the part of its surroundings that one search answers for.
struct Cut {
  Region region;
  Box changed;
  Box within;

  friend bool operator==(const Cut&, const Cut&) = default;
};

class CutSearch {
 public:
  explicit CutSearch(const Cut& cut) : cut_(cut) {}

  // Takes what it spends from `steps`. Parts of the cut in absent columns go to `deferred`.
  void advance(const Terrain& terrain, Forest& forest, std::int64_t& steps,
               std::vector<Cut>& deferred);
  // The sides that ran out and lie wholly in resident columns. Each is given once.
  [[nodiscard]] bool has_loose(const Terrain& terrain) const;
  std::vector<Severed> take_loose(const Terrain& terrain, Forest& forest);

  [[nodiscard]] const Cut& cut() const { return cut_; }
  [[nodiscard]] bool has_had_a_turn() const { return had_a_turn_; }
  // The same cut from the start.
  [[nodiscard]] CutSearch again() const;
  [[nodiscard]] bool can_advance(const Terrain& terrain) const;
  [[nodiscard]] bool finished() const;
  // Whether a change there would outdate what it has found.
  [[nodiscard]] bool depends_on(const Box& voxels) const;

  void hash_into(Hasher& hasher) const;
  [[nodiscard]] Value save() const;
  static CutSearch load(const Reader& page, Int3 terrain_size);

 private:
  class Walk;

  struct Visit {
    Int3 chunk;
    std::int32_t lump = 0;
    std::int32_t side = 0;      // that found it, which may since have joined another
    std::int32_t distance = 0;  // from the cut, in lumps
    std::uint32_t faces = 0;    // that it reaches and that are yet to be crossed
  };
  struct Side {
    std::int64_t steps = 0;
    std::int32_t joined = 0;  // itself, until it joins another
    std::int32_t sides = 1;   // that it is made of
    std::int64_t ended = 0;   // 1 once it is anchored, or has been given as loose
  };

  static std::uint64_t key_of(Int3 chunk, int lump);
  static Box chunks_over(const Box& voxels);
  static unsigned open_faces(const Terrain& terrain, const Visit& visit);
  [[nodiscard]] Box chunks() const;
  [[nodiscard]] bool all_begun() const { return chunks_begun_ == volume_of(chunks()); }
  [[nodiscard]] std::int32_t whole(std::int32_t side) const;
  [[nodiscard]] bool undecided(std::int32_t side) const;
  [[nodiscard]] std::vector<bool> loose_sides(const Terrain& terrain) const;
  void list(std::int32_t visit);

  Cut cut_;
  std::int64_t chunks_begun_ = 0;  // of those at the cut
  bool had_a_turn_ = false;
  std::vector<Visit> visits_;
  std::vector<Side> sides_;

  // These follow from the visits.
  std::unordered_map<std::uint64_t, std::int32_t> numbers_;
  std::vector<std::int32_t> frontier_;  // those with faces
  Box visited_;                         // in chunks
};

}  // namespace corrie
