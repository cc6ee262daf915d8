// The editor of `corrie view`, on a game's own components, systems and commands.
//
//   corrie::Schema schema;
//   schema.define<Thirst>();
//   corrie::open_editor("desert.toml", {.scene = {.schema = schema}, .systems = {parch}});
//
// Call it from the main thread. The systems and commands run on another. The editor works on
// a world of its own, and its undo and its timeline hold forks, which cost what has changed.
#pragma once

#include <filesystem>
#include <vector>

#include "corrie/scene.hpp"
#include "corrie/system.hpp"
#include "corrie/window.hpp"

namespace corrie {

struct EditorOptions {
  SceneOptions scene;           // its overrides and seed are for the first source alone
  std::vector<System> systems;  // added to each world
  WindowOptions window;
};

// Each returns when the window is closed, with the world that it last showed. They throw Error if
// there is no display, or if the source cannot be loaded.
World open_editor(const std::filesystem::path& source, const EditorOptions& options = {});
// The world's own schema, systems and commands are also given to any that is opened or recovered.
World open_editor(World world, EditorOptions options = {});

}  // namespace corrie
