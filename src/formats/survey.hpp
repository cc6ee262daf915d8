// A world as seen from above, at no more cells than a picture has pixels.
#pragma once

#include "corrie/geometry.hpp"
#include "corrie/materials.hpp"
#include "formats/canvas.hpp"
#include "formats/plane.hpp"

namespace corrie {

class RealmView;

struct Wildlife {
  enum class Sort : std::uint8_t { plant, item, walker, haze, fire };
  struct Mark {
    Sort sort;
    Vec3 at;  // metres
    Colour colour;
    double vigour;  // its share of its full size
    Int3 facing;
  };
  struct Species {
    std::string name;
    std::int64_t count;
    Colour colour;
  };

  std::vector<Mark> marks;  // from the undermost up
  std::vector<Species> species;
};

// A face of a piece that looks upward: a parallelogram, in metres and in the terrain's datum.
struct PieceFace {
  Vec3 corner;
  std::array<Vec3, 2> sides;
  MaterialId material = material::air;
  std::uint32_t piece = 0;  // they are numbered in order
};

struct Survey {
  static constexpr int longest_side = 2400;

  double cell_size = 1;   // metres
  double voxel_size = 1;  // metres; a cell covers a whole number of columns

  // As the MapLayer of each name. Outside the world the ground is NaN, and the rest are zero.
  Plane<float> ground, depth, flow, ice, cloud;
  Plane<MaterialId> material;
  Materials materials;
  Wildlife life;
  std::vector<PieceFace> pieces;
};

// Where a cell covers many columns it has their mean, but the greatest flow, so that no river is
// lost. A world too vast to read in full is sampled.
Survey survey_of(const RealmView& realm);

}  // namespace corrie
