// Building a terrain from heights. It writes whole blocks, and needs single voxels only near the
// surface, so its cost follows the area and not the depth.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "corrie/error.hpp"
#include "voxel/matter.hpp"
#include "voxel/terrain.hpp"

namespace corrie {
namespace {

// In voxels. Bedrock is as thick as a block where it can be, so that it is stored as a tile.
constexpr std::int32_t under_lowest = 4;
constexpr std::int32_t cover_depth = 2;
constexpr std::int32_t bedrock_depth = block_side;
constexpr std::int32_t sky_height = 32;

// The cells of a field that a realm takes in.
class Ground {
 public:
  Ground(const Heightfield& field, const std::optional<Int3>& size)
      : field_(&field),
        columns_(size ? std::min(size->x, field.columns) : field.columns),
        rows_(size ? std::min(size->z, field.rows) : field.rows) {}

  [[nodiscard]] Box footprint() const { return {{}, {columns_, 1, rows_}}; }
  [[nodiscard]] bool outside(std::int32_t x, std::int32_t z) const {
    return !field_->outside.empty() && field_->outside[cell(x, z)] != 0;
  }
  [[nodiscard]] double height(std::int32_t x, std::int32_t z) const {
    return field_->heights[cell(x, z)];
  }
  [[nodiscard]] MaterialId cover(std::int32_t x, std::int32_t z) const {
    const MaterialId given = field_->cover.empty() ? material::air : field_->cover[cell(x, z)];
    return given == material::air ? material::soil : given;
  }

  // The lowest and the highest.
  [[nodiscard]] std::pair<double, double> range() const {
    double low = std::numeric_limits<double>::infinity();
    double high = -low;
    for (std::int32_t z = 0; z < rows_; ++z) {
      for (std::int32_t x = 0; x < columns_; ++x) {
        if (outside(x, z)) continue;
        if (!std::isfinite(height(x, z))) {
          throw Error(
              fmt::format("the terrain's height at column {}, row {} is {}", x, z, height(x, z)));
        }
        low = std::min(low, height(x, z));
        high = std::max(high, height(x, z));
      }
    }
    if (low > high) throw Error("every cell of the terrain is outside the world");
    return {low, high};
  }

 private:
  [[nodiscard]] std::size_t cell(std::int32_t x, std::int32_t z) const {
    return static_cast<std::size_t>(z) * field_->columns + x;
  }

  const Heightfield* field_;
  std::int32_t columns_, rows_;
};

void check_field(const Heightfield& field, const Materials& materials) {
  const std::int64_t cells = std::int64_t{field.columns} * field.rows;
  const auto check_count = [&](std::string_view name, std::size_t count) {
    if (field.columns > 0 && field.rows > 0 && std::cmp_equal(count, cells)) return;
    throw Error(fmt::format("a heightfield of {} x {} cells cannot have {} entries in \"{}\"",
                            field.columns, field.rows, count, name));
  };
  check_count("heights", field.heights.size());
  if (!field.outside.empty()) check_count("outside", field.outside.size());
  if (field.cover.empty()) return;
  check_count("cover", field.cover.size());
  if (const MaterialId last = std::ranges::max(field.cover); last >= materials.size()) {
    throw Error(fmt::format("the terrain's cover has material {}, but ids end at {}", last,
                            materials.size() - 1));
  }
}

// To two figures, and never down.
double round_up(double value) {
  const double step = std::pow(10, std::floor(std::log10(value)) - 1);
  return std::ceil(value / step) * step;
}

// `ground` is the terrain's height in voxels, and `relief` the metres that have to fit.
std::int32_t realm_height(double ground, double relief, const std::optional<Int3>& size) {
  if (size ? ground <= size->y : ground + sky_height <= max_realm_size.y) {
    return size ? size->y : static_cast<std::int32_t>(ground) + sky_height;
  }
  if (size && ground <= max_realm_size.y) {
    throw Error(
        fmt::format("the terrain is {} voxels tall, and size allows {}; raise it, or leave it out",
                    ground, size->y));
  }
  const double fits = round_up(relief / (max_realm_size.y - sky_height - under_lowest - 2));
  throw Error(
      fmt::format("the terrain and its sky would be {:.6g} voxels tall, and a realm is at most {}; "
                  "voxel_size = {:.6g} would fit",
                  ground + sky_height, max_realm_size.y, fits));
}

// One column: bedrock, rock, then cover up to a top voxel that may be partly solid.
struct Strata {
  std::int32_t rock_from = 0, cover_from = 0, top = -1;
  Word cover = 0, surface = 0;

  Strata() = default;
  Strata(Units height, MaterialId id) : top((height - 1) / full_voxel) {
    cover_from = std::max(1, top + 1 - cover_depth);
    rock_from = std::clamp(cover_from - 1, 1, bedrock_depth);
    cover = matter_of(id);
    surface = matter_of(top == 0 ? material::bedrock : id, height - top * full_voxel);
  }

  [[nodiscard]] Word at(std::int32_t y) const {
    if (y >= top) return y == top ? surface : 0;
    if (y >= cover_from) return cover;
    return y >= rock_from ? matter_of(material::rock) : matter_of(material::bedrock);
  }
};

using Square = std::array<Strata, std::size_t{block_side} * block_side>;  // in [x][z] order

void lay_square(const Square& square, Int3 corner, Stack& stack) {
  const std::int32_t top = std::ranges::max(square, {}, &Strata::top).top;
  // Below this, each block is all bedrock or all rock.
  const std::int32_t plain = std::ranges::min(square, {}, &Strata::cover_from).cover_from - 1;
  for (std::int32_t base = 0; base <= top; base += block_side) {
    if (stack.height() <= base) stack.chunks.push_back(make_page<Chunk>());
    Chunk& chunk = stack.chunks[base / chunk_side].write();
    const Int3 at = {corner.x, base, corner.z};
    if (base + block_side <= plain) {
      chunk.set_block(at, square[0].at(base));
      continue;
    }
    BlockWords words;
    for (int column = 0; const Strata& strata : square) {
      for (std::int32_t y = 0; y < block_side; ++y) {
        words[word_index({column / block_side, y, column % block_side})] = strata.at(base + y);
      }
      ++column;
    }
    chunk.set_block(at, words);
  }
}

struct Laid {
  Page<Stack> stack = make_page<Stack>();
  ColumnSet::Mask outside;
  std::int64_t solid_voxels = 0;
};

template <class ToUnits>
Laid lay_stack(const Ground& ground, StackKey key, const ToUnits& to_units) {
  Laid laid;
  for_each_cube(key.clip(ground.footprint()), block_side, [&](Int3 corner, const Box& part) {
    Square square;
    for (std::int32_t z = part.low.z; z < part.high.z; ++z) {
      for (std::int32_t x = part.low.x; x < part.high.x; ++x) {
        if (ground.outside(x, z)) {
          laid.outside.set(ColumnSet::bit(x, z));
          continue;
        }
        const Strata strata(static_cast<Units>(to_units(ground.height(x, z))), ground.cover(x, z));
        square[(x - corner.x) * block_side + (z - corner.z)] = strata;
        laid.solid_voxels += strata.top + 1;
      }
    }
    lay_square(square, corner, laid.stack.write());
  });
  (void)laid.stack.hash();  // while it is in the cache, and on this thread
  return laid;
}

}  // namespace

Terrain Terrain::from(const Heightfield& field, std::optional<Int3> size, Materials materials,
                      const Jobs& jobs) {
  check_field(field, materials);
  const double voxel = field.cell_size;
  Terrain terrain(size.value_or(Int3{field.columns, 1, field.rows}), voxel, std::move(materials));
  const Ground ground(field, size);
  const auto [low, high] = ground.range();
  const double datum = field.datum.value_or((std::floor(low / voxel) - under_lowest) * voxel);
  const auto to_units = [&](double height) {
    return std::floor((height - datum) / voxel * full_voxel + 0.5);
  };
  terrain.datum_ = datum;
  terrain.size_.y =
      realm_height(std::ceil(to_units(high) / full_voxel), high - field.datum.value_or(low), size);
  if (!(to_units(low) >= 1)) {
    throw Error(
        fmt::format("the terrain's datum, {}, must be below its lowest ground, {}", datum, low));
  }

  const std::vector<StackKey> keys = stacks_under(ground.footprint());
  std::vector<Laid> laid(keys.size());
  jobs.for_each(keys.size(),
                [&](std::size_t n) { laid[n] = lay_stack(ground, keys[n], to_units); });
  for (std::size_t n = 0; n < keys.size(); ++n) {
    terrain.matter_.put(keys[n], std::move(laid[n].stack));
    terrain.solid_voxels_ += laid[n].solid_voxels;
    if (laid[n].outside.none()) continue;
    if (!terrain.outside_) terrain.outside_ = make_page<ColumnSet>();
    terrain.outside_.write().masks[keys[n]] = laid[n].outside;
  }
  terrain.prune();
  return terrain;
}

}  // namespace corrie
