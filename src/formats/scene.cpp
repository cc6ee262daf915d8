#include "formats/scene.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <set>

#include "core/reader.hpp"
#include "corrie/appearance.hpp"
#include "formats/demos.hpp"
#include "formats/document.hpp"
#include "formats/gltf.hpp"
#include "formats/input_file.hpp"
#include "formats/model_file.hpp"
#include "formats/saved_scene.hpp"
#include "formats/terrain_file.hpp"
#include "store/load.hpp"
#include "world/state.hpp"

namespace corrie {
namespace {

constexpr std::string_view meadow_scene =
#include "meadow.inc"
    ;

Value under_weather(Value terrain) {
  return {{"world", {{"edges", "open"}}},
          {"climate", {{"preset", "temperate"}}},
          {"terrain", std::move(terrain)}};
}

Value built_in(const std::string& name) {
  const Names known = {"demo:valley", "demo:pyramid", "demo:meadow", "demo:bridge", "demo:dam"};
  if (name == "demo:pyramid") return pyramid_scene();
  if (name == "demo:bridge") return bridge_scene();
  if (name == "demo:dam") return dam_scene();
  if (name == "demo:meadow") return parse_toml(meadow_scene, name);
  if (name != known.front()) {
    throw Error(fmt::format("unknown built-in {}{}", quote(name), suggestion(name, known)));
  }
  return under_weather({{"generate", "valley"}});
}

// The parts that build a world know nothing of the scene, so their errors gain its place here.
auto blaming(const SourcePlace& place, const auto& job) {
  try {
    return job();
  } catch (const Error& error) {
    fail_at(place, error.what());
  }
}

// What a realm's ground is made from, besides its terrain's own keys.
struct Site {
  std::string section;  // "world" or "realms.NAME"
  std::optional<Int3> size;
  std::optional<double> voxel_size;
  std::uint64_t seed = 0;
};

Heightfield generate(const GeneratedLand& land, const Site& site) {
  ValleyOptions options = {.seed = site.seed};
  if (land.is_meadow) options = {.columns = 64, .rows = 64, .cell_size = 1, .seed = site.seed};
  if (site.size) {
    options.columns = site.size->x;
    options.rows = site.size->z;
    options.height = site.size->y;
  }
  options.cell_size = site.voxel_size.value_or(options.cell_size);
  Heightfield ground = land.is_meadow ? generate_meadow(options.columns, options.rows,
                                                        options.cell_size, options.seed)
                                      : generate_valley(options);
  for (double& height : ground.heights) height *= land.vertical_scale;
  return ground;
}

void warn_of_cut(const Heightfield& ground, const Site& site, std::vector<std::string>& warnings) {
  const std::optional<Int3>& size = site.size;
  if (!size || (size->x >= ground.columns && size->z >= ground.rows)) return;
  warnings.push_back(
      fmt::format("{}.size holds only the first {} x {} of the terrain's {} x {} columns; leave "
                  "it out, or choose the part with {}.crop",
                  site.section, std::min(size->x, ground.columns), std::min(size->z, ground.rows),
                  ground.columns, ground.rows, site.section == "world" ? "terrain" : site.section));
}

struct Ground {
  std::optional<Heightfield> field;
  Provenance provenance;
};

Ground lay_ground(const TerrainPlan& terrain, const Site& site, ScenePlan& plan) {
  Ground ground = {.provenance = {.credit = terrain.credit}};
  if (const auto* file = std::get_if<TerrainFile>(&terrain.source)) {
    ImportedTerrain imported = blaming(terrain.place, [&] {
      return import_terrain(file->file, file->options, plan.world.materials);
    });
    ground.field = std::move(imported.heightfield);
    ground.provenance.georeference = std::move(imported.georeference);
    std::ranges::move(imported.warnings, std::back_inserter(plan.warnings));
    warn_of_cut(*ground.field, site, plan.warnings);
  } else if (const auto* land = std::get_if<GeneratedLand>(&terrain.source)) {
    ground.field = blaming(terrain.place, [&] { return generate(*land, site); });
  } else if (const auto* given = std::get_if<Heightfield>(&terrain.source)) {
    ground.field = *given;
  }
  return ground;
}

// A voxel file gives the size and voxel size that the scene leaves out.
const Model* voxels_of(const TerrainPlan& terrain) {
  const auto* const place = std::get_if<PlaceModel>(&terrain.source);
  return place != nullptr ? place->model.get() : nullptr;
}

void place_model(World& world, const std::string& realm, const TerrainPlan& terrain) {
  if (voxels_of(terrain) == nullptr) return;
  Command command = {.action = std::get<PlaceModel>(terrain.source), .realm = realm};
  command.source.set_place(terrain.place);
  world.apply(command);
}

Provenance open_realm(World& world, RealmPlan realm, ScenePlan& plan) {
  RealmOptions& options = realm.open.options;
  const Site site = {"realms." + options.name,
                     options.size != Int3{} ? std::optional(options.size) : std::nullopt,
                     options.voxel_size, options.seed.value_or(world.seed())};
  Ground ground = lay_ground(realm.terrain, site, plan);
  if (ground.field) {
    options.voxel_size = ground.field->cell_size;
    if (realm.temperate) options.climate = Climate::temperate(ground.field->cell_size);
    options.terrain = std::make_shared<const Heightfield>(std::move(*ground.field));
  }
  if (const Model* const model = voxels_of(realm.terrain)) {
    options.size = site.size.value_or(model->size);
    if (!options.voxel_size) options.voxel_size = model->voxel_size;
  }
  const std::string name = options.name;
  Command command = {std::move(realm.open)};
  command.source.set_place(realm.place);
  world.apply(command);
  place_model(world, name, realm.terrain);
  return std::move(ground.provenance);
}

void add_models(World& world, ScenePlan& plan) {
  std::set<std::string_view> seen;
  Value::Table models;
  for (FlavourId id = {1}; id.number <= world.flavours().size(); ++id.number) {
    const auto* const look = world.flavours().get<Appearance>(id);
    if (look == nullptr || look->model.empty() || !seen.insert(look->model).second) continue;
    if (packed_model_in(world.notes(), look->model)) continue;
    const Value& definition = world.flavours().definition(id);
    const Value* const own = definition.find("appearance");
    const auto pack = [&] { return pack_model(path_in(plan.folder, look->model)); };
    PackedModel packed = blaming((own != nullptr ? *own : definition).place(), pack);
    models.push_back({look->model, std::move(packed.files)});
    std::ranges::move(packed.warnings, std::back_inserter(plan.warnings));
  }
  if (!models.empty()) keep_models(world, std::move(models));
}

// A world of nothing but that model.
SceneText showing(const std::filesystem::path& model) {
  const Value flavour = {{"appearance", {{"model", model.filename().string()}}},
                         {"animations", Value::array({Value::table()})}};
  const Value spawn = {{"op", "spawn"}, {"flavour", "model"}, {"name", "model"}};
  return {{{"flavours", {{"model", flavour}}}, {"do", Value::array({spawn})}}, model.parent_path()};
}

// A command that waits may yet bring one.
void warn_of_no_observer(const World& world, ScenePlan& plan) {
  if (std::ranges::any_of(plan.commands, [](const Command& each) { return each.tick.has_value(); }))
    return;
  for (const RealmId id : world.realms()) {
    const RealmView realm = world.realm(id);
    if (!realm.streams() || realm.query().with<Viewpoint>().count() > 0) continue;
    plan.warnings.push_back(
        fmt::format("realm {} streams, but no entity in it has a viewpoint, so most of it may "
                    "stand still; spawn one with values = {{ viewpoint = {{}} }}",
                    quote(realm.name())));
  }
}

ScenePlan plan_source(const std::filesystem::path& source, const SceneOptions& options) {
  SceneText text = read_source(source);
  if (!options.overrides.is_null()) overlay(text.scene, options.overrides);
  ScenePlan plan = plan_scene(text.scene, text.folder, options.schema);
  plan.world.seed = options.seed.value_or(plan.world.seed);
  plan.world.threads = options.threads;
  plan.own_commands = options.commands;
  return plan;
}

}  // namespace

SceneText read_source(const std::filesystem::path& source) {
  const std::string name = source.string();
  if (is_document(source)) return {read_document(source), source.parent_path()};
  if (is_terrain_file(source)) return {under_weather({{"file", name}})};
  if (is_model_file(source)) return {Value{{"terrain", {{"file", name}}}}};
  if (is_gltf(source)) return showing(source);
  if (name.starts_with("demo:")) return {built_in(name)};
  std::error_code failure;
  const bool folder = std::filesystem::is_directory(source, failure);
  if (failure) throw Error(fmt::format("{}: cannot be read: {}", name, failure.message()));
  throw Error(
      fmt::format("{}: is {}; give a scene (.toml, .json), a terrain file (.tif, .png, .asc, "
                  ".hgt), a voxel file (.vox, .vdb), a saved "
                  "world (.corrie) or demo:valley",
                  name, folder ? "a folder" : "not a kind of file that Corrie reads"));
}

BuiltScene build_scene(ScenePlan plan) {
  WorldOptions& options = plan.world;
  Ground ground =
      lay_ground(plan.terrain, {"world", options.size, options.voxel_size, options.seed}, plan);
  if (const Model* const model = voxels_of(plan.terrain)) {
    options.size = options.size.value_or(model->size);
    if (!options.voxel_size) options.voxel_size = model->voxel_size;
  }
  World world = blaming(plan.size_place, [&] {
    if (ground.field) options.voxel_size = ground.field->cell_size;
    if (plan.temperate) options.climate = Climate::temperate(options.voxel_size.value_or(1));
    return ground.field ? World(options, *ground.field) : World(options);
  });
  ground.field.reset();
  store_columns_on_disk(world);
  for (const auto& [name, run] : plan.own_commands) world.define_command(name, run);
  world.apply(plan.constants);
  world.apply(plan.climate);
  place_model(world, "main", plan.terrain);

  Provenances provenances = {{"main", std::move(ground.provenance)}};
  for (RealmPlan& realm : plan.realms) {
    const std::string name = realm.open.options.name;
    Provenance provenance = open_realm(world, std::move(realm), plan);
    if (provenance.georeference || !provenance.credit.empty())
      provenances[name] = std::move(provenance);
  }
  note_provenances(provenances, world);
  state_of(world).building = true;
  for (const Command& command : plan.commands) world.apply(command);
  state_of(world).building = false;
  add_models(world, plan);
  warn_of_no_observer(world, plan);
  return {{std::move(world), plan.ticks, std::move(plan.warnings)}, std::move(provenances)};
}

Scene load_scene(const std::filesystem::path& source, const SceneOptions& options) {
  if (is_save(source)) {
    Scene scene = open_saved_scene(source, {options.schema, options.threads});
    for (const auto& [name, run] : options.commands) scene.world.define_command(name, run);
    override_saved_scene(scene, options.overrides, options.seed);
    return scene;
  }
  return build_scene(plan_source(source, options));
}

Scene load_scene(const std::filesystem::path& source, Heightfield terrain,
                 const SceneOptions& options) {
  if (is_save(source)) throw Error(source.string() + ": is a saved world, which has its terrain");
  ScenePlan plan = plan_source(source, options);
  plan.terrain.source = std::move(terrain);
  return build_scene(std::move(plan));
}

LoadedTerrain load_terrain(const std::filesystem::path& file) {
  ImportedTerrain imported = import_terrain(file);
  return {std::move(imported.heightfield), std::move(imported.warnings)};
}

}  // namespace corrie
