#include <fmt/format.h>

#include <algorithm>

#include "core/binary.hpp"
#include "ecs/store.hpp"
#include "flavour/catalogue.hpp"
#include "flavour/spawn.hpp"
#include "world/checks.hpp"
#include "world/entity_commands.hpp"

namespace corrie {
namespace {

// The waiting commands that will have landed.
struct Earlier {
  Schedule::Entries::const_iterator first, last;

  [[nodiscard]] auto begin() const { return first; }
  [[nodiscard]] auto end() const { return last; }
};

// Reads a command's keys with stand-ins for what they name, and hashes what it reads.
class Rehearsal {
 public:
  Rehearsal(Schedule::Entry& entry, std::uint64_t tick, const Population& population,
            const Schedule& waiting)
      : entry_(entry),
        population_(population),
        earlier_{waiting.entries().begin(), waiting.entries().upper_bound(tick)},
        keys_(entry.keys, std::string(op_of(entry.action))) {}

  void run() {
    const bool of_an_entity = !flavour_made_by(entry_.action) &&
                              !std::holds_alternative<SetFlavour>(entry_.action) &&
                              !std::holds_alternative<DeleteFlavour>(entry_.action);
    if (const auto key = keys_.find("entity")) hasher_.add(entity(*key).id());
    if (const auto key = keys_.find("flavour"); key && !(of_an_entity && key->string().empty())) {
      flavour(*key);
    }
    if (const auto key = keys_.find("remove")) {
      for (const Reader& name : key->items()) read_component_name(name, schema());
    }
    if (const auto key = keys_.find("values")) {
      read_values(key->renamed("the values of " + keys_.name()), of_an_entity);
    }
    for (const char* key : {"flavour", "remove", "keep_values", "unset"})
      add(entry_.keys.find(key));
    if (const Value* const impulse = entry_.keys.find("impulse")) add(impulse);
    if (!of_an_entity) add(entry_.keys.find("name"));
    if (is_about_life(entry_.action)) read_life_keys();
    entry_.meaning = hasher_.result();
  }

 private:
  [[nodiscard]] const Schema& schema() const { return population_.entities.schema(); }

  void add(const Value* value) {
    std::string bytes;
    encode(value != nullptr ? *value : Value(), bytes);
    hasher_.add_all(bytes);
  }

  void read_life_keys() {
    for (const auto& [key, value] : *entry_.keys.get_if<Value::Table>()) {
      if (key == "target" && !value.is_null()) {
        hasher_.add(entity(keys_[key]).id());
      } else if (key != "entity") {
        add(&value);
      }
    }
  }

  // In order of name, so that the order in which they were written does not count.
  void read_values(const Reader& values, bool of_an_entity) {
    Symbols symbols = {.flavour = [this](const Reader& name) { return flavour(name); }};
    Names names = part_names(schema());
    if (of_an_entity) {
      symbols.entity = [this](const Reader& name) { return entity(name); };
      static_cast<void>(Overrides(values, schema(), symbols));
    } else {
      read_lineage(values, names);
    }
    std::ranges::sort(names);
    for (const std::string_view name : names) {
      const auto given = values.find(name);
      if (!given) continue;
      const Definition& definition = schema()[name];
      Parts parts;
      parts.read(definition, *given, symbols);
      const Value fields =
          given_fields(*definition.type, parts.begin()->value.get(), given->value());
      hasher_.add(definition.key);
      add(&fields);
    }
  }

  void read_lineage(const Reader& values, const Names& parts) {
    Names keys = parts;
    keys.insert(keys.end(), {"base", "without"});
    values.allow(keys);
    if (const auto base = values.find("base")) flavour(*base);
    if (const auto without = values.find("without")) {
      for (const Reader& name : without->items())
        static_cast<void>(name.choice(parts, "component"));
    }
    add(values.value().find("base"));
    add(values.value().find("without"));
  }

  // Its id may change before the command lands, so it is hashed by its name.
  FlavourId flavour(const Reader& given) {
    const std::string& name = given.string();
    if (!population_.flavours.find(name)) {
      Names names = catalogue_of(population_.flavours).names();
      if (const auto own = flavour_made_by(entry_.action)) names.push_back(*own);
      for (const auto& waiting : earlier_) {
        if (const auto made = flavour_made_by(waiting.second.action)) names.push_back(*made);
      }
      static_cast<void>(given.choice(names, "flavour"));
    }
    hasher_.add_all(name);
    entry_.flavours.push_back(name);
    return {static_cast<std::uint32_t>(entry_.flavours.size())};
  }

  // A name must not reach the hash, so one that is yet to be spawned stands for its place in line.
  [[nodiscard]] Entity entity(const Reader& given) const {
    const auto* const name = given.value().get_if<std::string>();
    if (name == nullptr) return read_entity_id(given);
    if (const Entity found = population_.entities.named(*name)) return found;
    Names names;
    for (const auto& waiting : earlier_) {
      const auto* const spawn = std::get_if<Spawn>(&waiting.second.action);
      if (spawn == nullptr) continue;
      names.emplace_back(spawn->name);
      if (!name->empty() && spawn->name == *name) return Entity(names.size() << Entity::index_bits);
    }
    std::erase(names, "");
    for (const auto& known : store_of(population_.entities).names->entities) {
      names.emplace_back(known.first);
    }
    given.fail(fmt::format("{} names {}, and there will be no such entity by then{}", given.name(),
                           quote(*name), suggestion(*name, names)));
  }

  Schedule::Entry& entry_;
  const Population& population_;
  Earlier earlier_;
  Reader keys_;
  Hasher hasher_;
};

}  // namespace

void rehearse(Schedule::Entry& entry, std::uint64_t tick, const Population& population,
              const Schedule& waiting) {
  Rehearsal(entry, tick, population, waiting).run();
}

}  // namespace corrie
