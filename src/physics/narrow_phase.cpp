#include "physics/narrow_phase.hpp"

namespace corrie {
namespace {

Float3 deepest_on_a(const Patch& patch) {
  return patch.deepest().on_b - patch.normal * patch.deepest().distance;
}

// A normal that leans toward a side where the solid goes on comes from a seam, not a surface.
bool is_of_a_seam(const Blocks& blocks, const Extent& box, const Patch& patch) {
  for (int axis = 0; axis < 3; ++axis) {
    const float lean = patch.normal[axis];
    if (std::abs(lean) < 1e-3F) continue;
    // A face's own normal is true if any of the patch lies in the open.
    const bool square = std::abs(lean) > 0.999F;
    bool open = !blocks.covered(box, axis, lean > 0, deepest_on_a(patch));
    for (int n = 0; square && !open && n < patch.count; ++n) {
      open = !blocks.covered(box, axis, lean > 0, patch.points[n].on_b);
    }
    if (!open) return true;
  }
  return false;
}

// The shortest way out through a face that is in the open. For what is buried, that is up.
Patch through_open_face(const Blocks& blocks, const Extent& box, const Convex& piece, Float3 near,
                        float margin) {
  const Extent own = piece.extent();
  Float3 normal = {0, 1, 0};
  float best = -endless;
  for (int side = 0; side < 6; ++side) {
    const int axis = side / 2;
    const bool high = side % 2 == 0;
    const float gap = high ? own.low[axis] - box.high[axis] : box.low[axis] - own.high[axis];
    if (gap > best && !blocks.covered(box, axis, high, near)) {
      best = gap;
      normal = Float3::along(axis, high ? 1 : -1);
    }
  }
  const bool buried = blocks.solid_at(own.centre());
  // A way out that is much longer than the way in leads through some other surface.
  if (!buried && best < -0.5F * dot(own.half(), absolute(normal))) return {};
  return clip_faces(Convex::box(box), piece, normal, margin);
}

}  // namespace

Patch patch_ahead(const Convex& a, Convex& b, const Approach& approach) {
  const Float3 motion = approach.motion;
  const auto impact = motion == Float3{} ? std::nullopt : cast(a, b, motion, 2e-3F);
  if (!impact) return patch_between(a, b, approach.margin);
  b.frame.origin += motion * impact->time;
  const Patch patch = patch_between(a, b, approach.margin - dot(motion, impact->normal));
  return patch.count > 0 ? patch : Patch{impact->normal, 1, {{{impact->point, 0}}}};
}

Patch off_seams(const Blocks& blocks, const Extent& box, const Convex& b, const Patch& patch,
                float margin) {
  if (patch.count == 0 || !is_of_a_seam(blocks, box, patch)) return patch;
  return through_open_face(blocks, box, b, deepest_on_a(patch), margin);
}

Patch as_it_lies(Patch patch, Float3 moved) {
  patch.ahead = moved;
  for (int n = 0; n < patch.count; ++n) {
    patch.points[n].on_b -= moved;
    patch.points[n].distance -= dot(moved, patch.normal);
  }
  return patch;
}

void NarrowPhase::keep(Patch patch, Float3 moved) {
  if (patch.count == 0) return;
  patch = as_it_lies(patch, moved);
  for (Patch& kept : patches_) {
    const float step = dot(deepest_on_a(patch) - deepest_on_a(kept), kept.normal);
    if (dot(kept.normal, patch.normal) > 0.9995F && std::abs(step) < 0.01F) {
      return merge(kept, patch);
    }
  }
  patches_.push_back(patch);
}

const std::vector<Patch>& NarrowPhase::collide(const Shape& a, const Approach& b) {
  patches_.clear();
  const auto meet = [&](std::uint32_t i, std::uint32_t j, Convex theirs) {
    const Convex& ours = a.pieces[i];
    const Float3 start = theirs.frame.origin;
    Patch patch = patch_ahead(ours, theirs, b);
    if (patch.count == 0) return;
    const Float3 moved = theirs.frame.origin - start;
    const auto along_face = [&](const Convex& triangle, Float3 apart) {
      const Float3 normal = triangle.triangle_normal();
      if (std::abs(dot(normal, patch.normal)) > 0.9999F) return;
      patch = clip_faces(ours, theirs, dot(normal, apart) < 0 ? -normal : normal, b.margin);
    };
    if (ours.core == Convex::Core::triangle) {
      if (a.flat_at(i, deepest_on_a(patch))) along_face(ours, b.frame.origin - ours.frame.origin);
    } else if (theirs.core == Convex::Core::triangle &&
               b.shape->flat_at(j, b.frame.back(patch.deepest().on_b - moved))) {
      along_face(theirs, theirs.frame.origin - moved);
    }
    keep(patch, moved);
  };

  if (a.pieces.size() == 1 && b.shape->pieces.size() == 1 && !a.voxels && !b.shape->voxels) {
    meet(0, 0, b.shape->pieces[0].in(b.frame));
    return patches_;
  }
  const auto has_triangles = [](const Shape& shape) {
    return !shape.split && has_mesh(shape.source);
  };
  if ((a.voxels || b.shape->voxels) && !has_triangles(a) && !has_triangles(*b.shape)) {
    collide_voxels(a, b);
    return patches_;
  }
  for_each_near_pair(
      a, b, [&](std::uint32_t i, std::uint32_t j) { meet(i, j, b.shape->pieces[j].in(b.frame)); });
  return patches_;
}

const std::vector<Patch>& NarrowPhase::collide(const Blocks& a, const Approach& b) {
  patches_.clear();
  if (b.shape->voxels) {
    collide_voxels(a, b);
    return patches_;
  }
  for (const Convex& local : b.shape->pieces) {
    const Convex placed = local.in(b.frame);
    a.boxes_in(placed.extent().swept(b.motion).grown(b.margin), boxes_);
    for (const Extent& box : boxes_) {
      Convex piece = placed;
      const Patch patch = patch_ahead(Convex::box(box), piece, b);
      keep(off_seams(a, box, piece, patch, b.margin), piece.frame.origin - placed.frame.origin);
    }
  }
  return patches_;
}

}  // namespace corrie
