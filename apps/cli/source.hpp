// Makes the world of a request, from its SOURCE and the options that change that.
#pragma once

#include "arguments.hpp"
#include "formats/scene.hpp"

namespace corrie::cli {

// In two steps, so that what is quick to check can come between. A save has an empty plan, and is
// not opened until the second.
ScenePlan plan_source(const RunRequest& request);
BuiltScene build_source(const RunRequest& request, ScenePlan plan);

}  // namespace corrie::cli
