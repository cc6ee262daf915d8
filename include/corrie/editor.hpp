// The editor of `corrie view`, on a game's own components, systems and commands.
//
//   corrie::Schema schema;
//   schema.define<Thirst>();
//   corrie::edit("desert.toml", {.scene = {.schema = schema}, .systems = {parch}});
//
// Call it from the main thread. The systems and commands run on another.
#pragma once

#include <filesystem>
#include <vector>

#include "corrie/scene.hpp"
#include "corrie/system.hpp"
#include "corrie/window.hpp"

namespace corrie {

struct EditorOptions {
  SceneOptions scene;           // its overrides and seed are for the first source alone
  std::vector<System> systems;  // added to each world that is opened from a file
  WindowOptions window;
};

// Each returns when the window is closed, with the world that it last showed. They throw Error if
// there is no display, or if the source cannot be loaded.
World edit(const std::filesystem::path& source, const EditorOptions& options = {});
// The world keeps the systems and commands that it has.
World edit(World world, const EditorOptions& options = {});

}  // namespace corrie
