// `corrie flavours create`, `copy`, `set` and `delete`. The change is tried on the scene's flavours
// and commands, and only then written to its file.
#include <fmt/core.h>

#include <algorithm>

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

// Whether the single value in a setting's nest of tables is for a field that is written as text.
bool is_for_text(const Type& type, const Value& given) {
  using enum Type::Kind;
  if (type.form == Form::single) return is_for_text(*type.fields.front().type, given);
  const auto* const members = given.get_if<Value::Table>();
  if (members == nullptr) return type.kind == text || type.kind == choice || type.kind == flavour;
  const auto field = std::ranges::find(type.fields, members->front().key, &Field::name);
  return field != type.fields.end() && is_for_text(*field->type, members->front().value);
}

// Where text is wanted, what has no quotes is text, even if it looks like a number.
Value read_setting(const std::string& setting, const Schema& schema) {
  const std::size_t equals = setting.find('=');
  std::string_view word = std::string_view(setting).substr(equals + 1);
  word.remove_prefix(std::min(word.size(), word.find_first_not_of(" \t")));
  word = word.substr(0, word.find_last_not_of(" \t") + 1);
  if (equals == std::string::npos || word.starts_with('"') || word.starts_with('\'')) {
    return parse_setting(setting, setting);
  }
  Value nest = parse_setting(setting.substr(0, equals) + "=0", setting);
  const Value::Member& top = nest.get_if<Value::Table>()->front();
  const Definition* const part = schema.find(top.key);
  if (part != nullptr ? !is_for_text(*part->type, top.value) : top.key != "base") {
    return parse_setting(setting, setting);
  }
  Value* leaf = &nest;
  while (auto* const members = leaf->get_if<Value::Table>()) leaf = &members->front().value;
  *leaf = word;
  leaf->set_place(nest.place());
  return nest;
}

Flavours changed(const ScenePlan& plan, const FlavourRequest& request) {
  const Flavours& flavours = plan.world.flavours;
  const Schema& schema = plan.world.schema;
  Value values = Value::table();
  for (const std::string& setting : request.settings)
    overlay(values, read_setting(setting, schema));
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
