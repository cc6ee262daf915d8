// Contacts, eight at a time. No two in a bundle share a body that moves, so the lanes are
// independent, and any width of vector gives the same bits.
//
// Each point has a row along the normal. Friction acts at the middle of the patch, with two rows
// for sliding and one for twisting.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "physics/motions.hpp"

namespace corrie {

struct Bundle {
  static constexpr int width = 8;

  struct alignas(32) Lanes : std::array<float, width> {};
  struct Lanes3 {
    Lanes x, y, z;

    void set(int lane, Float3 v) { x[lane] = v.x, y[lane] = v.y, z[lane] = v.z; }
    Float3 operator[](int lane) const { return {x[lane], y[lane], z[lane]}; }
  };
  // Along a direction d at an arm r: lever = r x d, and spin = inverse inertia * lever.
  struct Row {
    Lanes3 lever_a, lever_b, spin_a, spin_b;
    Lanes mass, impulse;
  };
  struct Point {
    Row row;
    Lanes start, gap;  // the distance as the step began, and now
    Lanes radius;      // from the middle
    Lanes pushed;      // the greatest impulse so far
    Lanes rebound;     // the speed at which it is to leave
  };
  // What prepare() makes a bundle from. All zeros is an empty lane.
  struct Sheet {
    struct Point {
      Lanes3 arm;  // from a's centre
      Lanes used, gap, impulse, rebound;
    };

    std::array<std::uint32_t, width> a, b;
    Lanes mass_a, mass_b;  // inverses, as are the inertias
    std::array<Lanes3, 3> inertia_a, inertia_b;
    Lanes3 offset, normal, friction_impulse;
    Lanes friction, twist_impulse, bias_rate, mass_scale, impulse_scale;
    std::array<Point, 4> points;
    int count;  // the most points in any lane
  };

  std::array<std::uint32_t, width> a, b;  // slots
  int count;
  Lanes mass_a, mass_b, friction, bias_rate, mass_scale, impulse_scale;
  Lanes3 normal;
  std::array<Lanes3, 2> tangents;
  std::array<Row, 2> slides;
  Lanes3 twist_a, twist_b;
  Lanes twist_mass, twist_impulse;
  std::array<Point, 4> points;
};

void prepare_bundle(const Bundle::Sheet& sheet, Bundle& bundle);
void solve_bundles(std::span<Bundle> bundles, Pass pass, Assembly& assembly);

}  // namespace corrie
