#include "physics/blocks.hpp"

#include "voxel/matter.hpp"
#include "voxel/terrain.hpp"

namespace corrie {
namespace {

Int3 voxel_at(Vec3 point, double voxel_size) {
  const auto cell = [&](double at) {
    return static_cast<std::int32_t>(std::clamp(std::floor(at / voxel_size), -1e9, 1e9));
  };
  return {cell(point.x), cell(point.y), cell(point.z)};
}

// A rectangle of columns that are all solid between the same two heights.
struct Slab {
  std::int32_t x0, x1, z0, z1;
  std::int64_t floor, top;  // in units
};

// Joins a strip, one column wide, to a slab that ends beside it, if there is one like it.
void lay(std::vector<Slab>& slabs, const Slab& strip) {
  for (auto slab = slabs.rbegin(); slab != slabs.rend(); ++slab) {
    if (slab->x1 == strip.x0 && slab->z0 == strip.z0 && slab->z1 == strip.z1 &&
        slab->floor == strip.floor && slab->top == strip.top) {
      slab->x1 = strip.x1;
      return;
    }
  }
  slabs.push_back(strip);
}

void extend(std::vector<Slab>& strips, const Slab& run) {
  for (auto strip = strips.rbegin(); strip != strips.rend(); ++strip) {
    if (strip->z1 == run.z0 && strip->floor == run.floor && strip->top == run.top) {
      strip->z1 = run.z1;
      return;
    }
  }
  strips.push_back(run);
}

// Calls visit(floor, top), in units, for each unbroken run of solid in a column, up to `end`.
template <class Visit>
void for_each_run(const Stack* stack, Int3 at, std::int32_t end, const Visit& visit) {
  std::int64_t floor = 0;
  std::int64_t top = 0;
  for (end = std::min(end, stack != nullptr ? stack->height() : 0); at.y < end;) {
    const Block block = block_at(stack->chunk(at.y), at);
    const std::int32_t last = std::min(end, (at.y / block_side + 1) * block_side);
    for (at.y = block.blank() ? last : at.y; at.y < last; ++at.y) {
      const std::int64_t solid = solid_in(block[word_index(at)]);
      if (solid == 0) continue;
      if (const std::int64_t base = std::int64_t{at.y} * full_voxel; base != top) {
        if (top > floor) visit(floor, top);
        floor = top = base;
      }
      top += solid;
    }
  }
  if (top > floor) visit(floor, top);
}

}  // namespace

Extent extent_of(const Terrain& terrain) {
  if (terrain.bounds().empty()) return {};
  return Extent{{}, Float3::of(Double3::of(terrain.size()) * terrain.voxel_size())}.grown(0.01F);
}

bool meets_absent(const Terrain* terrain, const Extent& region) {
  if (terrain == nullptr || !terrain->residency()) return false;
  const double side = terrain->voxel_size();
  return !terrain->resident(
      Box{voxel_at(region.low.wide(), side), voxel_at(region.high.wide(), side) + Int3{1, 1, 1}});
}

void Blocks::boxes_in(const Extent& region, std::vector<Extent>& out) const {
  out.clear();
  const double side = terrain_->voxel_size();
  const Box box = Box{voxel_at(origin_ + region.low.wide(), side),
                      voxel_at(origin_ + region.high.wide(), side) + Int3{1, 1, 1}}
                      .clipped(terrain_->bounds());
  if (box.empty()) return;

  // A voxel may be far larger than a body, which floats then serve better if it is trimmed.
  const Extent trim = region.grown(length(region.half()) + 0.1F);
  const auto corner = [&](std::int32_t x, std::int64_t units, std::int32_t z) {
    const Vec3 voxels = {static_cast<double>(x), static_cast<double>(units) / full_voxel,
                         static_cast<double>(z)};
    return Float3::of(voxels * side - origin_);
  };
  std::vector<Slab> slabs;  // that may yet grow
  const auto finish_before = [&](std::int32_t x) {
    std::erase_if(slabs, [&](const Slab& slab) {
      if (slab.x1 >= x) return false;
      const Extent whole = {corner(slab.x0, slab.floor, slab.z0),
                            corner(slab.x1, slab.top, slab.z1)};
      if (whole.meets(region)) {
        out.push_back({greater(whole.low, trim.low), lesser(whole.high, trim.high)});
      }
      return true;
    });
  };

  std::vector<Slab> strips;
  StackKey key = StackKey::of(box.low);
  const Stack* stack = terrain_->matter().stack(key);
  for (std::int32_t x = box.low.x; x < box.high.x; ++x) {
    strips.clear();
    for (std::int32_t z = box.low.z; z < box.high.z; ++z) {
      if (const StackKey own = StackKey::of({x, 0, z}); own != key) {
        key = own;
        stack = terrain_->matter().stack(key);
      }
      for_each_run(stack, {x, box.low.y, z}, box.high.y, [&](std::int64_t floor, std::int64_t top) {
        extend(strips, {x, x + 1, z, z + 1, floor, top});
      });
    }
    for (const Slab& strip : strips) lay(slabs, strip);
    finish_before(x + 1);
  }
  finish_before(box.high.x + 1);
}

bool Blocks::solid_at(Float3 point) const {
  const Vec3 place = origin_ + point.wide();
  const double side = terrain_->voxel_size();
  const Int3 at = voxel_at(place, side);
  // What is buried must not find its way out through the bottom of the world.
  if (at.y < 0) return terrain_->bounds().contains({at.x, 0, at.z});
  return terrain_->bounds().contains(at) &&
         (place.y / side - at.y) * full_voxel < solid_in(terrain_->matter().get(at));
}

bool Blocks::covered(const Extent& box, int axis, bool high, Float3 near) const {
  constexpr float nudge = 5e-4F;
  const Extent within = box.grown(-nudge);
  const Float3 inside = greater(lesser(near, within.high), within.low);
  const float beyond = high ? box.high[axis] + nudge : box.low[axis] - nudge;
  return solid_at(inside + Float3::along(axis, beyond - inside[axis]));
}

// Steps from voxel to voxel, after Amanatides and Woo.
std::optional<Impact> Blocks::cast_ray(Float3 direction, float most) const {
  const double side = terrain_->voxel_size();
  const Int3 size = terrain_->size();
  const Line line({}, direction);
  const auto span = line.through(
      {Float3::of(origin_ * -1), Float3::of(Double3::of(size).wide() * side - origin_)}, most);
  if (span.enter > span.leave || terrain_->bounds().empty()) return std::nullopt;
  const Int3 first = voxel_at(origin_ + direction.wide() * span.enter, side);
  Int3 at = {std::clamp(first.x, 0, size.x - 1), std::clamp(first.y, 0, size.y - 1),
             std::clamp(first.z, 0, size.z - 1)};
  while (terrain_->bounds().contains(at)) {
    const Vec3 low = Double3::of(at).wide() * side - origin_;
    if (const double solid = solid_in(terrain_->matter().get(at)); solid > 0) {
      const Vec3 high = low + Vec3{side, side * solid / full_voxel, side};
      // The slack leaves no crack between neighbours.
      const Convex voxel = Convex::box(Extent{Float3::of(low), Float3::of(high)}.grown(1e-5F));
      if (const auto impact = corrie::cast_ray(voxel, {}, direction, most)) return impact;
    }
    const Float3 leave = greater(scaled(Float3::of(low), line.inverse),
                                 scaled(Float3::of(low + Vec3{side, side, side}), line.inverse));
    const float time = -largest(-leave);
    if (time > span.leave) break;
    const int axis = time == leave.x ? 0 : (time == leave.y ? 1 : 2);
    (axis == 0 ? at.x : (axis == 1 ? at.y : at.z)) += line.inverse[axis] < 0 ? -1 : 1;
  }
  return std::nullopt;
}

}  // namespace corrie
