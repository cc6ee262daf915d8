// Robots from URDF files.
//
//   corrie::Spawn arm = corrie::spawn_of(corrie::read_urdf("arm.urdf"));
//   arm.position = {8, 1, 8};
//   world.apply(arm);
#pragma once

#include <filesystem>

#include "corrie/commands.hpp"
#include "corrie/physics.hpp"

namespace corrie {

// Turns the file's Z up into Y up. A mesh, OBJ or STL, becomes its convex hull. The robot is fixed
// if its root is a link called "world". Throws Error, with the file and the line.
Robot read_urdf(const std::filesystem::path& file);

// The command holds all of the robot, so a replay does not need the file.
Spawn spawn_of(const Robot& robot);

}  // namespace corrie
