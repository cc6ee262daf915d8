#include "fracture/piece_shape.hpp"

#include "voxel/boxes.hpp"
#include "voxel/matter.hpp"

namespace corrie {
namespace {

using Tensor = Matrix3<double>;

constexpr std::uint32_t rubble_layer = 1U << 31;
constexpr std::int64_t least_breakable = 16;  // voxels

// The solid of each column, with heights in units. A gap of less than a voxel is closed.
std::vector<VoxelRun> solid_columns(const PieceGrid& grid) {
  std::vector<VoxelRun> columns;
  for (const VoxelRun& run : grid.runs()) {
    const Units low = run.low * full_voxel;
    const Units high = (run.high - 1) * full_voxel + solid_in(grid.stuffs()[run.stuff].matter);
    VoxelRun* const last = columns.empty() ? nullptr : &columns.back();
    if (last != nullptr && last->x == run.x && last->z == run.z && low - last->high < full_voxel) {
      last->high = high;
    } else {
      columns.push_back({run.x, run.z, low, high});
    }
  }
  return columns;
}

// Tall columns are cut at common heights, so that what lies under a rough top joins into slabs.
std::vector<Box> disjoint_cover(const std::vector<VoxelRun>& columns) {
  constexpr Units storey = 8 * full_voxel;
  std::vector<VoxelRun> parts;
  for (VoxelRun column : columns) {
    const Units cut = (column.high - 1) / storey * storey;
    if (cut > column.low && column.high - column.low > storey) {
      parts.push_back({column.x, column.z, std::exchange(column.low, cut), cut});
    }
    parts.push_back(column);
  }
  std::vector<Box> boxes;
  for (const RunBox& each : boxes_of(std::move(parts))) boxes.push_back(each.box);
  return boxes;
}

template <class Test>
bool all_columns(const Box& box, const Test& test) {
  for (std::int32_t x = box.low.x; x < box.high.x; ++x) {
    for (std::int32_t z = box.low.z; z < box.high.z; ++z) {
      if (!test(x, z)) return false;
    }
  }
  return true;
}

// As far as the solid goes, on each side in turn.
Box widest(Box box, const std::vector<VoxelRun>& columns) {
  Units floor = 0;
  Units top = 0;
  const auto solid = [&](const Box& part) {
    return all_columns(part, [&](std::int32_t x, std::int32_t z) {
      return std::ranges::any_of(column_of(columns, x, z), [&](const VoxelRun& run) {
        if (run.low > box.low.y || run.high < box.high.y) return false;
        floor = std::max(floor, run.low);
        top = std::min(top, run.high);
        return true;
      });
    });
  };
  for (const auto axis : {&Int3::x, &Int3::z}) {
    const auto solid_at = [&](std::int32_t at) {
      Box slice = box;
      slice.low.*axis = at;
      slice.high.*axis = at + 1;
      return solid(slice);
    };
    while (solid_at(box.low.*axis - 1)) --(box.low.*axis);
    while (solid_at(box.high.*axis)) ++(box.high.*axis);
  }
  floor = 0;
  top = std::numeric_limits<Units>::max();
  solid(box);
  box.low.y = floor;
  box.high.y = top;
  return box;
}

bool lies_in_others(const Box& box, const std::vector<Box>& all) {
  return all_columns(box, [&](std::int32_t x, std::int32_t z) {
    return std::ranges::any_of(all, [&](const Box& other) {
      return &other != &box && other.contains({x, box.low.y, z}) && other.high.y >= box.high.y;
    });
  });
}

// Boxes that may overlap are fewer, and have fewer seams. Heights are in units.
std::vector<Box> cover_of(const PieceGrid& grid) {
  constexpr std::size_t most_work = 1 << 18;
  const std::vector<VoxelRun> columns = solid_columns(grid);
  std::vector<Box> seeds = disjoint_cover(columns);
  if (seeds.size() == 1 || seeds.size() * columns.size() > most_work) return seeds;
  std::ranges::stable_sort(seeds, std::greater(), volume_of);
  std::vector<Box> cover;
  for (const Box& seed : seeds) {
    if (!lies_in_others(seed, cover)) cover.push_back(widest(seed, columns));
  }
  for (auto n = std::ssize(cover) - 1; n >= 0; --n) {
    if (lies_in_others(cover[n], cover)) cover.erase(cover.begin() + n);
  }
  return cover;
}

// The integrals of 1, x and x x^T, from an origin near enough to keep them accurate.
struct Moments {
  double amount = 0;
  Double3 first;
  Tensor second;

  void add(double more, Double3 centre, Double3 variance) {
    amount += more;
    first += centre * more;
    second = second + (Tensor::outer(centre, centre) + Tensor::diagonal(variance)) * more;
  }
  [[nodiscard]] Double3 centre() const { return first * (1 / amount); }
  [[nodiscard]] Tensor spread() const {
    return second * (1 / amount) + Tensor::outer(centre(), -centre());
  }
};

double fill_of(const VoxelBox& box) {
  return static_cast<double>(box.solid) / full_voxel;
}

// Cuts the bounds into a few cells each way, and makes a buoy of the solid in each.
std::vector<VoxelSolid::Buoy> buoys_of(const PieceVoxels& voxels, double side) {
  const Box bounds = voxels.bounds();
  const Double3 size = Double3::of(bounds.size());
  const Double3 cells = lesser(size * 2, {5, 5, 5});
  const Double3 pitch = {size.x / cells.x, size.y / cells.y, size.z / cells.z};
  std::array<Moments, 125> sums;
  for (const VoxelBox& box : voxels.boxes) {
    const Double3 low = Double3::of(box.low - bounds.low);
    const Double3 high = Double3::of(box.high - bounds.low) - Double3{0, 1 - fill_of(box), 0};
    const double denseness = (box.high.y - box.low.y) * fill_of(box) / (high.y - low.y);
    const auto first = [&](int axis) { return std::floor(low[axis] / pitch[axis]); };
    const auto within = [&](int axis, double cell) {
      return cell < cells[axis] && cell * pitch[axis] < high[axis];
    };
    for (Double3 cell = {first(0)}; within(0, cell.x); ++cell.x) {
      for (cell.y = first(1); within(1, cell.y); ++cell.y) {
        for (cell.z = first(2); within(2, cell.z); ++cell.z) {
          const Double3 from = greater(low, scaled(cell, pitch));
          const Double3 span = lesser(high, scaled(cell, pitch) + pitch) - from;
          sums.at(static_cast<std::size_t>(dot(cell, {25, 5, 1})))
              .add(span.x * span.y * span.z * denseness, from + span * 0.5,
                   scaled(span, span) * (1. / 12));
        }
      }
    }
  }
  std::vector<VoxelSolid::Buoy> buoys;
  for (const Moments& sum : sums) {
    if (sum.amount < 1e-9) continue;
    const Tensor spread = sum.spread();
    const auto width = [&](int axis) { return std::sqrt(12 * std::max(spread[axis][axis], 1e-9)); };
    buoys.push_back({Float3::of((sum.centre() - size * 0.5) * side),
                     Float3::of(Double3{width(0), width(1), width(2)} * side),
                     static_cast<float>(sum.amount * side * side * side)});
  }
  return buoys;
}

// It breaks when a blow's energy, density * speed^2 / 2, passes a hundredth of its strength.
float breaking_speed(const PieceMass& piece) {
  if (piece.voxels < least_breakable) return endless;
  const double speed = std::sqrt(piece.strength / 50 * piece.volume / piece.mass);
  return static_cast<float>(std::clamp(speed, least_breaking_speed, 1e9));
}

}  // namespace

PieceMass weigh(const PieceVoxels& voxels, const Materials& materials, double voxel_size) {
  const double cube = voxel_size * voxel_size * voxel_size;
  const Int3 corner = voxels.bounds().low;
  PieceMass piece;
  Moments sum;
  for (const VoxelBox& box : voxels.boxes) {
    const Double3 size = Double3::of(box.high - box.low);
    const double count = size.x * size.y * size.z;
    const double fill = fill_of(box);
    const Material& made_of = materials[box.material];
    const VoxelValues own = box.own != 0 ? voxels.own[box.own - 1] : VoxelValues();
    constexpr double least_density = 1e-3;
    const double each = std::max(own.mass >= 0 ? own.mass : made_of.density * fill * cube,
                                 least_density * fill * cube);
    // Along y it is a row of slabs, each as thick as its fill.
    const Double3 variance = scaled(size, size) - Double3{0, 1 - fill * fill, 0};
    sum.add(each * count, Double3::of(box.low - corner) + (size - Double3{0, 1 - fill, 0}) * 0.5,
            variance * (1. / 12));
    piece.voxels += static_cast<std::int64_t>(count);
    piece.biomass +=
        static_cast<std::int64_t>(count) * (own.biomass >= 0 ? own.biomass : made_of.biomass);
    piece.volume += count * fill * cube;
    piece.strength += count * fill * cube * made_of.strength;
  }
  const Tensor spread = sum.spread() * (voxel_size * voxel_size);
  piece.mass = sum.amount;
  piece.centre = sum.centre() + Double3::of(corner);
  piece.inertia = Tensor::identity() * (spread.x.x + spread.y.y + spread.z.z) + spread * -1.0;
  piece.strength /= piece.volume;
  return piece;
}

Hash hash_of(const PieceVoxels& voxels, double voxel_size) {
  std::vector<std::int32_t> numbers;
  numbers.reserve(voxels.boxes.size() * 9);
  for (const auto& [low, high, material, solid, own] : voxels.boxes) {
    numbers.insert(numbers.end(), {low.x, low.y, low.z, high.x, high.y, high.z, material, solid,
                                   static_cast<std::int32_t>(own)});
  }
  return Hasher()
      .add_all(numbers)
      .add_bytes(voxels.own.data(), voxels.own.size() * sizeof(VoxelValues))
      .add(voxels.rubble, voxel_size)
      .result();
}

ShapePtr shape_of(const PieceVoxels& voxels, const Materials& materials, double voxel_size) {
  const PieceGrid grid(voxels, materials);
  const PieceMass piece = weigh(voxels, materials, voxel_size);
  const Box bounds = voxels.bounds();
  const Double3 middle = (Double3::of(bounds.low) + Double3::of(bounds.high)) * 0.5;
  const auto in_metres = [&](Double3 point) { return Float3::of((point - middle) * voxel_size); };
  VoxelSolid solid = {.source = hash_of(voxels, voxel_size),
                      .buoys = buoys_of(voxels, voxel_size),
                      .side = static_cast<float>(voxel_size),
                      .mass = static_cast<float>(std::clamp(piece.mass, 2e-6, 5e14)),
                      .centre = in_metres(piece.centre),
                      .inertia = Mat3::of(piece.inertia),
                      .breaking_speed = breaking_speed(piece)};
  for (const Box& box : cover_of(grid)) {
    constexpr Units thinnest = full_voxel / 100;
    const auto corner = [&](Int3 at, Units height) {
      return in_metres({1. * at.x, static_cast<double>(height) / full_voxel, 1. * at.z});
    };
    solid.boxes.push_back(
        {corner(box.low, box.low.y), corner(box.high, std::max(box.high.y, box.low.y + thinnest))});
  }
  Collider surface;
  surface.layer = voxels.rubble ? rubble_layer : 1;
  surface.mask = voxels.rubble ? all_collision_layers : ~rubble_layer;
  return std::make_shared<const Shape>(std::move(solid), surface);
}

}  // namespace corrie
