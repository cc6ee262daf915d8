#include "life/footing.hpp"

#include <numbers>

namespace corrie {
namespace {

constexpr double effort_of_ramp = 0.5;
constexpr double effort_of_jump = 2;     // for each voxel
constexpr double effort_of_drop = 0.25;  // likewise
constexpr double effort_in_water = 2;    // a factor

// The slope that rises toward a point of the compass.
Direction downhill_against(Int3 heading) {
  if (heading.z == 0) return heading.x > 0 ? Direction::west : Direction::east;
  if (heading.x == 0) return heading.z > 0 ? Direction::north : Direction::south;
  return Direction::none;
}

}  // namespace

VoxelFlags Footing::flags(Int3 at) {
  if (plain_) return material(at).flags;
  return VoxelFlags::unpack(static_cast<std::int32_t>(terrain_->get(Layer::flags, at)));
}

// Partial solid makes a gentle slope of what would round to a whole step.
bool Footing::is_ramp(Int3 from, Int3 heading) {
  const Int3 step = from + heading;
  const Direction gradient = flags(step).gradient;
  return material(step).loose ||
         (gradient != Direction::none && gradient == downhill_against(heading)) ||
         solid_in(matter(step)) - solid_in(matter(from)) <= full_voxel / 2;
}

// Paths and senses spend most of their time in these few reads, so each is inlined.
[[gnu::flatten]] std::optional<Stride> Footing::stride(const Mover& mover, Int3 from,
                                                       Int3 heading) {
  const bool diagonal = heading.x != 0 && heading.z != 0;
  if ((diagonal && !simultaneous_) || !inside(from + heading)) return std::nullopt;

  Int3 top = from;
  while (!open(top + heading)) {
    ++top.y;
    if (top.y - from.y > std::max(mover.jump, 1) || !open(top)) return std::nullopt;
  }
  const int rise = top.y - from.y;
  const bool ramp = rise == 1 && is_ramp(from, heading);
  if (rise > mover.jump && !ramp) return std::nullopt;
  if (diagonal && !(open(top + Int3{heading.x, 0, 0}) && open(top + Int3{0, 0, heading.z}))) {
    return std::nullopt;
  }

  const Int3 across = top + heading;
  Int3 rest = across;
  while (!grounded(rest) && !(mover.swim > 0 && wet(rest))) {
    if (across.y - --rest.y > mover.drop) return std::nullopt;
  }
  const bool swims = wet(rest);
  if (swims ? mover.swim == 0 && !wet(from) : !stackable(rest)) return std::nullopt;

  const int fall = across.y - rest.y;
  const double effort = (diagonal ? std::numbers::sqrt2 : 1) * (swims ? effort_in_water : 1) +
                        (ramp ? effort_of_ramp : rise * effort_of_jump) + fall * effort_of_drop;
  return Stride{fall == 1 && simultaneous_ ? rest : across, rest, effort};
}

std::optional<Int3> Footing::ground_near(Int3 at) {
  while (inside(at) && !open(at)) ++at.y;
  if (!inside(at)) return std::nullopt;
  while (!grounded(at)) --at.y;
  return at;
}

bool Footing::in_view(Int3 from, Int3 to) {
  return clear_between(from, to) ||
         (open(from + upward) && open(to + upward) && clear_between(from + upward, to + upward));
}

// Halves round away from the start on every axis, so no direction is favoured.
[[gnu::flatten]] bool Footing::clear_between(Int3 from, Int3 to) {
  const Int3 line = to - from;
  const int steps = std::max({std::abs(line.x), std::abs(line.y), std::abs(line.z)});
  for (int step = 1; step < steps; ++step) {
    const auto along = [&](int whole) {
      return (2 * whole * step + (whole < 0 ? -steps : steps)) / (2 * steps);
    };
    if (!open(from + Int3{along(line.x), along(line.y), along(line.z)})) return false;
  }
  return true;
}

}  // namespace corrie
