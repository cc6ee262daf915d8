#include "server/configuration.hpp"

#include <fmt/core.h>

#include "core/reader.hpp"
#include "formats/document.hpp"
#include "world/state.hpp"

namespace corrie::serve {
namespace {

constexpr std::int32_t widest_radius = 2048;
constexpr double finest_precision = 1e-6, longest_timeout = 3600;

Names layer_names() {
  return {"water", "flow", "cloud", "vapour", "soaked"};
}

void read_texts(const Reader& table, std::string_view key, std::vector<std::string>& texts) {
  const auto list = table.find(key);
  if (!list) return;
  texts.clear();
  for (const Reader& item : list->items()) texts.push_back(item.string());
}

AccessGrant read_grant(const Reader& table) {
  table.allow({"token", "role", "entity"});
  AccessGrant grant = {table["token"].string(),
                       static_cast<AccessRole>(table["role"].choice({"watch", "play", "admin"}))};
  if (grant.role != AccessRole::play && !table.find("entity")) return grant;
  const Reader entity = table["entity"];
  if (grant.role != AccessRole::play) entity.fail(R"("entity" goes with the role "play")");
  const bool is_id = entity.value().get_if<std::int64_t>() != nullptr;
  grant.entity = is_id ? std::to_string(entity.integer(1)) : entity.string();
  return grant;
}

void read_limits(const Reader& table, ServerLimits& limits) {
  table.allow({"body_bytes", "connections", "requests_a_second", "work", "ticks", "forks",
               "log_bytes", "timeout_seconds"});
  const auto read = [&](std::string_view name, std::size_t& limit, std::int64_t least) {
    if (const auto key = table.find(name)) limit = key->integer(least, std::int64_t{1} << 50);
  };
  read("body_bytes", limits.body_bytes, 1);
  read("connections", limits.connections, 1);
  read("requests_a_second", limits.requests_a_second, 1);
  read("work", limits.work, 1);
  read("ticks", limits.ticks, 0);
  read("forks", limits.forks, 0);
  read("log_bytes", limits.log_bytes, 0);
  if (const auto key = table.find("timeout_seconds"))
    limits.timeout_seconds = key->positive(longest_timeout);
}

Replication read_replication(const Reader& table, Replication replication, Names keys = {}) {
  keys.insert(keys.end(), {"radius", "every", "precision", "layers", "hidden"});
  table.allow(keys);
  if (const auto key = table.find("radius")) replication.radius = key->integer(1, widest_radius);
  if (const auto key = table.find("every")) replication.every = key->integer(1, 1'000'000);
  if (const auto key = table.find("precision")) replication.precision = key->number(0);
  read_texts(table, "layers", replication.layers);
  read_texts(table, "hidden", replication.hidden);
  return replication;
}

void require_option(bool sound, std::string_view rule) {
  if (!sound) throw Error(std::string(rule));
}

void check_replication(const Replication& it, const Schema& schema) {
  require_option(it.radius >= 1 && it.radius <= widest_radius,
                 fmt::format("radius must be from 1 to {}", widest_radius));
  require_option(it.every >= 1, "every must be at least 1");
  require_option(it.precision == 0 || (it.precision >= finest_precision && it.precision <= 1e6),
                 "precision must be 0, or from 0.000001 to 1000000");
  const Names layers = layer_names();
  for (const std::string& layer : it.layers) {
    require_option(std::ranges::count(layers, layer) > 0,
                   fmt::format("unknown layer {}{}", quote(layer), suggestion(layer, layers)));
    require_option(std::ranges::count(it.layers, "water") > 0,
                   fmt::format(R"(the layer {} needs "water" too)", quote(layer)));
  }
  for (const std::string& name : it.hidden) {
    require_option(schema[name].role != Role::invariant && name != "position",
                   fmt::format("{} cannot be hidden", quote(name)));
  }
}

void check_control(const std::string& control, const Schema& schema) {
  const std::size_t dot = control.find('.');
  const Type& type = *schema[control.substr(0, dot)].type;
  require_option(
      dot == std::string::npos ||
          std::ranges::count(type.fields, control.substr(dot + 1), &Field::name) > 0,
      fmt::format("the control {} names no field of {}", quote(control), quote(type.name)));
}

}  // namespace

ServerOptions read_configuration(const std::filesystem::path& file) {
  if (!is_document(file)) throw Error(file.string() + ": a configuration is .toml or .json");
  const Value document = read_document(file);
  const Reader root(document, "the configuration");
  root.allow({"hosts", "origins", "tokens", "players", "limits", "replication"});
  ServerOptions options;
  read_texts(root, "hosts", options.hosts);
  read_texts(root, "origins", options.origins);
  if (const auto tokens = root.find("tokens")) {
    for (const Reader& each : tokens->items()) options.tokens.push_back(read_grant(each));
  }
  if (const auto table = root.find("players")) {
    table->allow({"controls", "commands", "top_speed"});
    read_texts(*table, "controls", options.players.controls);
    read_texts(*table, "commands", options.players.commands);
    if (const auto key = table->find("top_speed")) options.players.top_speed = key->number(0);
  }
  if (const auto table = root.find("limits")) read_limits(*table, options.limits);
  const auto replication = root.find("replication");
  if (!replication) return options;
  options.replication = read_replication(*replication, {}, {"realms"});
  if (const auto realms = replication->find("realms")) {
    for (const Reader& each : realms->members()) {
      options.realm_replication[each.key()] = read_replication(each, options.replication);
    }
  }
  return options;
}

void check_options(const ServerOptions& options, const World& world) {
  const Schema& schema = world.entities().schema();
  const ServerLimits& limits = options.limits;
  require_option(limits.timeout_seconds > 0 && limits.timeout_seconds <= longest_timeout,
                 "the timeout must be above 0 and at most an hour");
  check_replication(options.replication, schema);
  for (const auto& [name, replication] : options.realm_replication)
    check_replication(replication, schema);
  for (const std::string& control : options.players.controls) check_control(control, schema);
  for (const std::string& name : options.players.commands) {
    require_option(state_of(world).own_commands.contains(name),
                   fmt::format("players may call {}, but there is no such command", quote(name)));
  }
  for (const std::string& host : options.hosts) {
    require_option(
        !host.empty() && (host.ends_with(']') || host.find_first_of(":/") == std::string::npos),
        fmt::format("the host {} must be a name alone, with no scheme or port", quote(host)));
  }
  for (const std::string& origin : options.origins) {
    const std::size_t scheme = origin.find("://");
    require_option(
        scheme != std::string::npos && origin.find('/', scheme + 3) == std::string::npos,
        fmt::format("the origin {} must be like https://example.org, with no path", quote(origin)));
  }
}

}  // namespace corrie::serve
