// Builds a world from a source: a scene file, a terrain file, a saved world or a built-in such as
// "demo:valley". Robots are read here too.
//
//   Scene scene = load_scene("valley.tif", {.overrides = {{"world", {{"edges", "closed"}}}}});
//   scene.world.step(100);
//
// Every file that a scene names is read at once, so no later change to one reaches the world.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "corrie/physics.hpp"
#include "corrie/value.hpp"
#include "corrie/world.hpp"

namespace corrie {

struct SceneOptions {
  Value overrides;                    // laid out like a scene; its keys replace the source's
  std::optional<std::uint64_t> seed;  // replaces world.seed
  int threads = 0;                    // zero means one a core
  Schema schema;                      // a program's own components, which the scene may then use
  OwnCommands commands;               // and its own commands
};

struct Scene {
  World world;                         // at tick 0, unless it was saved
  std::optional<std::uint64_t> ticks;  // how long the scene asks to be run
  std::vector<std::string> warnings;   // and guesses, for the caller to show
};

// Throws Error if the source cannot be read, or is wrong.
Scene load_scene(const std::filesystem::path& source, const SceneOptions& options = {});
// The same on heights of the program's own, which take the place of the scene's [terrain].
Scene load_scene(const std::filesystem::path& source, Heightfield terrain,
                 const SceneOptions& options);

struct LoadedTerrain {
  Heightfield heightfield;            // holes are filled; what is `outside` has a height of NaN
  std::vector<std::string> warnings;  // and guesses, for the caller to show
};

// The heights of a GeoTIFF, PNG, .asc or .hgt file, to search or reshape before a world is built.
// Throws Error as load_scene does.
LoadedTerrain load_terrain(const std::filesystem::path& file);

// Turns the file's Z up into Y up. A mesh, OBJ or STL, becomes its convex hull. The robot is fixed
// if its root is a link called "world". Throws Error, with the file and the line.
Robot read_urdf(const std::filesystem::path& file);

// Set its position, and apply it. It holds all of the robot, so a replay does not need the file.
Spawn spawn_of(const Robot& robot);

}  // namespace corrie
