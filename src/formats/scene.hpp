// The steps of load_scene, for a caller that wants to change the scene between them, or to keep
// what exports need: source -> read_source -> plan_scene -> build_scene.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "corrie/scene.hpp"
#include "formats/georeference.hpp"
#include "formats/scene_plan.hpp"

namespace corrie {

// Any source as a scene. A terrain file or a built-in stands for a short one.
struct SceneText {
  Value scene;
  std::filesystem::path folder;  // to which its paths are relative
};

SceneText read_source(const std::filesystem::path& source);

// Where a realm's terrain came from.
struct Provenance {
  std::optional<Georeference> georeference;
  std::string credit;
};
using Provenances = std::map<std::string, Provenance>;  // by realm; one may be absent

struct BuiltScene : Scene {
  Provenances provenances;
};

BuiltScene build_scene(ScenePlan plan);

}  // namespace corrie
