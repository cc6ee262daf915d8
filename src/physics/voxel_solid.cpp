#include "physics/voxel_solid.hpp"

#include "core/archive.hpp"
#include "physics/shape.hpp"

namespace corrie {
namespace {

constexpr float seam_nudge = 2e-3F;  // of a voxel

// Each of these records is nothing but floats.
template <class T>
Value pack_floats(std::span<const T> records) {
  return detail::to_planes(std::as_bytes(records), sizeof(float));
}

template <class T>
std::vector<T> unpack_floats(const Reader& packed) {
  std::vector<T> records(packed.string().size() / sizeof(T));
  const auto bytes = std::as_writable_bytes(std::span(records));
  detail::from_planes(packed, bytes, sizeof(float));
  const auto finite = [](float value) { return std::isfinite(value); };
  require_sound(!records.empty() && std::ranges::all_of(unpack<float>(packed), finite),
                "the shape of a piece");
  return records;
}

}  // namespace

Value VoxelSolid::save() const {
  return {{"source", pack_bits(source)},
          {"boxes", pack_floats<Extent>(boxes)},
          {"buoys", pack_floats<Buoy>(buoys)},
          {"side", side},
          {"mass", mass},
          {"centre", pack_floats<Float3>({&centre, 1})},
          {"inertia", pack_floats<Mat3>({&inertia, 1})},
          {"breaking_speed", breaking_speed}};
}

VoxelSolid VoxelSolid::load(const Reader& keys) {
  const auto positive = [&](std::string_view key) {
    return static_cast<float>(keys[key].number(1e-9, endless));
  };
  return {.source = unpack_bits(keys["source"]),
          .boxes = unpack_floats<Extent>(keys["boxes"]),
          .buoys = unpack_floats<Buoy>(keys["buoys"]),
          .side = positive("side"),
          .mass = positive("mass"),
          .centre = unpack_floats<Float3>(keys["centre"])[0],
          .inertia = unpack_floats<Mat3>(keys["inertia"])[0],
          .breaking_speed = positive("breaking_speed")};
}

Shape::Shape(VoxelSolid solid, const Collider& surface)
    : source(surface),
      split(false),
      hash(Hasher().add(solid.source, surface.layer, surface.mask).result()),
      centre(solid.centre),
      inertia(solid.inertia),
      inverse_inertia(Mat3::of(Matrix3<double>::of(solid.inertia).inverse())) {
  for (const Extent& box : solid.boxes) pieces.push_back(Convex::box(box));
  measure();
  thickness = std::min(solid.side / 2, -largest(-extent.half()));  // not that of a partial voxel
  voxels = std::make_unique<const VoxelSolid>(std::move(solid));

  const float nudge = voxels->side * seam_nudge;
  seams_.resize(pieces.size());
  for (std::uint32_t n = 0; n < pieces.size(); ++n) {
    const Extent own = pieces[n].extent();
    for (int side = 0; side < 6; ++side) {
      const int axis = side / 2;
      const float beyond = side % 2 == 1 ? own.high[axis] + nudge : own.low[axis] - nudge;
      Extent face = own.grown(-nudge);
      face.low += Float3::along(axis, beyond - face.low[axis]);
      face.high += Float3::along(axis, beyond - face.high[axis]);
      if (meets(face)) seams_[n] |= 1 << side;
    }
  }
}

bool Shape::meets(const Extent& region) const {
  if (pieces.size() == 1) return extent.meets(region);
  bool found = false;
  for_each_piece([&](const Extent& box) { return !found && box.meets(region); },
                 [&](std::uint32_t /*piece*/) { found = true; });
  return found;
}

bool Shape::covered(std::uint32_t piece, int axis, bool high, Float3 near) const {
  if ((seams_[piece] >> (2 * axis + (high ? 1 : 0)) & 1) == 0) return false;
  const Convex& box = pieces[piece];
  const float nudge = voxels->side * seam_nudge;
  const Float3 within = box.half - Float3{nudge, nudge, nudge};
  Float3 at = greater(lesser(near - box.frame.origin, within), -within);
  at += Float3::along(axis, (box.half[axis] + nudge) * (high ? 1.F : -1.F) - at[axis]);
  return meets({box.frame.origin + at, box.frame.origin + at});
}

}  // namespace corrie
