// `corrie render`, once its world has run.
#pragma once

#include <filesystem>

#include "arguments.hpp"
#include "core/function_ref.hpp"
#include "corrie/render.hpp"
#include "corrie/value.hpp"

namespace corrie::cli {

// The files of the first frame.
std::vector<std::filesystem::path> files_of(const RenderRequest& request);

// Writes them, and for a film calls step() for each further tick. It returns what --json adds to
// the summary.
Value render(Renderer& renderer, World& world, const RunRequest& run, FunctionRef<void()> step);

}  // namespace corrie::cli
