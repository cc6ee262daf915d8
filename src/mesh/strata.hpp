// The solid of one chunk of columns, and of a margin round it, as vertical runs of one material.
// Meshing from runs costs the columns and what is layered in them, and not their height.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "voxel/terrain.hpp"

namespace corrie::mesh {

struct Stratum {
  float low, high;  // voxels
  MaterialId material;
  bool clear;
};

class Strata {
 public:
  static constexpr int before = 1, after = 2;  // columns of margin
  static constexpr int side = before + chunk_side + after;

  struct Column {
    std::uint32_t first = 0, count = 0;
    float sealed = 0;  // it is opaque, without a gap, from the floor up to here
    float top = 0;     // of its highest opaque run
  };

  Strata(const Terrain& terrain, StackKey key);

  // Columns are merged in squares of that side and filled to whole voxels, and the margin is left
  // empty. The result is closed and holds all of the true solid, so no crack opens beside it.
  [[nodiscard]] Strata coarsened(int step) const;

  // x and z count from the chunk's corner. Past the realm's sides a column is empty.
  [[nodiscard]] const Column& column(int x, int z) const { return columns_[index(x, z)]; }
  // From the floor up.
  [[nodiscard]] std::span<const Stratum> runs(const Column& of) const {
    return {runs_.data() + of.first, of.count};
  }
  [[nodiscard]] std::span<const Stratum> runs(int x, int z) const { return runs(column(x, z)); }
  // The realm's own columns, in the same terms.
  [[nodiscard]] const Box& realm() const { return realm_; }

  static constexpr std::size_t index(int x, int z) {
    return static_cast<std::size_t>(z + before) * side + (x + before);
  }

 private:
  Strata() = default;
  void read_square(const Terrain& terrain, Int3 corner, const Box& square);
  void close(int x, int z, std::size_t first);

  Box realm_;
  std::array<Column, std::size_t{side} * side> columns_{};
  std::vector<Stratum> runs_;
};

}  // namespace corrie::mesh
