// The narrow phase for bodies of voxels. Each is a tree of boxes that lie along its own axes.
#include <tuple>

#include "physics/narrow_phase.hpp"

namespace corrie {
namespace {

constexpr std::size_t most_patches = 24;
constexpr std::size_t few_boxes = 32;  // are tried one by one, which is quicker than their tree
constexpr float tile_voxels = 32;

// A piece is as wide as the hole that it was cut from, and must not bind in it.
Float3 slim_half(const Shape& shape, std::uint32_t piece) {
  const float play = shape.voxels ? std::min(5e-3F, shape.voxels->side * 0.05F) : 0;
  return shape.pieces[piece].half - Float3{play, 0, play};
}

Convex slimmed(const Shape& shape, std::uint32_t piece) {
  Convex box = shape.pieces[piece];
  box.half = slim_half(shape, piece);
  return box;
}

// A box of a shape, which lies in that frame.
struct Member {
  const Shape& shape;
  std::uint32_t piece;
  const Frame& frame;
};

// A normal out of a box, without its lean toward any side on which the solid goes on.
Float3 open_part(const Member& box, const Patch& patch, Float3 out, float depth_scale) {
  const auto on_box = [&](const Patch::Point& point) {
    return box.frame.back(point.on_b - patch.normal * (point.distance * depth_scale));
  };
  const Float3 local = box.frame.axes.back(out);
  for (int axis = 0; axis < 3; ++axis) {
    const float lean = local[axis];
    const auto covered = [&](const Patch::Point& point) {
      return box.shape.covered(box.piece, axis, lean > 0, on_box(point));
    };
    if (std::abs(lean) < 0.01F || !covered(patch.deepest())) continue;
    // A face's own normal is true if any of the patch lies in the open.
    if (std::abs(lean) > 0.999F &&
        !std::all_of(patch.points.begin(), patch.points.begin() + patch.count, covered)) {
      continue;
    }
    out -= box.frame.axes[axis] * lean;
  }
  return out;
}

// A contact with a seam is turned to the surface beside it, or left to the box beyond it. One that
// is deep is kept as it is, since then every way out may be through a seam.
void leave_seams(Patch& patch, const Member& box, bool is_a, const Convex& a, const Convex& b,
                 float margin) {
  if (patch.count == 0 || !box.shape.voxels) return;
  const Float3 out = is_a ? patch.normal : -patch.normal;
  const Float3 open = open_part(box, patch, out, is_a ? 1 : 0);
  if (open == out) return;
  if (squared(open) > 0.9F) {
    patch = clip_faces(a, b, unit(is_a ? open : -open), margin);
  } else if (patch.deepest().distance > -box.shape.voxels->side / 10) {
    patch.count = 0;
  }
}

// The boxes of b that may meet something of a's.
class NearBoxes {
 public:
  NearBoxes(const BoxAxes& axes, const Approach& b, const BoxAxes::Shadow& all_of_a)
      : axes_(axes), b_(b), many_(b.shape->pieces.size() > few_boxes) {
    all_.low.fill(many_ ? -endless : endless);
    all_.high.fill(many_ ? endless : -endless);
    for (std::uint32_t j = 0; !many_ && j < b.shape->pieces.size(); ++j) {
      shadows_[count_] = shadow_of(j);
      numbers_[count_] = j;
      count_ += axes.may_meet(all_of_a, shadows_[count_]) ? 1 : 0;
    }
    for (std::size_t n = 0; n < count_; ++n) all_.include(shadows_[n]);
  }

  [[nodiscard]] bool empty() const { return !many_ && count_ == 0; }

  // Lists those that come near one of a's boxes.
  void meet(std::uint32_t i, Float3 centre, Float3 half, std::vector<BoxMeeting>& out) const {
    const BoxAxes::Shadow of_a = axes_.of_a(centre, half);
    if (!axes_.may_meet(of_a, all_)) return;
    const auto try_box = [&](std::uint32_t j, const BoxAxes::Shadow& of_b) {
      if (!axes_.may_meet(of_a, of_b)) return;
      BoxMeeting meeting = axes_.meeting(of_a, of_b);
      meeting.a = i;
      meeting.b = j;
      if (meeting.gap <= b_.margin) out.push_back(meeting);
    };
    for (std::size_t n = 0; n < count_; ++n) try_box(numbers_[n], shadows_[n]);
    if (!many_) return;
    b_.shape->for_each_piece(
        [&](const Extent& box) {
          return axes_.may_meet(of_a, axes_.of_b(box.centre(), box.half()));
        },
        [&](std::uint32_t j) { try_box(j, shadow_of(j)); });
  }

 private:
  [[nodiscard]] BoxAxes::Shadow shadow_of(std::uint32_t j) const {
    return axes_.of_b(b_.shape->pieces[j].frame.origin, slim_half(*b_.shape, j));
  }

  const BoxAxes& axes_;
  const Approach& b_;
  bool many_;
  std::size_t count_ = 0;
  BoxAxes::Shadow all_;
  std::array<BoxAxes::Shadow, few_boxes> shadows_;
  std::array<std::uint32_t, few_boxes> numbers_;
};

// Rough bodies have many boxes that are near, and few that matter. So this takes all that touch,
// but only the nearest of the rest. visit(meeting, b's box where it hits, how far that is) returns
// how many points it gave.
template <class Visit>
void nearest_first(std::vector<BoxMeeting>& meetings, std::size_t boxes, const Approach& b,
                   const Visit& visit) {
  constexpr float touching = 4e-3F;
  std::ranges::sort(meetings, {},
                    [](const BoxMeeting& met) { return std::tie(met.distance, met.a, met.b); });
  const std::size_t enough = 3 + boxes / 16;
  const BoxMeeting* lone = nullptr;  // the last that gave one point
  for (std::size_t found = 0; const BoxMeeting& met : meetings) {
    if (found >= enough && met.distance > touching) return;
    // Boxes that overlap share corners and edges, and would give the same point again.
    if (lone != nullptr && lone->axis == met.axis && met.distance - lone->distance < 1e-5F)
      continue;
    const Float3 moved = b.motion * met.time;
    const Float3 centre = b.frame * b.shape->pieces[met.b].frame.origin + moved;
    const Convex theirs = {Convex::Core::box, {b.frame.axes, centre}, slim_half(*b.shape, met.b)};
    const int points = visit(met, theirs, moved);
    if (points == 1) lone = &met;
    found += points > 0 ? 1 : 0;
  }
}

// Calls visit(tile) for parts of a region, none of many voxels, that may meet the shape.
template <class Visit>
void for_each_tile(const Extent& region, float widest, const Approach& b, const Visit& visit) {
  const Float3 size = region.high - region.low;
  if (largest(size) <= widest) return visit(region);
  const int axis = size.x == largest(size) ? 0 : (size.y == largest(size) ? 1 : 2);
  const Float3 half = Float3::along(axis, size[axis] / 2);
  for (const Extent& part :
       {Extent{region.low, region.high - half}, {region.low + half, region.high}}) {
    if (b.shape->meets(part.swept(-b.motion).grown(b.margin).in(b.frame.inverse()))) {
      for_each_tile(part, widest, b, visit);
    }
  }
}

}  // namespace

// Patches that face one way and are as near are one, even on different steps of a staircase.
void NarrowPhase::gather(const Patch& found, Float3 moved) {
  if (found.count == 0) return;
  const Patch patch = as_it_lies(found, moved);
  const float distance = patch.deepest().distance;
  for (Patch& kept : patches_) {
    if (dot(kept.normal, patch.normal) > 0.9995F &&
        std::abs(kept.deepest().distance - distance) < 5e-3F) {
      return merge(kept, patch);
    }
  }
  if (patches_.size() < most_patches) return patches_.push_back(patch);
  Patch& furthest = *std::ranges::max_element(
      patches_, {}, [](const Patch& kept) { return kept.deepest().distance; });
  if (distance < furthest.deepest().distance) furthest = patch;
}

void NarrowPhase::collide_voxels(const Shape& a, const Approach& b) {
  const Frame at_rest;
  const auto finish = [&](Patch patch, std::uint32_t i, const Convex& ours, std::uint32_t j,
                          const Convex& theirs, Float3 moved) {
    const Frame ahead = {b.frame.axes, b.frame.origin + moved};
    leave_seams(patch, {a, i, at_rest}, true, ours, theirs, b.margin);
    leave_seams(patch, {*b.shape, j, ahead}, false, ours, theirs, b.margin);
    gather(patch, moved);
    return patch.count;
  };
  if (!a.voxels || !b.shape->voxels) {
    return for_each_near_pair(a, b, [&](std::uint32_t i, std::uint32_t j) {
      const Convex ours = slimmed(a, i);
      Convex theirs = slimmed(*b.shape, j).in(b.frame);
      const Float3 start = theirs.frame.origin;
      const Patch patch = patch_ahead(ours, theirs, b);
      finish(patch, i, ours, j, theirs, theirs.frame.origin - start);
    });
  }

  if (length(b.frame.origin) - length(b.motion) > a.reach + b.shape->reach + b.margin) return;
  const BoxAxes axes(b.frame, b.motion, b.margin);
  const BoxAxes::Shadow all_of_a = axes.of_a(a.extent.centre(), a.extent.half());
  const BoxAxes::Shadow all_of_b = axes.of_b(b.shape->extent.centre(), b.shape->extent.half());
  if (!axes.may_meet(all_of_a, all_of_b)) return;
  NearBoxes near(axes, b, all_of_a);
  if (near.empty()) return;
  meetings_.clear();
  const auto meet = [&](std::uint32_t i) {
    near.meet(i, a.pieces[i].frame.origin, slim_half(a, i), meetings_);
  };
  if (a.pieces.size() <= few_boxes) {
    for (std::uint32_t i = 0; i < a.pieces.size(); ++i) meet(i);
  } else {
    const Extent region = b.shape->extent.in(b.frame).swept(b.motion).grown(b.margin);
    a.for_each_piece([&](const Extent& box) { return box.meets(region); }, meet);
  }
  const std::size_t boxes = std::min(a.pieces.size(), b.shape->pieces.size());
  nearest_first(meetings_, boxes, b,
                [&](const BoxMeeting& met, const Convex& theirs, Float3 moved) {
                  const Convex ours = slimmed(a, met.a);
                  return finish(axes.patch(met, ours, theirs), met.a, ours, met.b, theirs, moved);
                });
}

void NarrowPhase::collide_voxels(const Blocks& a, const Approach& b) {
  const Extent ball = Extent{b.frame.origin, b.frame.origin}.grown(b.shape->reach);
  const Extent box = b.shape->extent.in(b.frame);
  const Extent whole = {greater(box.low, ball.low), lesser(box.high, ball.high)};
  const auto meet_tile = [&](const Extent& tile) {
    a.boxes_in(tile, boxes_);
    if (boxes_.empty()) return;
    Extent all;
    for (const Extent& block : boxes_) all.include(block);
    const BoxAxes axes(b.frame, b.motion, b.margin);
    NearBoxes near(axes, b, axes.of_a(all.centre(), all.half()));
    meetings_.clear();
    for (std::uint32_t i = 0; i < boxes_.size(); ++i) {
      near.meet(i, boxes_[i].centre(), boxes_[i].half(), meetings_);
    }
    const auto finish = [&](const BoxMeeting& met, const Convex& theirs, Float3 moved) {
      const Convex ours = Convex::box(boxes_[met.a]);
      const Frame ahead = {b.frame.axes, b.frame.origin + moved};
      Patch patch = off_seams(a, boxes_[met.a], theirs, axes.patch(met, ours, theirs), b.margin);
      leave_seams(patch, {*b.shape, met.b, ahead}, false, ours, theirs, b.margin);
      gather(patch, moved);
      return patch.count;
    };
    nearest_first(meetings_, b.shape->pieces.size(), b, finish);
  };
  for_each_tile(whole.swept(b.motion).grown(b.margin), tile_voxels * b.shape->voxels->side, b,
                meet_tile);
}

}  // namespace corrie
