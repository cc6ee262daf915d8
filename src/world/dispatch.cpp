#include "world/dispatch.hpp"

#include <fmt/format.h>

#include "core/binary.hpp"
#include "core/fields.hpp"
#include "core/reader.hpp"
#include "world/bodies_stage.hpp"
#include "world/checks.hpp"
#include "world/entity_commands.hpp"
#include "world/life_commands.hpp"
#include "world/own_commands.hpp"
#include "world/pieces_stage.hpp"
#include "world/realm_commands.hpp"
#include "world/realm_keys.hpp"
#include "world/streaming_stage.hpp"

namespace corrie {
namespace {

void number_source(WorldState& state, Action& action) {
  std::visit(
      [&](auto& source) {
        if constexpr (requires { source.rate; }) {
          if (source.name.empty()) return;
          if (!state.source_numbers)
            state.source_numbers = decltype(state.source_numbers)(std::in_place);
          auto& numbers = state.source_numbers.write();
          source.name =
              std::to_string(numbers.try_emplace(source.name, numbers.size()).first->second);
        }
      },
      action);
}

// What a realm's name stands for, since its spelling must not reach the hash: its id, or else the
// place in line of the command that will have opened it by the time that this one lands.
Hash meaning_of(const WorldState& state, const Command& command, std::string_view key,
                const std::string& name) {
  if (const auto index = state.realms.find(name))
    return Hasher().add(state.realms.id_of(*index)).result();
  Names known;
  for (const auto& [tick, entry] : state.schedule.entries()) {
    if (!command.tick || tick > *command.tick) break;
    const auto* const open = std::get_if<OpenRealm>(&entry.action);
    if (open == nullptr) continue;
    known.emplace_back(open->options.name);
    if (!name.empty() && known.back() == name) return known.size();
  }
  std::erase(known, "");
  for (const std::string_view open : state.realms.names()) known.push_back(open);
  refuse_key(command, key,
             fmt::format("unknown realm {} in {}{}", quote(name), op_of(command.action),
                         suggestion(name, known)));
}

// To open a realm concerns no other, and the log does not keep one that such a command names.
std::string realm_of(const Command& command) {
  return std::holds_alternative<OpenRealm>(command.action) ? "main" : command.realm;
}

// Also makes sure that each realm that the command names exists, or will.
Hash meaning_of_realms(const WorldState& state, const Command& command) {
  Hasher hasher;
  const auto add = [&](std::string_view key, const std::string& name) {
    hasher.add_all(key).add(meaning_of(state, command, key, name));
  };
  add("realm", realm_of(command));
  if (const auto* const teleport = std::get_if<Teleport>(&command.action)) add("to", teleport->to);
  if (const auto* const reset = std::get_if<ResetRealm>(&command.action)) {
    if (!reset->like.empty()) add("like", reset->like);
  }
  if (const auto* const open = std::get_if<OpenRealm>(&command.action)) {
    if (!open->options.like.empty()) add("like", open->options.like);
    if (!open->options.parent.empty()) add("parent", open->options.parent);
  }
  return hasher.result();
}

Hash meaning_of_keys(const Action& action) {
  Value keys = realm_keys(action);
  std::erase_if(*keys.get_if<Value::Table>(), [](const Value::Member& member) {
    const Names names = {"entity", "to", "name", "like", "parent"};
    return std::ranges::count(names, member.key) > 0;
  });
  std::string bytes;
  encode(keys, bytes);
  return Hasher().add_all(bytes).result();
}

// All that can be known of a command without carrying it out.
void check_now(const WorldState& state, const Command& command) {
  if (const auto* const call = std::get_if<Call>(&command.action)) {
    require_defined(state.own_commands, *call, place_of(command));
  }
  const std::optional<RealmIndex> index = state.realms.find(command.realm);
  if ((is_about_land(command.action) || is_about_life(command.action)) && index)
    check(command, state.realms[*index].realm->terrain());
  citing(place_of(command), command.action, [&] { check_realm_command(state.realms, command); });
}

Vec3 birthplace(const Spawn& spawn, const Flavours& flavours) {
  if (spawn.position) return *spawn.position;
  const Value* const given = spawn.values.find("position");
  const FlavourId flavour = flavours.find(spawn.flavour);
  const Position* const initial = flavour ? flavours.get<Position>(flavour) : nullptr;
  Position position = initial != nullptr ? *initial : Position();
  if (given != nullptr && !given->is_null()) {
    read_fields(*type_of<Position>(), &position, Reader(*given, R"("position")"));
  }
  return position;
}

Outcome perform_alone(World& world, const Schedule::Entry& entry) {
  if (const auto* const call = std::get_if<Call>(&entry.action)) {
    carry_out(world, *call, entry.realm, entry.place);
    return {};
  }
  WorldState& state = state_of(world);
  const RealmIndex index = *state.realms.find(entry.realm);
  if (is_about_life(entry.action)) {
    return with_columns(state, index, entry, [&] { return carry_out_life(entry, index, state); });
  }
  Entities& entities = state.population.entities;
  const auto check_arrival = [&](RealmIndex realm, FunctionRef<std::optional<Vec3>()> position) {
    if (!state.realms[realm].charter->bounds) return;
    citing(entry.place, entry.action, [&] { check_entry(state.realms[realm], position()); });
  };
  if (const auto* const spawn = std::get_if<Spawn>(&entry.action)) {
    check_arrival(index, [&] { return birthplace(*spawn, state.population.flavours); });
  }
  if (is_about_entities(entry.action)) {
    return carry_out(entry, index, state.population, state.schedule);
  }
  if (const auto* const teleport = std::get_if<Teleport>(&entry.action)) {
    const Entity entity = find_entity(entities, Reader(entry.keys, "teleport")["entity"]);
    const RealmIndex to = state.realms.named(teleport->to);
    const Position* const own = entities.get<Position>(entity);
    if (own != nullptr) check_arrival(to, [&] { return teleport->position.value_or(*own); });
    relocate(entities, entity, to, teleport->position);
    wake(state, to);
    return {};
  }
  Outcome outcome;
  citing(entry.place, entry.action, [&] {
    if (is_about_realms(entry.action)) {
      outcome = carry_out(entry.action, index, state);
      return;
    }
    state.realms.write(index).catch_up(state.tick(), state.jobs);
    perform_on_land(state, index, entry.action);
    reach_pieces(state, index, entry.action);
  });
  return outcome;
}

Outcome perform(World& world, const Schedule::Entry& entry) {
  WorldState& state = state_of(world);
  return with_bodies(state, entry, state.realms.find(entry.realm).value_or(0),
                     [&] { return perform_alone(world, entry); });
}

}  // namespace

Outcome give(World& world, const Command& command) {
  WorldState& state = state_of(world);
  Schedule::Entry entry = {.action = command.action,
                           .realm = realm_of(command),
                           .place = place_of(command),
                           .realm_meaning = meaning_of_realms(state, command)};
  if (command.tick && *command.tick < state.tick()) {
    refuse_key(command, "tick",
               fmt::format("{} is for tick {}, and the clock is already at {}",
                           op_of(command.action), *command.tick, state.tick()));
  }
  check_now(state, command);
  if (is_about_entities(entry.action) || std::holds_alternative<Teleport>(entry.action)) {
    entry.keys = keys_of(command);
    if (command.tick) rehearse(entry, *command.tick, state.population, state.schedule);
  }
  number_source(state, entry.action);
  if (!command.tick) {
    Outcome outcome = perform(world, entry);
    remove_closed(state);
    return outcome;
  }
  if (is_about_realms(entry.action)) {
    entry.meaning = Hasher().add(entry.meaning, meaning_of_keys(entry.action)).result();
  }
  state.schedule.add(*command.tick, std::move(entry));
  return {};
}

void land_commands(World& world) {
  WorldState& state = state_of(world);
  while (const auto due = state.schedule.take(state.tick())) {
    Command command = {.action = due->action, .realm = due->realm};
    command.source.set_place(due->place);
    static_cast<void>(meaning_of_realms(state, command));
    check_now(state, command);
    perform(world, *due);
    remove_closed(state);
  }
}

}  // namespace corrie
