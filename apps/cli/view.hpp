// `corrie view`, in a program that may have been built without the editor.
#pragma once

#include <functional>

#include "arguments.hpp"
#include "corrie/scene.hpp"

namespace corrie::cli {

// Throws Error unless a window can be opened, so that no long run comes before that news.
void require_window();

bool is_server(const std::string& source);
void join_server(const RunRequest& request);

// Returns the world that the editor last showed. `rebuild` is for when its scene changes.
World view_world(World world, const RunRequest& request, const std::function<Scene()>& rebuild);

}  // namespace corrie::cli
