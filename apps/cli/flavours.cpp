// `corrie flavours create`, `copy`, `set` and `delete`. The change is tried on the scene's flavours
// and commands, and only then written to its file.
#include <fmt/core.h>

#include "commands.hpp"
#include "flavour/edit.hpp"
#include "formats/document.hpp"
#include "formats/document_edit.hpp"
#include "formats/scene_plan.hpp"
#include "world/entity_commands.hpp"

namespace corrie::cli {
namespace {

using Verb = FlavourRequest::Verb;

// The scene's entities at tick 0, without the cost of its terrain.
World bare_world(const ScenePlan& plan, const Flavours& flavours) {
  World world(
      {.size = Int3{1, 1, 1}, .threads = 1, .schema = plan.world.schema, .flavours = flavours});
  for (const Command& command : plan.commands) {
    if (is_about_entities(command.action)) world.apply(command);
  }
  return world;
}

std::string fault_in_commands(const ScenePlan& plan, const Flavours& flavours) {
  try {
    bare_world(plan, flavours);
    return {};
  } catch (const Error& error) {
    return error.what();
  }
}

Flavours changed(const ScenePlan& plan, const FlavourRequest& request) {
  const Flavours& flavours = plan.world.flavours;
  const Schema& schema = plan.world.schema;
  Value values = Value::table();
  for (const std::string& setting : request.settings)
    overlay(values, parse_setting(setting, setting));
  if (request.verb == Verb::create) return with_new(flavours, schema, request.flavour, values);
  const FlavourId flavour = flavours[request.flavour];
  if (request.verb == Verb::copy) return with_copy(flavours, schema, flavour, request.copy);
  if (request.verb == Verb::set)
    return with_changes(flavours, schema, flavour, values, request.unset);
  bare_world(plan, flavours).apply(DeleteFlavour{request.flavour});  // to name the users in [[do]]
  Entities none(schema);
  return without(flavours, flavour, none);
}

}  // namespace

std::string answer(const FlavourRequest& request) {
  if (!is_document(request.scene)) {
    throw Error(request.scene + ": only a scene (.toml, .json) has flavours that can be edited");
  }
  Value scene = read_document(request.scene);
  const ScenePlan plan = plan_scene(scene, {});
  try {
    const Flavours flavours = changed(plan, request);
    // A scene that is broken already may be mended one flavour at a time.
    const std::string fault = fault_in_commands(plan, flavours);
    if (!fault.empty() && fault_in_commands(plan, plan.world.flavours).empty()) throw Error(fault);
    scene["flavours"] = flavours.to_value();
  } catch (const Error& error) {
    throw Error(fmt::format("{} is unchanged: {}", request.scene, error.what()));
  }
  edit_document(request.scene, scene);
  return {};
}

}  // namespace corrie::cli
