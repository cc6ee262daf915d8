#include "formats/scene.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "core/reader.hpp"
#include "formats/document.hpp"
#include "formats/terrain_file.hpp"

namespace corrie {
namespace {

Value under_weather(Value terrain) {
  return {{"world", {{"edges", "open"}}},
          {"climate", {{"preset", "temperate"}}},
          {"terrain", std::move(terrain)}};
}

Value built_in(const std::string& name) {
  const Names known = {"demo:valley"};
  if (name != known.front()) {
    throw Error(fmt::format("unknown built-in {}{}", quote(name), suggestion(name, known)));
  }
  return under_weather({{"generate", "valley"}});
}

// The parts that build a world know nothing of the scene, so their errors gain its place here.
auto blaming(const Place& place, const auto& job) {
  try {
    return job();
  } catch (const Error& error) {
    fail_at(place, error.what());
  }
}

Heightfield generate(const GeneratedValley& valley, const WorldOptions& world) {
  ValleyOptions options = {.seed = world.seed};
  if (world.size) {
    options.columns = world.size->x;
    options.rows = world.size->z;
    options.height = world.size->y;
  }
  options.cell_size = world.voxel_size.value_or(options.cell_size);
  Heightfield ground = generate_valley(options);
  for (double& height : ground.heights) height *= valley.vertical_scale;
  return ground;
}

void warn_of_cut(const Heightfield& ground, ScenePlan& plan) {
  const std::optional<Int3>& size = plan.world.size;
  if (!size || (size->x >= ground.columns && size->z >= ground.rows)) return;
  plan.warnings.push_back(
      fmt::format("world.size holds only the first {} x {} of the terrain's {} x {} columns; leave "
                  "it out, or choose the part with terrain.crop",
                  std::min(size->x, ground.columns), std::min(size->z, ground.rows), ground.columns,
                  ground.rows));
}

}  // namespace

SceneText read_source(const std::filesystem::path& source) {
  const std::string name = source.string();
  if (is_document(source)) return {read_document(source), source.parent_path()};
  if (is_terrain_file(source)) return {under_weather({{"file", name}})};
  if (name.starts_with("demo:")) return {built_in(name)};
  std::error_code failure;
  const bool folder = std::filesystem::is_directory(source, failure);
  if (failure) throw Error(fmt::format("{}: cannot be read: {}", name, failure.message()));
  throw Error(fmt::format(
      "{}: is {}; give a scene (.toml, .json), a terrain file (.tif, .png, .asc, .hgt) or "
      "demo:valley",
      name, folder ? "a folder" : "not a kind of file that Corrie reads"));
}

BuiltScene build_scene(ScenePlan plan) {
  std::optional<Heightfield> ground;
  std::optional<Georeference> georeference;
  if (const auto* terrain = std::get_if<TerrainFile>(&plan.terrain)) {
    ImportedTerrain imported = blaming(plan.terrain_place, [&] {
      return import_terrain(terrain->file, terrain->options, plan.world.materials);
    });
    ground = std::move(imported.heightfield);
    georeference = std::move(imported.georeference);
    std::ranges::move(imported.warnings, std::back_inserter(plan.warnings));
    warn_of_cut(*ground, plan);
  } else if (const auto* valley = std::get_if<GeneratedValley>(&plan.terrain)) {
    ground = blaming(plan.terrain_place, [&] { return generate(*valley, plan.world); });
  }

  World world = blaming(plan.size_place, [&] {
    if (ground) plan.world.voxel_size = ground->cell_size;
    if (plan.temperate) plan.world.climate = Climate::temperate(plan.world.voxel_size.value_or(1));
    return ground ? World(plan.world, *ground) : World(plan.world);
  });
  ground.reset();

  world.apply(plan.constants);
  world.apply(plan.climate);
  for (const Command& command : plan.commands) world.apply(command);
  return {{std::move(world), plan.ticks, std::move(plan.warnings)}, std::move(georeference)};
}

Scene load_scene(const std::filesystem::path& source, const SceneOptions& options) {
  SceneText text = read_source(source);
  if (!options.overrides.is_null()) overlay(text.scene, options.overrides);
  ScenePlan plan = plan_scene(text.scene, text.folder, options.schema);
  plan.world.seed = options.seed.value_or(plan.world.seed);
  plan.world.threads = options.threads;
  BuiltScene built = build_scene(std::move(plan));
  return std::move(static_cast<Scene&>(built));
}

}  // namespace corrie
