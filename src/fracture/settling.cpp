#include "fracture/settling.hpp"

#include <algorithm>
#include <unordered_map>

#include "voxel/cursor.hpp"
#include "voxel/matter.hpp"
#include "voxel/terrain.hpp"

namespace corrie {
namespace {

constexpr Double3 to_centre = {0.5, 0.5, 0.5};

Int3 cell_at(Double3 point) {
  const auto cell = [](double at) {
    return static_cast<std::int32_t>(std::clamp(std::floor(at), -1e9, 1e9));
  };
  return {cell(point.x), cell(point.y), cell(point.z)};
}

class Settler {
 public:
  Settler(const PieceGrid& piece, const PieceFrame& frame, const Terrain& terrain)
      : piece_(piece),
        map_(frame, terrain.voxel_size()),
        terrain_(terrain),
        matter_(terrain.matter()) {}

  std::optional<VoxelRuns> settle() {
    if (!place_those_that_fit()) return std::nullopt;
    if (!homeless_.empty()) find_holes();
    std::erase_if(homeless_, [&](const Placed& voxel) { return fill_hole_near(voxel); });
    for (const Int3 hole : holes_) {
      if (homeless_.empty() || !is_free(hole)) continue;
      place({hole, homeless_.back().stuff});
      homeless_.pop_back();
    }
    for (Placed voxel : homeless_) {
      while (!is_free(voxel.at)) {
        if (++voxel.at.y >= terrain_.size().y) return std::nullopt;
      }
      place(voxel);
    }
    return packed_down();
  }

 private:
  struct Placed {
    Int3 at;
    std::uint32_t stuff;
  };
  enum class Cell : std::uint8_t { taken, hole };

  static std::uint64_t key(Int3 at) {
    return (std::uint64_t{1} * at.x * max_realm_size.z + at.z) * max_realm_size.y + at.y;
  }
  [[nodiscard]] bool exists(Int3 at) const {
    return terrain_.bounds().contains(at) && !terrain_.outside(at.x, at.z) &&
           terrain_.resident(at.x / chunk_side, at.z / chunk_side);
  }
  [[nodiscard]] bool is(Int3 at, Cell cell) const {
    const auto found = cells_.find(key(at));
    return found != cells_.end() && found->second == cell;
  }
  bool is_free(Int3 at) { return matter_[at] == 0 && !is(at, Cell::taken); }
  void place(const Placed& voxel) {
    cells_[key(voxel.at)] = Cell::taken;
    placed_.push_back(voxel);
  }

  bool place_those_that_fit() {
    bool within = true;
    cells_.reserve(piece_.voxels());
    for_each_voxel(piece_.runs(), [&](Int3 own, std::uint32_t stuff) {
      const Int3 at = map_.in_realm(own);
      within = within && exists(at);
      if (!within) return;
      const Int3 back = map_.in_piece(at);
      const bool fits = (back == own || piece_.contains(back)) && is_free(at);
      fits ? place({at, stuff}) : homeless_.push_back({at, stuff});
    });
    return within;
  }

  // The free cells whose centres lie in the piece. Each is beside one that a voxel fell in.
  void find_holes() {
    for (const std::vector<Placed>* list : {&placed_, &homeless_}) {
      for (const Placed& voxel : *list) {
        for (const Int3 step :
             {Int3{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}}) {
          const Int3 at = voxel.at + step;
          if (!terrain_.bounds().contains(at) || cells_.contains(key(at))) continue;
          if (!exists(at) || matter_[at] != 0 || !piece_.contains(map_.in_piece(at))) continue;
          cells_[key(at)] = Cell::hole;
          holes_.push_back(at);
        }
      }
    }
  }

  bool fill_hole_near(const Placed& voxel) {
    for (int n = 0; n < 27; ++n) {
      const Int3 at = voxel.at + Int3{n % 3 - 1, n / 9 - 1, n / 3 % 3 - 1};
      if (!terrain_.bounds().contains(at) || !is(at, Cell::hole)) continue;
      place({at, voxel.stuff});
      return true;
    }
    return false;
  }

  // Water would run through the gap over a partial voxel. So in each column those of the piece,
  // and the one of the ground that it lies on, go to the top.
  VoxelRuns packed_down() {
    std::ranges::sort(placed_, {}, [](const Placed& voxel) { return key(voxel.at); });
    VoxelRuns result = {piece_.stuffs()};
    std::vector<std::uint32_t> stack;
    for (auto next = placed_.begin(); next != placed_.end();) {
      Int3 at = next->at;
      stack.clear();
      for (Int3 above = at; next != placed_.end() && next->at == above; ++above.y, ++next) {
        stack.push_back(next->stuff);
      }
      const Int3 under = at - Int3{0, 1, 0};
      if (at.y > 0 && solid_in(matter_[under]) % full_voxel != 0) {
        stack.push_back(result.stuffs.number(terrain_.stuff_at(under)));
        at = under;
      }
      std::ranges::stable_partition(stack, [&](std::uint32_t stuff) {
        return solid_in(result.stuffs[stuff].matter) == full_voxel;
      });
      for (const std::uint32_t stuff : stack) {
        append(result.runs, {at.x, at.z, at.y, at.y + 1, stuff});
        ++at.y;
      }
    }
    return result;
  }

  const PieceGrid& piece_;
  CellMap map_;
  const Terrain& terrain_;
  GridCursor matter_;
  std::unordered_map<std::uint64_t, Cell> cells_;
  std::vector<Placed> placed_, homeless_;
  std::vector<Int3> holes_;
};

}  // namespace

CellMap::CellMap(const PieceFrame& frame, double voxel_size)
    : turn_(Matrix3<double>{Double3::of(frame.axes[0]), Double3::of(frame.axes[1]),
                            Double3::of(frame.axes[2])} *
            (1 / voxel_size)),
      origin_(Double3::of(frame.origin) * (1 / voxel_size)) {}

Int3 CellMap::in_realm(Int3 of_piece) const {
  return cell_at(turn_ * (Double3::of(of_piece) + to_centre) + origin_);
}

Int3 CellMap::in_piece(Int3 of_realm) const {
  return cell_at(turn_.back(Double3::of(of_realm) + to_centre - origin_));
}

Box CellMap::in_piece(const Box& of_realm) const {
  const Double3 half = Double3::of(of_realm.size()) * 0.5;
  const Double3 middle = turn_.back(Double3::of(of_realm.low) + half - origin_);
  const Double3 reach =
      Matrix3<double>{absolute(turn_.x), absolute(turn_.y), absolute(turn_.z)}.back(half);
  return {cell_at(middle - reach), cell_at(middle + reach) + Int3{1, 1, 1}};
}

std::optional<VoxelRuns> settled(const PieceGrid& piece, const PieceFrame& frame,
                                 const Terrain& terrain) {
  if (piece.voxels() > max_settling_voxels) return std::nullopt;
  return Settler(piece, frame, terrain).settle();
}

}  // namespace corrie
