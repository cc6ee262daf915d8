// Finds the way of least effort by A*, over the strides that a mover can take.
#pragma once

#include <vector>

#include "core/function_ref.hpp"
#include "life/footing.hpp"

namespace corrie {

// The voxels in which it would stand, backwards from the goal, without the start. A goal that is in
// solid or in mid-air stands for the ground or the water's surface nearest to it in its column.
// It gives up once it has searched `limit` voxels, or soon if the goal is in a small enclosure.
std::optional<std::vector<Spot>> find_path(Footing& footing, const Mover& mover, Int3 from, Int3 to,
                                           std::size_t limit, FunctionRef<bool(Int3)> shunned);

}  // namespace corrie
