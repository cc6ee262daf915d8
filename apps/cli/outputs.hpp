// The files that a run writes beside its save: layers, the picture, the plot and the record.
#pragma once

#include "arguments.hpp"
#include "formats/layer_export.hpp"
#include "formats/recording.hpp"
#include "formats/scene.hpp"

namespace corrie::cli {

// A long run should not end in finding that it cannot be written, or in the loss of its own input.
void check_outputs(const RunRequest& request, const std::vector<LayerExport>& layers,
                   const ScenePlan& plan);

// One file that fails does not cost the run its others.
void write_outputs(const RunRequest& request, const std::vector<LayerExport>& layers,
                   const BuiltScene& scene, const Recording& recording);

}  // namespace corrie::cli
