// The editor, for a caller that has built the world itself and can build it again.
#pragma once

#include <optional>

#include "editor/project.hpp"

namespace corrie::editor {

// Where the editor first looks. What is left out is chosen so that all is in view.
struct Opening {
  std::string realm = "main";
  std::optional<Vec3> eye, look;
};

// Returns when the window is closed, with the world that it last showed.
World run_editor(std::unique_ptr<Project> project, const WindowOptions& window,
                 const Opening& opening = {});

// Throws Error if there is no screen to open a window on.
void require_display();

}  // namespace corrie::editor
