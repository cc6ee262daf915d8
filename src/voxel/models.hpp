// Making, turning and writing down models.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/reader.hpp"
#include "corrie/model.hpp"
#include "corrie/schema.hpp"

namespace corrie {

inline constexpr std::array model_layers = {Layer::material, Layer::solid,  Layer::biomass,
                                            Layer::water,    Layer::vapour, Layer::heat};

// The most runs that a layer is made from, and the most voxels that are turned.
inline constexpr std::int64_t max_model_voxels = 1 << 25;

// Throws unless so many are within the limit.
void check_model_voxels(std::int64_t count);
std::int64_t voxels_in(const std::vector<Model::Run>& runs);
constexpr Box box_of(const Model::Run& run) {
  return {{run.x, run.low, run.z}, {run.x + 1, run.high, run.z + 1}};
}

// Sorts the runs and joins those that go on from each other. Of two at one voxel, the later stays.
void tidy(Model& model);
// Moves the runs to the origin, and makes the size the least that holds them.
void shrink_to_fit(Model& model);
// Throws if it breaks a rule of Model.
void check_model(const Model& model);
// Quarter turns are exact. Otherwise a voxel takes what lay at its centre.
Model turned(const Model& model, const Rotation& rotation);

// The form in which a command holds a model.
Value keys_of(const Model& model);
Model read_model_keys(const Reader& table);

}  // namespace corrie
