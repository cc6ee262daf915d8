// The liquid of one tile, and the bed that it lies in.
//
// A span is a vertical run of open voxels, with water from its floor up to its level. The first
// spans of a tile are its columns' top ones, row by row, which the kernel runs over as a dense
// grid. Then come some walls, for the kernel to read past the end, and then the roofed spans.
// Spans that overlap in neighbouring columns are joined by a pipe, whose flux is remembered.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/hash.hpp"
#include "voxel/gaps.hpp"
#include "water/heat.hpp"
#include "water/lanes.hpp"

namespace corrie {

// No water rises above this, which leaves room to spare in 32 bits.
inline constexpr Units highest_level = 2'050'000'000;
// The floor and level of a top span that does not exist.
inline constexpr Units wall = 2'100'000'000;

// The share of its flux that a pipe loses in a step is (drag / 256)^2, which spans a puddle's needs
// and a sea's.
using Drag = std::uint8_t;
inline constexpr Drag initial_drag = 32;
inline constexpr float drag_scale = 0x1p-16F;

enum Side : std::uint8_t { west, east, north, south };
inline constexpr std::array<Side, 4> sides{west, east, north, south};
inline constexpr std::array<int, 4> side_dx{-1, 1, 0, 0};
inline constexpr std::array<int, 4> side_dz{0, 0, -1, 1};

constexpr Side opposite(Side side) {
  return static_cast<Side>(side ^ 1U);
}

// Where things are in a tile's arrays. A tile at the far side of a realm is cut short.
struct Layout {
  int width = 0, depth = 0;

  [[nodiscard]] int columns() const { return width * depth; }
  [[nodiscard]] int first_roofed() const { return (columns() + 15) / 16 * 16 + 48; }

  // Into `Liquid::flux`. Inside a tile, a dense pipe is kept once, as the flow east or south. Any
  // other is kept at both ends, each as its own outflow, so that no tile writes to another.
  static constexpr int east_pipes = 16;
  [[nodiscard]] int south_pipes() const { return east_pipes + first_roofed(); }
  [[nodiscard]] int border_pipes(Side side) const {
    return south_pipes() + first_roofed() + side * chunk_side;
  }
  [[nodiscard]] int cave_pipes() const { return border_pipes(south) + chunk_side; }

  // The columns along one side are first + n * stride, for n below count.
  struct Border {
    int first, stride, count;
  };
  [[nodiscard]] Border border(Side side) const {
    if (side == west || side == east) return {side == west ? 0 : width - 1, width, depth};
    return {side == north ? 0 : columns() - width, 1, width};
  }
};

struct Liquid {
  Lanes<Units> floor;  // ice raises it
  Lanes<Units> level;  // passes the ceiling, for a moment, when water is forced in
  Lanes<Energy> heat;
  Lanes<Drag> drag;
  Lanes<Units> deepest;  // of each top span, ever
  Lanes<Units> flux;
  bool flowing = false;  // some flux was not zero after the last step

  [[nodiscard]] Units volume(int span) const { return level[span] - floor[span]; }
  [[nodiscard]] double warmth(int span) const {
    return static_cast<double>(heat[span]) / std::max(volume(span), 1);
  }

  void add(int span, Parcel parcel) {
    level[span] += static_cast<Units>(parcel.amount);
    heat[span] += parcel.heat;
  }
  Parcel take(int span, Units amount) {
    const Parcel taken = Parcel{volume(span), heat[span]}.take(amount);
    add(span, -taken);
    return taken;
  }

  void hash_into(Hasher& hasher) const {
    hasher.add_all(floor).add_all(level).add_all(heat).add_all(drag).add_all(deepest);
    hasher.add_all(flux).add(flowing);
  }
};

// The water that is bound at the bottom of each span.
struct Stores {
  std::vector<Units> ice;
  std::vector<Units> soaked;

  explicit Stores(std::size_t spans) : ice(spans), soaked(spans) {}
  void hash_into(Hasher& hasher) const { hasher.add_all(ice).add_all(soaked); }
};

// All that follows from the terrain alone: a cache.
struct Bed {
  struct Roof {
    Units ceiling;
    std::int32_t column;
  };
  // One end of a pipe that has a roofed span at either end.
  struct CavePipe {
    std::int32_t span;
    std::int32_t far;  // a span of this tile, or of the one on `side` if the pipe crosses
    Units sill;        // without ice; it tells a pipe from the others of its column and side
    Side side;
    bool crosses;
  };

  std::vector<Roof> roofs;                 // by column, and then upward
  std::vector<std::int32_t> first_roof;    // of each column, and one more; empty with no roofs
  std::vector<CavePipe> pipes;             // by span
  std::vector<std::int32_t> first_pipe;    // of each span, and one more; empty with no pipes
  std::vector<std::uint8_t> permeability;  // of each span's floor, in 255ths
  std::vector<std::int32_t> drains;        // the outside columns of a realm with open edges
};

}  // namespace corrie
