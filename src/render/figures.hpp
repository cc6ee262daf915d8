// Models of living things, made of simple solids. Each stands on the origin, faces +x, and is about
// a unit across. What takes its species' colour is white.
#pragma once

#include "mesh/model.hpp"

namespace corrie::view {

// Two meshes: the first is to be tinted, and the second has its own colours.
using Likeness = std::array<mesh::Mesh, 2>;

// For these two the second mesh is the flowers.
Likeness grass();
Likeness herb();

Likeness bush();
Likeness tree();
Likeness grazer();
Likeness hunter();

}  // namespace corrie::view
