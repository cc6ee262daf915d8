// Voxels from outside a world, such as those of a .vox or .vdb file, for PlaceModel to stamp.
//
//   const auto house = std::make_shared<const corrie::Model>(corrie::read_model("house.vox"));
//   world.apply(corrie::PlaceModel{.model = house, .at = {8, 1, 8}});
//
// A model takes twenty bytes for each vertical run of voxels. Commands and the log share it, so do
// not change one that has been placed.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "corrie/geometry.hpp"
#include "corrie/layers.hpp"

namespace corrie {

struct Model {
  // The voxels of a column from `low` up to, but not including, `high`.
  struct Run {
    std::int32_t x = 0, z = 0, low = 0, high = 0;
    float value = 0;

    friend bool operator==(const Run&, const Run&) = default;
  };

  // A realm that has no material of this name gains one: `base` in this colour.
  struct Swatch {
    std::string name;
    std::string base = "rock";
    std::array<std::uint8_t, 3> colour = {128, 128, 128};  // sRGB

    friend bool operator==(const Swatch&, const Swatch&) = default;
  };

  Int3 size;
  std::optional<double> voxel_size;  // metres
  std::map<int, Swatch> palette;
  // Of material (an index into the palette), solid, biomass, water, vapour and heat. Runs lie
  // within the size, do not overlap, and are in order of x, z and y.
  std::map<Layer, std::vector<Run>> layers;

  friend bool operator==(const Model&, const Model&) = default;
};

struct ModelOptions {
  std::string volume;      // which grid of a .vdb; by default "density", or else the first
  bool solid_fog = false;  // rather than vapour
};

// Reads MagicaVoxel's .vox or OpenVDB's .vdb. Throws Error, also if the file yields no voxel.
Model read_model(const std::filesystem::path& file, const ModelOptions& options = {});

}  // namespace corrie
