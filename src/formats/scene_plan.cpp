#include "formats/scene_plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <iterator>
#include <map>
#include <set>
#include <utility>

#include "core/reader.hpp"
#include "formats/input_file.hpp"
#include "formats/model_file.hpp"
#include "formats/urdf_reader.hpp"
#include "voxel/models.hpp"
#include "world/flavour_shapes.hpp"
#include "world/realm_keys.hpp"

namespace corrie {
namespace {

namespace fs = std::filesystem;

constexpr Int3 size_of_hills = {16384, 128, 16384};

std::optional<Reader> section(const Reader& scene, std::string_view key) {
  const std::optional<Reader> table = scene.find(key);
  return table ? table->renamed(fmt::format("[{}]", key)) : table;
}

Names world_keys() {
  return {"size", "voxel_size", "tick_rate", "edges", "ticks", "seed", "bounds", "grid"};
}

Names terrain_keys() {
  return {"file",      "generate", "vertical_scale", "crop", "cell_size", "height_range",
          "materials", "legend",   "credit",         "fog",  "volume"};
}

Names streaming_keys() {
  return {"radius", "budget"};
}

// A key under the wrong heading, or under none, is told where it belongs.
void allow(const Reader& table, const Names& keys) {
  const std::array<std::pair<std::string_view, Names>, 5> homes = {
      {{"world", world_keys()},
       {"terrain", terrain_keys()},
       {"streaming", streaming_keys()},
       {"climate", tunable_keys(true)},
       {"constants", tunable_keys(false)}}};
  for (const Reader& member : table.members()) {
    const auto has_it = [&](const Names& names) {
      return std::ranges::count(names, member.key()) > 0;
    };
    for (const auto& [home, names] : homes) {
      if (has_it(keys) || !has_it(names)) continue;
      member.fail(fmt::format("unknown key {}; it belongs in [{}], as {}.{}", member.name(), home,
                              home, member.key()));
    }
  }
  table.allow(keys);
}

void read_world(const Reader& table, ScenePlan& plan) {
  allow(table, world_keys());
  plan.size_place = table.value().place();
  if (const auto key = table.find("size")) plan.world.size = read_realm_size(*key);
  if (const auto key = table.find("voxel_size")) plan.world.voxel_size = key->positive();
  if (const auto key = table.find("tick_rate")) plan.world.tick_rate = key->positive();
  if (const auto key = table.find("edges")) plan.world.edges = read_edges(*key);
  if (const auto key = table.find("ticks")) plan.ticks = key->integer(0);
  if (const auto key = table.find("seed")) plan.world.seed = key->integer(0);
  std::optional<SpatialGrid> grid;
  read_space(table, plan.world.bounds, grid);
  plan.world.grid = grid.value_or(SpatialGrid());
}

fs::path read_path(const Reader& key, const fs::path& folder) {
  if (key.string().empty()) key.must_be("the name of a file");
  return path_in(folder, key.string());
}

Crop read_crop(const Reader& key) {
  const auto* corners = key.value().get_if<Value::Array>();
  if (corners == nullptr || corners->size() != 2) key.must_be("[[column, row], [column, row]]");
  const auto corner = [&](int which) -> std::array<int, 2> {
    const std::vector<Reader> pair = key.items()[which].items(2);
    return {static_cast<int>(pair[0].integer(0, Reader::far)),
            static_cast<int>(pair[1].integer(0, Reader::far))};
  };
  return {corner(0), corner(1)};
}

std::array<double, 2> read_cell_size(const Reader& key) {
  if (key.value().get_if<Value::Array>() == nullptr) return {key.positive(), key.positive()};
  const std::vector<Reader> sides = key.items(2);
  return {sides[0].positive(), sides[1].positive()};
}

std::map<int, std::string> read_legend(const Reader& table, const Materials& materials) {
  Names names;
  for (const Material& material : materials) names.push_back(material.name);
  std::map<int, std::string> legend;
  for (const Reader& entry : table.members()) {
    int value = 0;
    const char* const end = entry.key().data() + entry.key().size();
    const auto result = std::from_chars(entry.key().data(), end, value);
    if (result.ec != std::errc() || result.ptr != end) {
      entry.fail(fmt::format("{} must be a whole number: a value in the raster", entry.name()));
    }
    legend[value] = names[entry.choice(names, "material")];
  }
  return legend;
}

TerrainFile read_terrain_file(const Reader& table, const fs::path& folder,
                              std::optional<double> voxel_size, const Materials& materials) {
  TerrainOptions options = {.voxel_size = voxel_size};
  if (const auto key = table.find("vertical_scale")) options.vertical_scale = key->positive();
  if (const auto key = table.find("crop")) options.crop = read_crop(*key);
  if (const auto key = table.find("cell_size")) options.cell_size = read_cell_size(*key);
  if (const auto key = table.find("height_range")) {
    const std::vector<Reader> ends = key->items(2);
    options.height_range = {ends[0].number(), ends[1].number()};
  }
  if (const auto key = table.find("materials")) options.materials = read_path(*key, folder);
  if (const auto key = table.find("legend")) {
    if (options.materials.empty()) key->fail(R"("legend" needs "materials", a raster to explain)");
    options.legend = read_legend(*key, materials);
  }
  return {read_path(table["file"], folder), std::move(options)};
}

void refuse_keys(const Reader& table, const Names& keys, std::string_view beside) {
  for (const std::string_view name : keys) {
    if (const auto key = table.find(name)) {
      key->fail(fmt::format("{} does not go with {}", key->name(), beside));
    }
  }
}

decltype(TerrainPlan::source) read_generated(const Reader& table) {
  refuse_keys(table, {"file", "crop", "cell_size", "height_range", "materials", "legend"},
              R"("generate")");
  const std::size_t kind = table["generate"].choice({"valley", "meadow", "hills"}, "landscape");
  const auto scale = table.find("vertical_scale");
  if (kind < 2) return GeneratedLand{scale ? scale->positive() : 1, kind == 1};
  if (scale) scale->fail(scale->name() + " does not go with hills, which suit the realm's height");
  return EndlessHills();
}

Model read_model_file(const Reader& table, const fs::path& folder, ScenePlan& plan) {
  const ModelOptions options = read_model_options(table);
  plan.models.push_back(read_path(table["file"], folder));
  try {
    ImportedModel imported = import_model(plan.models.back(), options);
    std::ranges::move(imported.warnings, std::back_inserter(plan.warnings));
    return std::move(imported.model);
  } catch (const Error& error) {
    table["file"].fail(error.what());
  }
}

// The simulation knows nothing of files, so place is given the voxels themselves.
Value with_model(const Reader& item, const fs::path& folder, ScenePlan& plan) {
  Value command = item.value();
  const Value* const op = command.find("op");
  if (op == nullptr || *op != Value("place") || command.find("file") == nullptr) return command;
  const Model model = read_model_file(item.renamed("place"), folder, plan);
  const Value* const given = command.find("materials");
  const auto* const materials = given != nullptr ? given->get_if<Value::Table>() : nullptr;
  for (const auto& [index, name] : materials != nullptr ? *materials : Value::Table()) {
    if (model.palette.contains(std::atoi(index.c_str()))) continue;
    plan.warnings.push_back(
        fmt::format("{}: the file has no voxel of index {}; corrie info lists them",
                    to_string(given->place()), quote(index)));
  }
  command["model"] = keys_of(model);
  command["file"] = {};
  return command;
}

TerrainPlan read_terrain(const Reader& table, const fs::path& folder,
                         std::optional<double> voxel_size, ScenePlan& plan) {
  TerrainPlan terrain = {.place = table.value().place()};
  if (const auto key = table.find("credit")) terrain.credit = key->string();
  const auto file = table.find("file");
  if (file && !table.find("generate") && is_model_file(file->string())) {
    refuse_keys(table,
                {"vertical_scale", "crop", "cell_size", "height_range", "materials", "legend"},
                "a voxel file");
    terrain.source =
        PlaceModel{std::make_shared<const Model>(read_model_file(table, folder, plan))};
    return terrain;
  }
  refuse_keys(table, {"fog", "volume"}, "any terrain but a .vdb");
  if (table.find("generate")) {
    terrain.source = read_generated(table);
  } else if (table.find("file")) {
    terrain.source = read_terrain_file(table, folder, voxel_size, plan.world.materials);
  } else {
    table.fail(table.name() + R"( needs "file" or "generate")");
  }
  return terrain;
}

// It comes before the scene's own commands, so that they can build more than memory holds.
void plan_streaming(const std::optional<Reader>& table, const TerrainPlan& terrain,
                    const std::string& realm, ScenePlan& plan) {
  const bool hills = std::holds_alternative<EndlessHills>(terrain.source);
  if (!table && !hills) return;
  if (table) table->allow(streaming_keys());
  Value keys = table ? table->value() : Value::table();
  if (!table) keys.set_place(terrain.place);
  keys["op"] = "set_streaming";
  keys["realm"] = realm;
  if (hills) (keys["generate"] = "hills").set_place(terrain.place);
  plan.commands.push_back(Command::from(keys));
}

Tune read_section_of_tuning(const Reader& table, bool of_climate) {
  allow(table, tunable_keys(of_climate));
  return read_tuning(table, of_climate);
}

// Keys that a realm's table might be thought to take are told where they go.
void allow_in_realm(const Reader& table) {
  const auto redirect = [&](const Names& keys, std::string_view advice) {
    for (const std::string_view name : keys) {
      if (const auto key = table.find(name))
        key->fail(fmt::format("unknown key {}; {}", key->name(), advice));
    }
  };
  redirect({"ticks"}, "all realms run together, so it belongs in [world]");
  redirect({"like"}, "copy a realm once it is built, with the command open_realm");
  redirect({"flat", "hysteresis", "tiers"}, R"(it belongs in the realm's "grid")");
  if (!table.find("file")) redirect({"cell_size"}, R"(it belongs in the realm's "grid")");
  redirect(tunable_keys(false), R"(it belongs in the realm's "constants")");
  redirect(tunable_keys(true), R"(it belongs in the realm's "climate")");
  Names keys = shared_realm_keys();
  keys.insert(keys.end(), {"terrain", "streaming"});
  if (!table.find("terrain")) std::ranges::copy(terrain_keys(), std::back_inserter(keys));
  table.allow(keys);
}

RealmPlan read_realm(const Reader& entry, const fs::path& folder, ScenePlan& plan) {
  if (entry.key().empty()) entry.fail("a realm needs a name");
  if (entry.key() == "main")
    entry.fail("the realm main is described by [world], not by [realms.main]");
  const Reader table = entry.renamed(fmt::format("[realms.{}]", entry.key()));
  allow_in_realm(table);
  RealmPlan realm = {.open = read_open_realm(table), .place = table.value().place()};
  realm.open.options.name = entry.key();
  if (const auto climate = table.find("climate")) realm.temperate = is_temperate(*climate);

  const std::optional<Reader> nested = table.find("terrain");
  if (nested) nested->allow(terrain_keys());
  const auto is_given = [&](std::string_view key) { return table.find(key).has_value(); };
  if (nested || std::ranges::any_of(terrain_keys(), is_given)) {
    realm.terrain =
        read_terrain(nested.value_or(table), folder, realm.open.options.voxel_size, plan);
  }
  const bool hills = std::holds_alternative<EndlessHills>(realm.terrain.source);
  if (hills && !table.find("size")) realm.open.options.size = size_of_hills;
  return realm;
}

// They open in the order written, except that each waits for its parent.
void read_realms(const Reader& table, const fs::path& folder, ScenePlan& plan) {
  const std::vector<Reader> entries = table.members();
  std::set<std::string_view> unopened;
  for (const Reader& entry : entries) unopened.insert(entry.key());
  std::multimap<std::string, RealmPlan> waiting;  // by parent
  for (const Reader& entry : entries) {
    RealmPlan realm = read_realm(entry, folder, plan);
    plan_streaming(entry.find("streaming"), realm.terrain, entry.key(), plan);
    if (std::string parent = realm.open.options.parent; unopened.contains(parent)) {
      waiting.emplace(std::move(parent), std::move(realm));
      continue;
    }
    plan.realms.push_back(std::move(realm));
    for (std::size_t at = plan.realms.size() - 1; at < plan.realms.size(); ++at) {
      const std::string name = plan.realms[at].open.options.name;
      unopened.erase(name);
      const auto [first, last] = waiting.equal_range(name);
      for (auto child = first; child != last; ++child)
        plan.realms.push_back(std::move(child->second));
      waiting.erase(first, last);
    }
  }
  if (waiting.empty()) return;
  const RealmPlan& stuck = waiting.begin()->second;
  fail_at(stuck.place, fmt::format("the parents of realm {} go round in a circle",
                                   quote(stuck.open.options.name)));
}

void read_commands(const Reader& list, const fs::path& folder, ScenePlan& plan) {
  if (list.value().get_if<Value::Table>() != nullptr) {
    list.fail(R"("do" must be a list of commands: in TOML, head each one with [[do]], not [do])");
  }
  for (const Reader& item : list.items()) {
    const Value* const op = item.value().find("op");
    const bool spawns = op != nullptr && *op == Value("spawn");
    plan.commands.push_back(
        Command::from(spawns ? with_robot(item, folder) : with_model(item, folder, plan)));
  }
  std::ranges::stable_sort(plan.commands, {}, &Command::tick);
}

}  // namespace

ScenePlan plan_scene(const Value& scene, const fs::path& folder, const Schema& schema) {
  const Reader root(scene, "the scene");
  allow(root, {"world", "terrain", "climate", "constants", "materials", "components", "flavours",
               "realms", "streaming", "do"});
  ScenePlan plan = {.folder = folder, .size_place = scene.place()};
  if (root.members().empty()) {
    plan.warnings.push_back(to_string(SourcePlace{scene.place().file}) +
                            ": the scene is empty, so the world is only air");
  }
  if (const auto table = section(root, "world")) read_world(*table, plan);
  if (const auto table = section(root, "materials")) {
    plan.world.materials = Materials::from(table->value());
  }
  plan.world.schema = schema;
  if (const auto table = root.find("components")) plan.world.schema.define_all(table->value());
  if (const auto table = root.find("flavours")) {
    plan.world.flavours = Flavours(plan.world.schema, table->value());
    FlavourShapes().any_in(plan.world.flavours);
  }
  if (const auto table = section(root, "terrain")) {
    allow(*table, terrain_keys());
    plan.terrain = read_terrain(*table, folder, plan.world.voxel_size, plan);
  }
  if (std::holds_alternative<EndlessHills>(plan.terrain.source) && !plan.world.size) {
    plan.world.size = size_of_hills;
  }
  plan_streaming(section(root, "streaming"), plan.terrain, "main", plan);
  if (const auto table = section(root, "constants"))
    plan.constants = read_section_of_tuning(*table, false);
  if (const auto table = section(root, "climate")) {
    plan.climate = read_section_of_tuning(*table, true);
    plan.temperate = is_temperate(*table);
  }
  if (const auto table = section(root, "realms")) read_realms(*table, folder, plan);
  if (const auto list = root.find("do")) read_commands(*list, folder, plan);
  return plan;
}

}  // namespace corrie
