#include "fracture/block_bits.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "voxel/matter.hpp"

namespace corrie {
namespace {

using Plane = std::uint64_t;

constexpr Plane first_of_rows = BlockBits::first_of_rows;
constexpr Plane last_of_rows = first_of_rows << 7;

// All of `within` that can be reached from `from`, which is part of it, without leaving the plane.
Plane flood(Plane from, Plane within) {
  for (Plane before = 0; from != before && from != within;) {
    before = from;
    from |= (from << 8 | from >> 8 | (from & ~last_of_rows) << 1 | (from & ~first_of_rows) >> 1) &
            within;
  }
  return from;
}

// The lowest bit of each of eight bytes, as one byte.
Plane gather_bits(std::uint64_t bytes) {
  static_assert(std::endian::native == std::endian::little);
  return (bytes & first_of_rows) * 0x0102040810204080 >> 56;
}

// The bits at z = 0 of those rows from `low` up to `high` that a plane has.
Plane rows_between(std::int32_t low, std::int32_t high) {
  low = std::max(low, 0);
  high = std::min(high, block_side);
  return low < high ? first_of_rows >> 8 * (block_side - (high - low)) << 8 * low : 0;
}

}  // namespace

int BlockBits::count() const {
  int total = 0;
  for (const Plane plane : planes) total += std::popcount(plane);
  return total;
}

std::uint8_t BlockBits::faces() const {
  Plane any = 0;
  for (const Plane plane : planes) any |= plane;
  const std::array<Plane, cube_faces> on = {planes.front(),      planes.back(),
                                            any & 0xff,          any >> 56,
                                            any & first_of_rows, any & last_of_rows};
  unsigned found = 0;
  for (int face = 0; face < cube_faces; ++face) found |= (on[face] != 0 ? 1U : 0U) << face;
  return static_cast<std::uint8_t>(found);
}

bool BlockBits::shares_with(const BlockBits& other) const {
  Plane common = 0;
  for (int x = 0; x < block_side; ++x) common |= planes[x] & other.planes[x];
  return common != 0;
}

BlockBits BlockBits::take_joined() {
  BlockBits joined;
  int first = 0;
  while (planes[first] == 0) ++first;
  joined.planes[first] = flood(planes[first] & -planes[first], planes[first]);
  const auto spread = [&](int from, int to) {
    const Plane reached = joined.planes[to] | (joined.planes[from] & planes[to]);
    if (reached == joined.planes[to]) return false;
    joined.planes[to] = flood(reached, planes[to]);
    return true;
  };
  for (bool turned_back = true; turned_back;) {
    turned_back = false;
    for (int x = first + 1; x < block_side; ++x) spread(x - 1, x);
    for (int x = block_side - 1; x > first; --x) turned_back |= spread(x, x - 1);
  }
  for (int x = 0; x < block_side; ++x) planes[x] &= ~joined.planes[x];
  return joined;
}

// Each box grows from the first voxel that is left along z, then y, then x. Nothing here branches
// on the shape, which no processor could predict.
void BlockBits::add_boxes(Int3 corner, std::vector<Box>& boxes) const {
  auto left = planes;
  for (int x = 0; x < block_side; ++x) {
    while (left[x] != 0) {
      const int bit = std::countr_zero(left[x]);
      const Plane ahead = left[x] >> bit;
      const Int3 low = {x, bit / block_side, bit % block_side};
      const int length = std::min(std::countr_one(ahead), block_side - low.z);
      const Plane rows = ((Plane{1} << length) - 1) * first_of_rows;
      const int height = std::countr_zero(rows & ~ahead) / block_side;
      const Plane patch = rows >> 8 * (block_side - height) << bit;
      int width = 0;
      Plane whole = ~Plane{0};  // while every plane so far has had the patch
      for (int next = x; next < block_side; ++next) {
        whole &= -static_cast<Plane>((left[next] & patch) == patch);
        left[next] &= ~(patch & whole);
        width += static_cast<int>(whole & 1);
      }
      boxes.push_back({corner + low, corner + low + Int3{width, height, length}});
    }
  }
}

SolidBits SolidBits::of(const Block& matter) {
  const auto is_bedrock = [](Word word) { return material_in(word) == material::bedrock; };
  if (matter.uniform()) {
    return {matter.tile != 0 ? BlockBits::whole() : BlockBits{},
            is_bedrock(matter.tile) ? BlockBits::whole() : BlockBits{}};
  }
  // Through a byte a voxel, since compilers turn that loop into vector code.
  std::array<std::uint8_t, std::tuple_size_v<BlockWords>> flags;
  for (std::size_t at = 0; at < flags.size(); ++at) {
    flags[at] = (matter.words[at] != 0 ? 1 : 0) | (is_bedrock(matter.words[at]) ? 2 : 0);
  }
  SolidBits bits;
  for (int x = 0; x < block_side; ++x) {
    for (int y = 0; y < block_side; ++y) {
      std::uint64_t row = 0;
      std::memcpy(&row, &flags[word_index({x, y, 0})], sizeof row);
      bits.solid.planes[x] |= gather_bits(row) << 8 * y;
      bits.bedrock.planes[x] |= gather_bits(row >> 1) << 8 * y;
    }
  }
  return bits;
}

BlockBits reached_by(const Region& region, const Box& box, Int3 corner) {
  const Box near = box.clipped(grown(cube_at(corner, block_side), 1));
  BlockBits bits;
  const auto mark = [&](std::int32_t x, std::int32_t z, Plane rows) {
    if (x >= 0 && x < block_side && z >= 0 && z < block_side) bits.planes[x] |= rows << z;
  };
  for (std::int32_t x = near.low.x - corner.x; x < near.high.x - corner.x; ++x) {
    for (std::int32_t z = near.low.z - corner.z; z < near.high.z - corner.z; ++z) {
      const Region::Run run = region.column(corner.x + x, corner.z + z);
      const std::int32_t low = std::max(run.low, near.low.y) - corner.y;
      const std::int32_t high = std::min(run.high, near.high.y) - corner.y;
      if (low >= high) continue;
      mark(x, z, rows_between(low - 1, high + 1));
      for (const int step : {-1, 1}) {
        mark(x + step, z, rows_between(low, high));
        mark(x, z + step, rows_between(low, high));
      }
    }
  }
  return bits;
}

}  // namespace corrie
