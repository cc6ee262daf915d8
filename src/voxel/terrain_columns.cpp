// Reading a terrain column by column: its gaps, and what is seen from above.
#include <algorithm>
#include <limits>
#include <vector>

#include "voxel/matter.hpp"
#include "voxel/terrain.hpp"

namespace corrie {
namespace {

// The blocks of a stack, looked up once, so that walking a column costs no more than an array.
class Columns {
 public:
  explicit Columns(const Stack* stack)
      : levels_(stack != nullptr ? stack->height() / block_side : 0) {
    blocks_.reserve(levels_ * blocks_a_side * blocks_a_side);
    for (std::int32_t z = 0; z < chunk_side; z += block_side) {
      for (std::int32_t x = 0; x < chunk_side; x += block_side) {
        for (std::int32_t y = 0; y < static_cast<std::int32_t>(levels_) * block_side;
             y += block_side) {
          blocks_.push_back(block_at(stack->chunk(y), {x, y, z}));
        }
      }
    }
  }

  // Calls visit(low, high, matter) from the floor up, for runs of voxels that hold solid. Only a
  // run of one voxel can be partly solid.
  template <class Visit>
  void for_each_run(std::int32_t x, std::int32_t z, const Visit& visit) const {
    std::int32_t base = 0;
    for (const Block& block : blocks_over(x, z)) {
      if (block.uniform() && solid_in(block.tile) == full_voxel) {
        visit(base, base + block_side, block.tile);
      } else if (!block.blank()) {
        for (std::int32_t y = base; y < base + block_side; ++y) {
          if (const Word matter = block[word_index({x, y, z})]) visit(y, y + 1, matter);
        }
      }
      base += block_side;
    }
  }

 private:
  [[nodiscard]] std::span<const Block> blocks_over(std::int32_t x, std::int32_t z) const {
    const int square = z % chunk_side / block_side * blocks_a_side + x % chunk_side / block_side;
    return std::span(blocks_).subspan(square * levels_, levels_);
  }

  std::size_t levels_;
  std::vector<Block> blocks_;
};

// The top of the solid in a run that ends at `high`.
Units top_of(std::int32_t high, Word matter) {
  return (high - 1) * full_voxel + solid_in(matter);
}

// Calls visit(x, z, entry) for the columns of a stack that lie under the box of a map.
template <class Visit>
void for_each_entry(StackKey key, const Box& box, std::span<float> map, const Visit& visit) {
  const Box part = key.clip(box);
  for (std::int32_t z = part.low.z; z < part.high.z; ++z) {
    const std::size_t row = static_cast<std::size_t>(z - box.low.z) * box.size().x;
    for (std::int32_t x = part.low.x; x < part.high.x; ++x) visit(x, z, map[row + (x - box.low.x)]);
  }
}

}  // namespace

bool Terrain::outside(std::int32_t x, std::int32_t z) const {
  if (!bounds().contains({x, 0, z})) return true;
  const ColumnSet::Mask* mask = outside_ ? outside_->find(StackKey::of({x, 0, z})) : nullptr;
  return mask != nullptr && (*mask)[ColumnSet::bit(x, z)];
}

void Terrain::read_gaps(int chunk_x, int chunk_z, Gaps& out) const {
  const StackKey key = {chunk_x, chunk_z};
  const Box inside = key.clip(bounds());
  const ColumnSet::Mask* mask = outside_ ? outside_->find(key) : nullptr;
  const Columns columns(matter_.stack(key));
  const Materials& all = materials();
  const bool absent = !resident(chunk_x, chunk_z);
  out.gaps.clear();
  for (int number = 0; number < chunk_side * chunk_side; ++number) {
    const Int3 at = key.corner() + Int3{number % chunk_side, 0, number / chunk_side};
    out.first[number] = static_cast<std::uint32_t>(out.gaps.size());
    out.outside[number] = !inside.contains(at) || (mask != nullptr && (*mask)[number]);
    if (out.outside[number] || absent) continue;

    Units floor = 0;
    Word under = 0;
    const auto add_gap = [&](Units ceiling) {
      out.gaps.push_back(
          {floor, ceiling, static_cast<float>(all[material_in(under)].permeability)});
    };
    columns.for_each_run(at.x, at.z, [&](std::int32_t low, std::int32_t high, Word matter) {
      if (floor < low * full_voxel) add_gap(low * full_voxel);
      floor = top_of(high, matter);
      under = matter;
    });
    if (floor < size_.y * full_voxel) add_gap(open_sky);
  }
  out.first.back() = static_cast<std::uint32_t>(out.gaps.size());
}

float Terrain::map_entry(MapLayer layer, Units top, MaterialId cover) const {
  return static_cast<float>(layer == MapLayer::ground ? datum_ + top * voxel_size_ / full_voxel
                                                      : cover);
}

void Terrain::read(MapLayer layer, const Box& box, std::span<float> out) const {
  std::ranges::fill(out, map_entry(layer, 0, material::air));
  for (const StackKey key : matter_.stacks_in(box)) {
    const Columns columns(matter_.stack(key));
    for_each_entry(key, box, out, [&](std::int32_t x, std::int32_t z, float& entry) {
      Units top = 0;
      Word highest = 0;
      columns.for_each_run(x, z, [&](std::int32_t /*low*/, std::int32_t high, Word matter) {
        top = top_of(high, matter);
        highest = matter;
      });
      entry = map_entry(layer, top, material_in(highest));
    });
  }
}

void Terrain::blank_outside(const Box& box, std::span<float> map) const {
  if (!outside_) return;
  for (const StackKey key : stacks_under(box)) {
    const ColumnSet::Mask* mask = outside_->find(key);
    if (mask == nullptr) continue;
    for_each_entry(key, box, map, [&](std::int32_t x, std::int32_t z, float& entry) {
      if ((*mask)[ColumnSet::bit(x, z)]) entry = std::numeric_limits<float>::quiet_NaN();
    });
  }
}

}  // namespace corrie
