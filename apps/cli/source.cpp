#include "source.hpp"

#include <memory>

#include "formats/document.hpp"
#include "formats/saved_scene.hpp"
#include "store/load.hpp"

namespace corrie::cli {
namespace {

void clear_the_sky(Value& scene, const std::string& realm) {
  if (scene.get_if<Value::Table>() == nullptr) return;
  const Value* const realms = scene.find("realms");
  if (realm == "main" || realm == "#0") {
    overlay(scene, {{"world", {{"edges", "open"}}}, {"climate", Value()}});
  } else if (realms != nullptr && realms->find(realm) != nullptr) {
    overlay(scene["realms"][realm], {{"edges", "open"}, {"climate", Value()}});
  }
}

Command rain_of(const RunRequest& request) {
  Value pour = {{"op", "pour"},
                {"depth", *request.rain_mm / 1000},
                {"realm", request.realm.value_or("main")}};
  pour.set_place({std::make_shared<std::string>("--rain")});
  return Command::from(pour);
}

// What the options would change in a scene, they change in a saved world by commands.
BuiltScene resume(const RunRequest& request) {
  BuiltScene scene = open_saved_scene(request.source, {.threads = request.threads});
  World& world = scene.world;
  if (request.rain_mm) {
    const RealmId realm = world.realm(request.realm.value_or("main")).id();
    world.apply(realm, SetEdges{Edges::open});
    world.apply(realm, tune_to(Climate()));
  }
  Value overrides;
  for (const std::string& setting : request.settings) {
    overlay(overrides, parse_setting(setting, "--set " + setting));
  }
  override_saved_scene(scene, overrides, request.seed);
  if (request.rain_mm) world.apply(rain_of(request));
  return scene;
}

}  // namespace

// --rain changes the scene before --set does, so that a user can still close the edges.
ScenePlan plan_source(const RunRequest& request) {
  if (is_save(request.source)) return {};
  SceneText text = read_source(request.source);
  if (request.rain_mm) clear_the_sky(text.scene, request.realm.value_or("main"));
  for (const std::string& setting : request.settings) {
    overlay(text.scene, parse_setting(setting, "--set " + setting));
  }
  ScenePlan plan = plan_scene(text.scene, text.folder);
  plan.world.seed = request.seed.value_or(plan.world.seed);
  plan.world.threads = request.threads;
  if (request.rain_mm) plan.commands.push_back(rain_of(request));
  return plan;
}

BuiltScene build_source(const RunRequest& request, ScenePlan plan) {
  return is_save(request.source) ? resume(request) : build_scene(std::move(plan));
}

}  // namespace corrie::cli
