// The voxels of a piece, in the form in which they are worked on: vertical runs, in order of x, z
// and height. Most work costs the piece's footprint rather than its volume.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/function_ref.hpp"
#include "corrie/pieces.hpp"
#include "voxel/runs.hpp"

namespace corrie {

// The footprints of a piece's boxes may have this many columns in all.
inline constexpr std::int64_t max_piece_columns = 1 << 24;

// Runs of the same heights and stuff, joined along z and then along x.
struct RunBox {
  Box box;
  std::uint32_t stuff = 0;
};
std::vector<RunBox> boxes_of(std::vector<VoxelRun> runs);

// The runs of one column, of those that are in order.
std::span<const VoxelRun> column_of(std::span<const VoxelRun> runs, std::int32_t x, std::int32_t z);

class PieceGrid {
 public:
  explicit PieceGrid(VoxelRuns voxels);
  // Throws Error for boxes that make no sense.
  PieceGrid(const PieceVoxels& voxels, const Materials& materials);

  // Moved, so that their bounds begin at zero.
  [[nodiscard]] PieceVoxels boxes() const;

  [[nodiscard]] const std::vector<VoxelRun>& runs() const { return runs_; }
  [[nodiscard]] const Stuffs& stuffs() const { return *stuffs_; }
  [[nodiscard]] Box bounds() const;
  [[nodiscard]] std::int64_t voxels() const;
  [[nodiscard]] bool contains(Int3 at) const;

  // Removes those voxels of the box that are chosen, and returns whether there were any.
  bool dig(const Box& within, FunctionRef<bool(Int3)> chosen);
  // The sets of voxels that hold each other through faces. They keep their coordinates.
  [[nodiscard]] std::vector<PieceGrid> parts() const;
  // The same, once it has cracked along the borders between that many random voxels' territories.
  [[nodiscard]] std::vector<PieceGrid> shards(std::uint64_t seed, int count) const;

 private:
  PieceGrid(std::shared_ptr<const Stuffs> stuffs, std::vector<VoxelRun> runs)
      : stuffs_(std::move(stuffs)), runs_(std::move(runs)) {}

  std::shared_ptr<const Stuffs> stuffs_;
  std::vector<VoxelRun> runs_;
};

}  // namespace corrie
