// A scene whose keys have been read and checked. Making one opens no raster and builds no world.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "corrie/value.hpp"
#include "corrie/world.hpp"
#include "formats/terrain_import.hpp"

namespace corrie {

struct TerrainFile {
  std::filesystem::path file;
  TerrainOptions options;
};

struct GeneratedLand {
  double vertical_scale = 1;
  bool is_meadow = false;
};

struct EndlessHills {};

struct TerrainPlan {
  // No scene can write a Heightfield, but a program may put one here.
  std::variant<std::monostate, TerrainFile, PlaceModel, GeneratedLand, EndlessHills, Heightfield>
      source;
  std::string credit;
  SourcePlace place;
};

struct RealmPlan {
  OpenRealm open;  // without its terrain
  bool temperate = false;
  TerrainPlan terrain;
  SourcePlace place;
};

struct ScenePlan {
  WorldOptions world;  // without its constants and climate, as a preset needs the voxel size
  bool temperate = false;
  Tune constants, climate;
  TerrainPlan terrain;
  std::vector<RealmPlan> realms;  // each after its parent
  std::vector<Command> commands;  // in the order that they land
  OwnCommands own_commands;
  std::optional<std::uint64_t> ticks;
  std::vector<std::filesystem::path> models;  // the files that were read for them
  std::vector<std::string> warnings;
  std::filesystem::path folder;  // from which its models are found
  SourcePlace size_place;        // to blame for what fails later
};

// Paths in the scene are relative to `folder`. Its components are added to those of `schema`.
ScenePlan plan_scene(const Value& scene, const std::filesystem::path& folder,
                     const Schema& schema = {});

}  // namespace corrie
