#include "world/saving.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "ecs/snapshot.hpp"
#include "ecs/store.hpp"
#include "flavour/migration.hpp"
#include "world/absent_columns.hpp"
#include "world/checks.hpp"
#include "world/command_writer.hpp"
#include "world/entity_commands.hpp"
#include "world/saving_realms.hpp"
#include "world/state.hpp"

namespace corrie {
namespace {

Value list_of(const std::vector<std::string>& names) {
  return Value::Array(names.begin(), names.end());
}

std::vector<std::string> read_names(const Reader& list) {
  std::vector<std::string> names;
  for (const Reader& name : list.items()) names.push_back(name.string());
  return names;
}

Value entities_page(const Entities& entities, Saver& saver) {
  return save_entities(entities, [&](Hash name, FunctionRef<std::string()> bytes) {
    saver.keep("entities", name, [&] { return Value(bytes()); });
  });
}

Value schedule_page(const WorldState& state) {
  Value::Array waiting;
  for (const auto& [tick, entry] : state.schedule.entries()) {
    waiting.push_back({{"command", to_value(Command{entry.action, tick, entry.realm})},
                       {"origin", to_string(entry.place)},
                       {"meaning", pack_bits(entry.meaning)},
                       {"realm_meaning", pack_bits(entry.realm_meaning)},
                       {"flavours", list_of(entry.flavours)}});
  }
  Value::Table sources;
  if (state.source_numbers) {
    for (const auto& [name, number] : *state.source_numbers) sources.push_back({name, number});
  }
  return {{"waiting", std::move(waiting)}, {"source_numbers", std::move(sources)}};
}

Value about(const World& world) {
  const History& history = state_of(world).history;
  const RealmCounts realms = world.realm_counts();
  return {{"tick", world.tick()},
          {"hash", fmt::format("{:016x}", world.hash())},
          {"size", world.size()},
          {"realms", realms.active + realms.simulated + realms.dormant + realms.closing},
          {"entities", world.entities().size()},
          {"earliest", world.earliest_tick()},
          {"commands", has_history(world) ? history.log.commands() : 0},
          {"systems", list_of(history.systems)}};
}

Value root_page(const World& world, Saver& saver) {
  const WorldState& state = state_of(world);
  Value sections = {
      {"about", about(world)},
      {"realms", save_realms(state.realms, saver)},
      {"entities", saver.keep([&] { return entities_page(world.entities(), saver); })},
      {"flavours", saver.keep([&] { return world.flavours().to_value(); })},
      {"schedule", saver.keep([&] { return schedule_page(state); })},
      {"notes", saver.keep([&] { return world.notes(); })}};
  if (has_history(world)) {
    sections["history"] = saver.keep([&]() -> Value {
      const World& origin = *state.history.snapshots.front();
      return {{"origin", saver.keep([&] { return root_page(origin, saver); })},
              {"log", state.history.log.save(saver)},
              {"systems", list_of(state.history.systems)},
              {"origin_systems", list_of(state_of(origin).history.systems)},
              {"rules", state_of(origin).history.rules}};
    });
  }
  state.unknown.save(sections, saver);
  return sections;
}

class Restoration {
 public:
  Restoration(const Archive& archive, const Schema& schema, int threads,
              std::shared_ptr<Vault> vault)
      : loader_(archive), schema_(&schema), blank_(WorldOptions{.threads = threads}) {
    state_of(blank_).vault = std::move(vault);
  }

  World whole(Hash root) {
    const Value page = loader_.fetch(root);
    const Reader sections(page, "the world");
    World world = present(sections);
    if (const auto link = sections.find("history")) {
      loader_.load(*link, [&](const Reader& history) { load_history(history, world); });
    }
    return world;
  }

 private:
  [[nodiscard]] Value section(const Reader& sections, std::string_view name) const {
    const auto link = sections.find(name);
    return link ? loader_.fetch(unpack_bits(*link)) : Value();
  }

  World present(const Reader& sections) {
    const Value index_page = section(sections, "entities");
    const std::string& index = Reader(index_page, "the index of entities").string();
    const StoredTypes types = stored_types(index);
    Population population = {entities(index)};
    population.flavours =
        flavours(section(sections, "flavours"), types, population.entities.schema());

    Realms realms(load_realms(sections["realms"], loader_, jobs_, state_of(blank_).vault),
                  population.entities);
    World world = blank_;
    state_of(world).population = std::move(population);
    state_of(world).realms = std::move(realms);
    if (Value notes = section(sections, "notes"); !notes.is_null()) {
      state_of(world).notes.write() = std::move(notes);
    }
    check_clocks(state_of(world));
    if (const Value schedule = section(sections, "schedule"); !schedule.is_null()) {
      load_schedule(Reader(schedule, "the schedule"), types, state_of(world));
    }
    state_of(world).unknown = {
        sections,
        {"about", "realms", "entities", "flavours", "schedule", "notes", "history"},
        loader_};
    return world;
  }

  [[nodiscard]] Entities entities(std::string_view index) const {
    const auto fetch = [&](Hash name) {
      const Value page = loader_.fetch(page_name("entities", name));
      return Reader(page, "a page of entities").string();
    };
    Entities loaded = load_entities(index, fetch, *schema_);
    store_of(loaded).jobs = jobs_;
    return loaded;
  }

  static Flavours flavours(Value table, const StoredTypes& types, const Schema& schema) {
    if (auto* const all = table.get_if<Value::Table>()) {
      for (Value::Member& flavour : *all) migrate(flavour.value, types, schema);
    }
    return {schema, table};
  }

  // A realm that lagged by more would spend the first tick in catching up.
  static void check_clocks(const WorldState& state) {
    const std::uint64_t now = state.tick();
    for (RealmIndex index = 0; index < state.realms.slot_count(); ++index) {
      if (!state.realms[index].in_use()) continue;
      const Pace& pace = state.realms[index].pace;
      require_sound(std::max({pace.resumed, pace.visited, pace.stepped, pace.watched}) <= now &&
                        (pace.dormant || now - pace.stepped <= 2 * RealmOptions::max_divisor),
                    "the clock of a realm");
    }
  }

  static void load_schedule(const Reader& page, const StoredTypes& types, WorldState& state) {
    for (const Reader& waiting : page["waiting"].items()) {
      Value keys = waiting["command"].value();
      if (keys.find("values") != nullptr && is_about_entities(Command::from(keys).action)) {
        migrate(keys["values"], types, state.population.entities.schema());
      }
      Command command = Command::from(keys);
      command.origin = waiting["origin"].string();
      require_sound(command.tick >= state.tick(), "a command that waits");
      const bool has_keys =
          is_about_entities(command.action) || std::holds_alternative<Teleport>(command.action);
      state.schedule.add(*command.tick, {.action = command.action,
                                         .realm = command.realm,
                                         .place = place_of(command),
                                         .realm_meaning = unpack_bits(waiting["realm_meaning"]),
                                         .keys = has_keys ? keys_of(command) : Value(),
                                         .meaning = unpack_bits(waiting["meaning"]),
                                         .flavours = read_names(waiting["flavours"])});
    }
    for (const Reader& source : page["source_numbers"].members()) {
      if (!state.source_numbers)
        state.source_numbers = decltype(state.source_numbers)(std::in_place);
      state.source_numbers.write()[source.key()] = source.integer(0);
    }
  }

  // The world as loaded is a snapshot too, so what follows can be rewound without the older log.
  void load_history(const Reader& page, World& world) {
    auto origin = std::make_shared<World>(
        loader_.load(page["origin"], [&](const Reader& sections) { return present(sections); }));
    require_sound(origin->tick() <= world.tick(), "the start of the log");
    History& start = state_of(*origin).history;
    if (const auto systems = page.find("origin_systems")) start.systems = read_names(*systems);
    const auto rules = page.find("rules");
    start.rules = rules ? rules->integer(1) : 1;
    History& history = state_of(world).history;
    history.snapshots = {std::move(origin)};
    history.log = Log::load(page["log"], loader_);
    history.systems = read_names(page["systems"]);
    take_snapshot(world);
    store_of(world.entities()).sealed = true;
  }

  Loader loader_;
  const Schema* schema_;
  World blank_;
  Jobs jobs_ = state_of(blank_).jobs;
};

}  // namespace

Hash archive_world(const World& world, Archive& archive) {
  if (state_of(world).history.busy.set)
    throw Error("a world cannot be saved during a tick or a command");
  Saver saver(archive);
  const Value root = saver.keep([&] { return root_page(world, saver); });
  return unpack_bits(Reader(root, "the root"));
}

World restore_world(const Archive& archive, Hash root, const Schema& schema, int threads,
                    std::shared_ptr<Vault> vault) {
  try {
    return Restoration(archive, schema, threads, std::move(vault)).whole(root);
  } catch (const std::out_of_range&) {
    throw Error("a part of the world refers to one that is not there");
  }
}

void audit_columns(const World& world) {
  const WorldState& state = state_of(world);
  for (const RealmId id : world.realms()) audit_stored(*state.realms.at(id).realm, state.jobs);
}

Value about_world(const Archive& archive, Hash root) {
  const Value sections = Loader(archive).fetch(root);
  return Reader(sections, "the world")["about"].value();
}

}  // namespace corrie
