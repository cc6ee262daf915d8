// Greedy meshing from runs. For each of the six ways that a face may look, the bare parts of every
// column are listed, and then each grows over as many of its neighbours as are just like it.
#include <algorithm>

#include "mesh/terrain_mesher.hpp"

namespace corrie::mesh {
namespace {

bool hides(const Stratum& cover, const Stratum& run) {
  return !cover.clear || (run.clear && cover.material <= run.material);
}

// A face, and the columns that it has grown over.
struct Patch {
  Stratum face;
  std::uint8_t x, z, end_x, end_z;
};

class Faces {
 public:
  Faces(const Strata& strata, TerrainStyle style)
      : strata_(strata), under_surface_(style == TerrainStyle::smooth) {}

  template <int axis, bool positive>
  [[gnu::flatten]] std::vector<Patch> patches() {
    faces_.clear();
    for (int z = 0; z < chunk_side; ++z) {
      for (int x = 0; x < chunk_side; ++x) {
        first_[z * chunk_side + x] = static_cast<std::uint32_t>(faces_.size());
        if constexpr (axis == 1) {
          list_ends(strata_.column(x, z), positive);
        } else {
          const int step = positive ? 1 : -1;
          list_sides(strata_.column(x, z), axis == 0 ? x + step : x, axis == 2 ? z + step : z);
        }
      }
    }
    first_.back() = static_cast<std::uint32_t>(faces_.size());
    std::vector<Patch> grown;
    grown.reserve(faces_.size());
    for (int column = 0; column < chunk_side * chunk_side; ++column) {
      for (std::uint32_t at = first_[column]; at < first_[column + 1]; ++at) {
        if (faces_[at].material != material::air) {
          grown.push_back(grow<axis>(faces_[at], column % chunk_side, column / chunk_side));
        }
      }
    }
    return grown;
  }

 private:
  void list_ends(const Strata::Column& column, bool tops) {
    const std::span runs = strata_.runs(column);
    for (std::size_t at = 0; at < runs.size(); ++at) {
      const Stratum& run = runs[at];
      const float height = tops ? run.high : run.low;
      if (under_surface_ && tops && !run.clear && height == column.top) continue;
      if (under_surface_ && height == 0) continue;
      if (const std::size_t next = tops ? at + 1 : at - 1; next < runs.size()) {
        if ((tops ? runs[next].low : runs[next].high) == height && hides(runs[next], run)) continue;
      }
      faces_.push_back({height, height, run.material, run.clear});
    }
  }

  void list_sides(const Strata::Column& column, int x, int z) {
    const Strata::Column& beside = strata_.column(x, z);
    const std::span runs = strata_.runs(column);
    for (auto run = runs.rbegin(); run != runs.rend() && run->high > beside.sealed; ++run) {
      const float high =
          under_surface_ && !run->clear ? std::min(run->high, beside.top) : run->high;
      float low = std::max(run->low, beside.sealed);
      for (const Stratum& cover : strata_.runs(beside)) {
        if (cover.high <= low || !hides(cover, *run)) continue;
        if (cover.low >= high) break;
        if (cover.low > low) faces_.push_back({low, cover.low, run->material, run->clear});
        low = cover.high;
      }
      if (low < high) faces_.push_back({low, high, run->material, run->clear});
    }
  }

  Stratum* find(const Stratum& like, int x, int z) {
    const int column = z * chunk_side + x;
    for (std::uint32_t at = first_[column]; at < first_[column + 1]; ++at) {
      Stratum& face = faces_[at];
      if (face.high == like.high && face.low == like.low && face.material == like.material) {
        return &face;
      }
    }
    return nullptr;
  }

  // Takes a row of faces like this one, if all are there. A face that is taken becomes air.
  bool take(const Stratum& like, int from_x, int to_x, int z) {
    for (int x = from_x; x < to_x; ++x) {
      if (find(like, x, z) == nullptr) return false;
    }
    for (int x = from_x; x < to_x; ++x) find(like, x, z)->material = material::air;
    return true;
  }

  template <int axis>
  Patch grow(const Stratum& face, int x, int z) {
    int end_x = x + 1, end_z = z + 1;
    while (axis != 0 && end_x < chunk_side && take(face, end_x, end_x + 1, z)) ++end_x;
    while (axis != 2 && end_z < chunk_side && take(face, x, end_x, end_z)) ++end_z;
    const auto byte = [](int value) { return static_cast<std::uint8_t>(value); };
    return {face, byte(x), byte(z), byte(end_x), byte(end_z)};
  }

  const Strata& strata_;
  bool under_surface_;
  std::vector<Stratum> faces_;
  std::array<std::uint32_t, chunk_side * chunk_side + 1> first_{};
};

// Makes a mesh longer by so many rectangles, and returns where their corners are to be written.
// To grow it a rectangle at a time would take as long as all the rest.
VoxelVertex* extend(TriangleMesh<VoxelVertex>& mesh, std::size_t rectangles) {
  const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
  mesh.vertices.resize(first + 4 * rectangles);
  mesh.indices.resize(mesh.indices.size() + 6 * rectangles);
  auto index = mesh.indices.end() - static_cast<std::ptrdiff_t>(6 * rectangles);
  for (std::uint32_t corner = first; corner < mesh.vertices.size(); corner += 4) {
    index = std::ranges::copy(quad_from(corner), index).out;
  }
  return mesh.vertices.data() + first;
}

template <int axis, bool positive>
[[gnu::flatten]] void draw(std::span<const Patch> patches, VoxelVertex*& opaque,
                           VoxelVertex*& clear) {
  for (const auto& [face, x, z, end_x, end_z] : patches) {
    std::array low = {static_cast<float>(x), face.low, static_cast<float>(z)};
    const std::array high = {static_cast<float>(end_x), face.high, static_cast<float>(end_z)};
    if (positive) low[axis] = high[axis];
    VoxelVertex*& next = face.clear ? clear : opaque;
    for (const VoxelVertex& corner : rectangle<axis, positive>(low, high, face.material))
      *next++ = corner;
  }
}

bool has_only_ground(const Strata& strata) {
  for (int z = -1; z <= chunk_side; ++z) {
    for (int x = -1; x <= chunk_side; ++x) {
      const Strata::Column& column = strata.column(x, z);
      if (column.count > 0 && strata.runs(column).back().high != column.sealed) return false;
    }
  }
  return true;
}

}  // namespace

void mesh_blocks(const Strata& strata, TerrainStyle style, ChunkMesh& chunk) {
  if (style == TerrainStyle::smooth && has_only_ground(strata)) return;
  Faces faces(strata, style);
  const std::array ways = {faces.patches<1, true>(),  faces.patches<0, true>(),
                           faces.patches<0, false>(), faces.patches<2, true>(),
                           faces.patches<2, false>(), faces.patches<1, false>()};
  std::size_t all = 0, see_through = 0;
  for (const std::vector<Patch>& way : ways) {
    all += way.size();
    see_through += std::ranges::count_if(way, [](const Patch& patch) { return patch.face.clear; });
  }
  VoxelVertex* opaque = extend(chunk.opaque, all - see_through);
  VoxelVertex* clear = extend(chunk.clear, see_through);
  draw<1, true>(ways[0], opaque, clear);
  draw<0, true>(ways[1], opaque, clear);
  draw<0, false>(ways[2], opaque, clear);
  draw<2, true>(ways[3], opaque, clear);
  draw<2, false>(ways[4], opaque, clear);
  draw<1, false>(ways[5], opaque, clear);
}

}  // namespace corrie::mesh
