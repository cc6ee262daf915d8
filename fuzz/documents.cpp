// Text that people write: documents, scenes, settings and conditions.
#include <algorithm>

#include "corrie/table.hpp"
#include "formats/document.hpp"
#include "formats/document_edit.hpp"
#include "formats/layer_export.hpp"
#include "formats/scene.hpp"
#include "parser.hpp"
#include "server/work.hpp"

namespace corrie::fuzz {
namespace {

// To edit a document is to scan its text, which is a parser of its own.
void edit(const std::string& text, Syntax syntax, Value wanted) {
  auto* const members = wanted.get_if<Value::Table>();
  if (members == nullptr) return;
  if (!members->empty()) members->front().value["added"] = "two";
  if (members->size() > 1) members->pop_back();
  without_refusal([&] { edited(text, syntax, wanted, "document"); });
}

void read_toml_file(const std::string& input) {
  const DocumentText file(scratch("document.toml", input));
  insist(file.bytes() == input, "a document is saved as it was read");
  edit(file.text, Syntax::toml, parse_toml(file.text, "document"));
}

void read_json_text(const std::string& input) {
  const Value value = parse_json(input, "document");
  insist(without_refusal([&] { return parse_json(to_json(value), "copy"); }) == value,
         "JSON that is written reads back the same");
  if (input.find('\0') == std::string::npos) edit(input, Syntax::json, value);
}

Seeds scenes_as_json() {
  Seeds seeds = files_of_kind({".toml"});
  for (std::string& seed : seeds) seed = to_json(parse_toml(seed, "seed"));
  return seeds;
}

// A sound scene may ask for hours of work, so what it builds is small, and lands as a server's
// would.
void read_scene(const std::string& input) {
  constexpr std::size_t work = 1 << 17;
  const Value scene = parse_json(input, "scene");
  if (to_json(scene).find_first_of("/\\") != std::string::npos) return;  // no other folder is read
  ScenePlan plan = plan_scene(scene, scratch("scene.json", "").parent_path());
  const auto is_small = [](Int3 size) { return std::max({size.x, size.y, size.z}) <= 64; };
  if (!plan.world.size || !is_small(*plan.world.size)) return;
  for (const RealmPlan& realm : plan.realms) {
    if (!is_small(realm.open.options.size) || realm.terrain.source.index() != 0) return;
  }
  plan.world.threads = 1;
  const std::vector<Command> commands = std::exchange(plan.commands, {});
  World world = build_scene(std::move(plan)).world;
  for (const Command& command : commands) {
    serve::Allowance(work).spend_on(command, world);
    world.apply(command);
  }
  world.step();
}

void read_setting(const std::string& input) {
  Value scene = {{"world", {{"size", Int3{8, 8, 8}}}}};
  overlay(scene, parse_setting(input, "--set"));
}

Seeds settings() {
  return {"world.size=[8, 8, 8]", "world.edges = open", "constants.gravity=.5",
          R"(do=[{op = "pour", depth = 0.5}])"};
}

void read_condition(const std::string& input) {
  const EntityTable table(yard(), {.where = input});
  insist(table.size() <= EntityTable(yard()).size(), "a condition adds no rows");
}

Seeds conditions() {
  return {R"(flavour == "hen" and health.current < health.max / 2)",
          "not (position.y >= -1.5e0 || id != 7) && realm == 'main'",
          R"(bag.state == "open" or name > "a" or !bag.owner)",
          "joints.hip.position * 2 + 1 <= position[0] - mover.mass", "tame == true"};
}

}  // namespace

std::vector<Parser> document_parsers() {
  return {{"toml", read_toml_file, [] { return files_of_kind({".toml"}); }},
          {"json", read_json_text, scenes_as_json},
          {"scene", read_scene, scenes_as_json, Form::json},
          {"setting", read_setting, settings},
          {"export", [](const std::string& input) { parse_layer_export(input); },
           [] {
             return Seeds{"depth=lakes.tif", "model=a.VOX"};
           }},
          {"where", read_condition, conditions}};
}

}  // namespace corrie::fuzz
