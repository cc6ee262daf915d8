// The steps of the air, each over one column of cells. Counts are whole vectors.
#pragma once

#include "water/air.hpp"
#include "water/sky.hpp"

namespace corrie {

// Some cells in a row, from `first`.
struct Cells {
  const AirShape& shape;
  const Air& air;
  int first;
};

// What crosses each of some faces, in the direction of their axis.
struct Flows {
  Units* vapour;
  Units* cloud;
  float* heat;

  Flows operator+(int faces) const { return {vapour + faces, cloud + faces, heat + faces}; }
};

struct Draught {
  Axis axis;
  float diffusion;    // the share of a difference that crosses a face: 1/8 at most
  float push;         // the share of a cell that wind or buoyancy carries on: 0.5 at most
  float conductance;  // energy for one unit of difference in warmth
  int ceiling;
};

void find_flows(const Draught& draught, Cells from, Cells to, const std::uint8_t* opening,
                Flows flows);

struct Stirring {
  bool water = false, heat = false;
};
Stirring apply_flows(Air& air, int first, int count, Flows in, Flows out);

// Turns vapour above saturation to cloud, and cloud below it to vapour. Returns whether any did.
bool condense_cells(const AirShape& shape, Air& air, int first, int count, const float* saturation);

// Brings the air and ground that are open to the sky toward the climate, over some ticks. Returns
// the vapour and heat that came in.
Parcel air_column(const Sky& sky, int ticks, const AirShape& shape, Air& air, int first);

}  // namespace corrie
