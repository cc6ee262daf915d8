#include "listings.hpp"

#include <fmt/format.h>

#include <array>

#include "commands.hpp"
#include "core/function_ref.hpp"
#include "corrie/table.hpp"
#include "formats/toml_writer.hpp"

#include "tables.hpp"

namespace corrie::cli {
namespace {

// One array, with a line for each item.
std::string json_lines(std::size_t count, FunctionRef<Value(std::size_t)> item) {
  std::string json = "[";
  for (std::size_t at = 0; at < count; ++at) {
    json.append(at > 0 ? ",\n " : "").append(to_json(item(at)));
  }
  return json + "]\n";
}

FlavourId id_at(std::size_t index) {
  return {static_cast<std::uint32_t>(index + 1)};
}

Value flavour_row(const World& world, FlavourId id) {
  const Flavours& flavours = world.flavours();
  const FlavourId base = flavours.base(id);
  Value row = {{"name", flavours.name(id)},
               {"base", base ? Value(flavours.name(base)) : Value()},
               {"invariants", Value::table()},
               {"initial", Value::table()},
               {"definition", flavours.definition(id)}};
  const Value parts = flavours.flattened(id);
  for (const auto& [name, value] : *parts.get_if<Value::Table>()) {
    row[world.entities().schema()[name].is_component() ? "initial" : "invariants"][name] = value;
  }
  return row;
}

Value keys_in(const Value& table) {
  std::vector<std::string_view> keys;
  for (const Value::Member& member : *table.get_if<Value::Table>()) keys.emplace_back(member.key);
  return keys.empty() ? Value() : fmt::format("{}", fmt::join(keys, ", "));
}

}  // namespace

std::string list_entities(const World& world, const RunRequest& request) {
  EntityFilter selection = {.where = request.where};
  if (!request.all_realms) selection.realm = request.realm.value_or("main");
  const std::size_t elsewhere = world.entities().size() - world.realm().entity_count();
  if (!request.all_realms && !request.realm && elsewhere > 0) {
    tell("note",
         fmt::format(
             "this is the realm main; for the {} in other realms, add --realm NAME or --all-realms",
             elsewhere));
  }
  for (std::string name : request.with) {
    std::erase(name, ' ');
    if (!name.empty()) selection.with.push_back(std::move(name));
  }
  const EntityTable table(world, selection);
  if (request.json) return json_lines(table.size(), [&](std::size_t at) { return table.row(at); });
  const std::vector<std::string> columns = table.columns();
  if (request.csv) {
    std::string csv = csv_line(Value::Array(columns.begin(), columns.end()));
    for (std::size_t at = 0; at < table.size(); ++at) csv += csv_line(table.cells(at));
    return csv;
  }
  AlignedTable aligned(columns);
  for (std::size_t at = 0; at < table.size(); ++at) aligned.add(table.cells(at));
  return aligned.text();
}

std::string list_flavours(const World& world, const RunRequest& request) {
  const Flavours& flavours = world.flavours();
  if (request.json) {
    return json_lines(flavours.size(),
                      [&](std::size_t at) { return flavour_row(world, id_at(at)); });
  }
  if (request.toml) {
    std::string toml;
    for (std::size_t at = 0; at < flavours.size(); ++at) {
      const std::array<std::string, 2> path = {"flavours", flavours.name(id_at(at))};
      toml.append(at > 0 ? "\n" : "").append(toml_section(path, flavours.definition(id_at(at))));
    }
    return toml;
  }
  std::vector<std::size_t> counts(flavours.size());
  world.entities().query().each([&](FlavourId id) { ++counts.at(id.number - 1); });
  AlignedTable aligned({"name", "base", "entities", "invariants", "initial values"});
  for (std::size_t at = 0; at < flavours.size(); ++at) {
    Value row = flavour_row(world, id_at(at));
    aligned.add(Value::Array{row["name"], row["base"], counts[at], keys_in(row["invariants"]),
                             keys_in(row["initial"])});
  }
  return aligned.text();
}

}  // namespace corrie::cli
