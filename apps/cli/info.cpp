// `corrie info`.
#include <fmt/format.h>

#include "commands.hpp"
#include "formats/gltf.hpp"
#include "formats/model_file.hpp"
#include "formats/scene.hpp"
#include "formats/strings.hpp"
#include "formats/terrain_file.hpp"
#include "formats/urdf_reader.hpp"
#include "store/load.hpp"
#include "voxel/models.hpp"

namespace corrie::cli {
namespace {

std::string describe_terrain(const InfoRequest& request) {
  const TerrainFileInfo info = describe_terrain_file(request.file);
  for (const std::string& warning : info.warnings) tell("warning", warning);
  const auto& cell = info.cell_size;
  if (request.json) {
    return to_json({{"kind", "terrain"},
                    {"format", info.format},
                    {"columns", info.columns},
                    {"rows", info.rows},
                    {"min", info.min},
                    {"max", info.max},
                    {"mean", info.mean},
                    {"nodata_cells", info.nodata_cells},
                    {"cell_size", cell ? Value::array({(*cell)[0], (*cell)[1]}) : Value()}}) +
           '\n';
  }
  return fmt::format(
      "terrain  {}\n"
      "cells    {} columns by {} rows, {}\n"
      "values   {:.7g} to {:.7g} as stored, with a mean of {:.7g}\n"
      "no-data  {} cells\n",
      info.format, info.columns, info.rows,
      cell ? fmt::format("each {:.4g} by {:.4g} m", (*cell)[0], (*cell)[1]) : "of no stated size",
      info.min, info.max, info.mean, readable(static_cast<double>(info.nodata_cells)));
}

std::string list(const Value& facts, const InfoRequest& request) {
  if (request.json) return to_json(facts) + '\n';
  std::string lines;
  for (const auto& [key, value] : *facts.get_if<Value::Table>()) {
    const auto* words = value.get_if<std::string>();
    if (!value.is_null()) lines += fmt::format("{:<9} {}\n", key, words ? *words : to_json(value));
  }
  return lines;
}

std::string describe_model(const InfoRequest& request) {
  const auto [model, format, warnings] = import_model(request.file);
  for (const std::string& warning : warnings) tell("warning", warning);
  Value palette;
  for (const auto& [index, swatch] : model.palette) palette[std::to_string(index)] = swatch.name;
  Value::Array layers;
  for (const auto& layer : model.layers) layers.emplace_back(name_of(layer.first));
  return list({{"kind", extension_of(request.file).substr(1)},
               {"format", format},
               {"voxels", voxels_in(model.layers.begin()->second)},
               {"size", model.size},
               {"voxel_size", model.voxel_size ? Value(*model.voxel_size) : Value()},
               {"layers", std::move(layers)},
               {"palette", std::move(palette)}},
              request);
}

std::string describe_gltf(const InfoRequest& request) {
  const PackedModel packed = pack_model(request.file);
  for (const std::string& warning : packed.warnings) tell("warning", warning);
  const auto [low, high] = mesh::bounds_of(packed.model);
  Value::Array clips;
  for (const mesh::Clip& clip : packed.model.clips) clips.emplace_back(clip.name);
  return list({{"kind", "gltf"},
               {"triangles", mesh::triangles_in(packed.model)},
               {"bounds", Value::array({Vec3{low.x, low.y, low.z}, Vec3{high.x, high.y, high.z}})},
               {"animations", Value::array(std::move(clips))}},
              request);
}

std::string describe_scene(const InfoRequest& request) {
  const SceneText text = read_source(request.file);
  const ScenePlan plan = plan_scene(text.scene, text.folder);
  Value terrain;
  if (const auto* file = std::get_if<TerrainFile>(&plan.terrain.source))
    terrain = file->file.string();
  if (std::holds_alternative<GeneratedLand>(plan.terrain.source)) terrain = "generated";
  if (std::holds_alternative<PlaceModel>(plan.terrain.source))
    terrain = plan.models.front().string();
  const Value facts = {{"kind", "scene"},
                       {"size", plan.world.size ? Value(*plan.world.size) : Value()},
                       {"terrain", terrain},
                       {"climate", plan.temperate ? "temperate" : "none"},
                       {"ticks", plan.ticks ? Value(*plan.ticks) : Value()},
                       {"commands", plan.commands.size()}};
  return list(facts, request);
}

}  // namespace

std::string answer(const InfoRequest& request) {
  if (extension_of(request.file) == ".urdf") return list(describe_urdf(request.file), request);
  if (is_save(request.file)) return list(describe_save(request.file), request);
  if (is_model_file(request.file)) return describe_model(request);
  if (is_gltf(request.file)) return describe_gltf(request);
  return is_terrain_file(request.file) ? describe_terrain(request) : describe_scene(request);
}

}  // namespace corrie::cli
