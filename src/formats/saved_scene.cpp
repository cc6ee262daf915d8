#include "formats/saved_scene.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/archive.hpp"
#include "store/load.hpp"
#include "water/tuning.hpp"

namespace corrie {
namespace {

constexpr std::array system_kinds = {"flat", "degrees", "web_mercator"};

Value keys_of(const Georeference& georeference) {
  const CoordinateSystem& system = georeference.system;
  return {{"west", georeference.west},
          {"north", georeference.north},
          {"step_x", georeference.step_x},
          {"step_y", georeference.step_y},
          {"kind", system_kinds.at(static_cast<std::size_t>(system.kind))},
          {"metres_per_unit", system.metres_per_unit},
          {"metres_per_height", system.metres_per_height},
          {"unit", system.unit},
          {"epsg", system.epsg},
          {"geo_keys", pack(system.geo_keys.directory)},
          {"geo_doubles", pack(system.geo_keys.doubles)},
          {"geo_text", system.geo_keys.text},
          {"wkt", system.wkt}};
}

Georeference read_georeference(const Reader& note) {
  CoordinateSystem system = {
      .kind = static_cast<CoordinateSystem::Kind>(
          note["kind"].choice({system_kinds.begin(), system_kinds.end()})),
      .metres_per_unit = note["metres_per_unit"].number(),
      .metres_per_height = note["metres_per_height"].number(),
      .unit = note["unit"].string(),
      .epsg = static_cast<int>(note["epsg"].integer(INT32_MIN, INT32_MAX)),
      .geo_keys = {unpack<std::uint16_t>(note["geo_keys"]), unpack<double>(note["geo_doubles"]),
                   note["geo_text"].string()},
      .wkt = note["wkt"].string()};
  return {note["west"].number(), note["north"].number(), note["step_x"].number(),
          note["step_y"].number(), std::move(system)};
}

void refuse_what_is_fixed(const Reader& overrides) {
  const auto require = [](const Reader& key, const Names& changeable) {
    if (std::ranges::count(changeable, key.key()) > 0) return;
    key.fail(
        fmt::format("{} is fixed in a saved world; the keys that can change are those of "
                    "constants, climate and streaming, and world.edges and world.seed",
                    quote(key.key())));
  };
  for (const Reader& section : overrides.members()) {
    require(section, {"world", "constants", "climate", "streaming", "do"});
    if (section.key() != "world") continue;
    for (const Reader& key : section.members()) require(key, {"edges", "seed", "ticks"});
  }
}

void apply_overrides(const Value& overrides, Scene& scene) {
  World& world = scene.world;
  const Reader given(overrides, "the overrides");
  refuse_what_is_fixed(given);
  const auto has = [&](std::string_view section, std::string_view key) {
    return given.find(section) && given[section].find(key);
  };
  const ScenePlan plan = plan_scene(overrides, {}, world.entities().schema());
  if (has("world", "edges") && plan.world.edges != world.edges())
    world.apply(SetEdges{plan.world.edges});
  if (has("world", "seed")) world.reseed(plan.world.seed);
  if (has("climate", "preset")) {
    world.apply(tune_to(plan.temperate ? Climate::temperate(world.voxel_size()) : Climate()));
  }
  for (const Tune& tune : {plan.constants, plan.climate}) {
    if (!tune.values.empty()) world.apply(tune);
  }
  for (const Command& command : plan.commands) world.apply(command);
  scene.ticks = plan.ticks;
}

}  // namespace

BuiltScene open_saved_scene(const std::filesystem::path& file, const LoadOptions& options) {
  BuiltScene scene = {{load_world(file, options)}};
  const Value* const note = scene.world.notes().find("provenance");
  if (note == nullptr) return scene;
  naming(file, [&] {
    for (const Reader& realm : Reader(*note, "the provenance of its terrain").members()) {
      Provenance& provenance = scene.provenances[realm.key()];
      provenance.credit = realm["credit"].string();
      if (const auto keys = realm.find("georeference"))
        provenance.georeference = read_georeference(*keys);
    }
  });
  return scene;
}

void override_saved_scene(Scene& scene, const Value& overrides, std::optional<std::uint64_t> seed) {
  if (!overrides.is_null()) apply_overrides(overrides, scene);
  if (seed) scene.world.reseed(*seed);
}

Tune tune_to(const Climate& climate) {
  Tune tune;
  for (const Tunable& key : tunables()) {
    if (const auto* member = std::get_if<double Climate::*>(&key.member)) {
      tune.values.emplace_back(key.name, climate.**member);
    }
  }
  return tune;
}

void note_provenances(const Provenances& provenances, World& world) {
  Value::Table note;
  for (const auto& [realm, known] : provenances) {
    note.push_back(
        {realm,
         {{"credit", known.credit},
          {"georeference", known.georeference ? keys_of(*known.georeference) : Value()}}});
  }
  world.set_note("provenance", std::move(note));
}

}  // namespace corrie
