// Contacts, eight at a time. Each point has a row along the normal. Friction acts at the middle of
// the patch, with two rows for sliding and one for twisting. A bundle holds only arms and inertias,
// since it is quicker to make a row from them again than to fetch it from memory.
#pragma once

#include <span>

#include "physics/lanes.hpp"

namespace corrie {

// All zeros is an empty lane, or a point that is not in use.
struct ContactBundle {
  static constexpr float allowed_depth = 0.015F;

  struct Point {
    Lanes3 arm;  // from a's centre
    Lanes gap;   // as the step began
    Lanes impulse;
    Lanes mass;    // given as 1, for prepare_contacts() to work out
    Lanes radius;  // from the middle
  };

  Hefts a, b;
  Lanes3 offset;  // from a's centre to b's
  Lanes3 normal, middle;
  Lanes3 slide_impulse, grip;
  Lanes slide_mass;  // given as the share of it that is to count
  Lanes friction, twist_mass, twist_impulse;
  Lanes pushed;  // the greatest impulse so far
  int count;     // the most points in any lane
  bool struck;   // whether the last pass changed the speed of any by much
  bool deep;     // whether any began deeper than is allowed
  std::array<Point, 4> points;
  std::array<Lanes, 4> rebounds;  // the speed at which each is to leave
};

void prepare_contacts(ContactBundle& bundle);
void solve_contacts(std::span<ContactBundle> bundles, Pass pass, Assembly& assembly);

}  // namespace corrie
