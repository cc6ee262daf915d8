#include "physics/box_axes.hpp"

namespace corrie {
namespace {

constexpr int first_product = 6;

// The corner of a box that lies furthest in a direction, in its own frame.
Float3 corner_toward(Float3 direction, Float3 half) {
  return {std::copysign(half.x, direction.x), std::copysign(half.y, direction.y),
          std::copysign(half.z, direction.z)};
}

// Where an edge of a, along its axis i, passes nearest to one of b, along its axis j.
Patch between_edges(const Convex& a, int i, const Convex& b, int j, Float3 normal, float gap) {
  const auto middle = [](const Convex& box, int axis, Float3 out) {
    const Float3 corner = corner_toward(box.frame.axes.back(out), box.half);
    return box.frame * (corner - Float3::along(axis, corner[axis]));
  };
  const Float3 on_b = middle(b, j, -normal);
  const Float3 offset = middle(a, i, normal) - on_b;
  const Float3 along = b.frame.axes[j];
  const float cosine = along[i];
  const float at = (dot(offset, along) - offset[i] * cosine) / (1 - cosine * cosine);
  return {normal, 1, {{{on_b + along * std::clamp(at, -b.half[j], b.half[j]), gap}}}};
}

// The corner of one box, if it lies over a face of the other and no other corner is as near.
std::optional<Float3> lone_corner(const Convex& face, int axis, Float3 out, const Convex& other,
                                  float room) {
  const Float3 inward = other.frame.axes.back(-out);
  if (-2 * largest(-scaled(absolute(inward), other.half)) <= room) return std::nullopt;
  const Float3 corner = other.frame * corner_toward(inward, other.half);
  const Float3 beyond = absolute(face.frame.back(corner)) - face.half;
  if (beyond[(axis + 1) % 3] > 0 || beyond[(axis + 2) % 3] > 0) return std::nullopt;
  return corner;
}

}  // namespace

BoxAxes::BoxAxes(const Frame& frame, Float3 motion, float margin)
    : motion_(motion), margin_(margin) {
  const auto set = [&](int n, Float3 axis) {
    a_.x[n] = axis.x, a_.y[n] = axis.y, a_.z[n] = axis.z;
  };
  const Mat3& turn = frame.axes;
  for (int j = 0; j < 3; ++j) {
    const Float3 e = turn[j];
    set(j, Float3::along(j));
    set(3 + j, e);
    set(first_product + 3 * j, {0, -e.z, e.y});
    set(first_product + 3 * j + 1, {e.z, 0, -e.x});
    set(first_product + 3 * j + 2, {-e.y, e.x, 0});
  }
  // Edges that are all but parallel give no axis, and one of zero parts nothing.
  for (int n = 0; n < static_cast<int>(travel_.size()); ++n) {
    const float size = a_.x[n] * a_.x[n] + a_.y[n] * a_.y[n] + a_.z[n] * a_.z[n];
    const float usable = size > 1e-4F ? 1.F : 0.F;
    const Float3 axis = Float3{a_.x[n], a_.y[n], a_.z[n]} * (usable / std::sqrt(size + 1e-20F));
    set(n, axis);
    b_.x[n] = dot(turn.x, axis);
    b_.y[n] = dot(turn.y, axis);
    b_.z[n] = dot(turn.z, axis);
    b_.origin[n] = dot(frame.origin, axis);
    travel_[n] = dot(motion, axis);
    reach_down_[n] = margin + std::max(-travel_[n], 0.F);
    reach_up_[n] = margin + std::max(travel_[n], 0.F);
    handicap_[n] = (1 - usable) * 1e30F;
  }
  for (int n = 3; n < static_cast<int>(handicap_.size()); ++n) {
    handicap_[n] += n < first_product ? 2e-4F : 1.2e-3F;
  }
}

// The last of the moments at which an axis ceases to part them.
float BoxAxes::time_of_impact(const Shadow& a, const Shadow& b) const {
  constexpr float short_by = 2e-3F;
  Row times;
  for (std::size_t n = 0; n < times.size(); ++n) {
    const float down = b.low[n] - a.high[n];
    const float up = a.low[n] - b.high[n];
    const float speed = std::abs(travel_[n]);
    times[n] = std::min((travel_[n] < 0 ? down : up) - short_by, speed) / (speed + 1e-9F);
  }
  return std::max(std::ranges::max(times), 0.F);
}

BoxMeeting BoxAxes::meeting(const Shadow& a, const Shadow& b) const {
  const float time = motion_ == Float3{} ? 0 : time_of_impact(a, b);
  Row above;
  Row scores;
  for (std::size_t n = 0; n < scores.size(); ++n) {
    above[n] = b.low[n] - a.high[n] + travel_[n] * time;
    scores[n] = std::max(above[n], a.low[n] - b.high[n] - travel_[n] * time) - handicap_[n];
  }
  std::array<float, 4> tops;
  for (std::size_t n = 0; n < tops.size(); ++n) {
    tops[n] = std::max(std::max(scores[n], scores[n + 4]), std::max(scores[n + 8], scores[n + 12]));
  }
  const float top = std::max(std::max(tops[0], tops[1]), std::max(tops[2], tops[3]));
  int best = 0;
  for (int n = 0; n < static_cast<int>(scores.size()); ++n) best = scores[n] == top ? n : best;
  const float gap = scores[best] + handicap_[best];
  const float sign = above[best] - handicap_[best] == scores[best] ? 1 : -1;
  return {gap - travel_[best] * sign * time, 0, 0, time, best, sign, gap};
}

Patch BoxAxes::patch(const BoxMeeting& meeting, const Convex& a, const Convex& b) const {
  const int best = meeting.axis;
  const float gap = meeting.gap;
  const Float3 normal = Float3{a_.x[best], a_.y[best], a_.z[best]} * meeting.sign;
  const float margin = margin_ + std::max(-travel_[best] * meeting.sign * (1 - meeting.time), 0.F);

  if (best < 3) {
    if (const auto corner = lone_corner(a, best, normal, b, margin - gap)) {
      return {normal, 1, {{{*corner, gap}}}};
    }
  } else if (best < first_product) {
    if (const auto corner = lone_corner(b, best - 3, -normal, a, margin - gap)) {
      return {normal, 1, {{{*corner + normal * gap, gap}}}};
    }
  }
  const auto edges = [&] {
    return between_edges(a, (best - first_product) % 3, b, (best - first_product) / 3, normal, gap);
  };
  // Edges of faces that are nearly level with each other may be about to meet at more points.
  constexpr float level = 0.995F;
  const bool slanting = largest(absolute(normal)) < level &&
                        largest(absolute(Float3{b_.x[best], b_.y[best], b_.z[best]})) < level;
  if (slanting) return edges();
  const Patch patch = clip_faces(a, b, normal, margin);
  if (patch.count > 0 || gap > -2e-3F) return patch;
  return best >= first_product ? edges() : patch_between(a, b, margin);
}

}  // namespace corrie
