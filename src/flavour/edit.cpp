#include "flavour/edit.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/fields.hpp"
#include "ecs/store.hpp"
#include "flavour/catalogue.hpp"

namespace corrie {
namespace {

using detail::Draft;

// A list-like record that is given as a table, such as position = { y = 2 }, keeps its other items.
void merge(const Type& type, Value& old, const Value& given) {
  if (type.form == Form::single) return merge(*type.fields.front().type, old, given);
  const auto* const members = given.get_if<Value::Table>();
  if (is_keyed(type) && members != nullptr && old.get_if<Value::Table>() != nullptr) {
    for (const Value::Member& member : *members)
      merge(*type.element, old[member.key], member.value);
    return;
  }
  auto* const items = old.get_if<Value::Array>();
  const bool has_fields = items != nullptr || old.get_if<Value::Table>() != nullptr;
  if (type.kind != Type::Kind::record || members == nullptr || !has_fields) {
    old = given;
    return;
  }
  for (const Value::Member& member : *members) {
    if (member.value.is_null()) continue;
    const auto field = std::ranges::find(type.fields, member.key, &Field::name);
    if (field == type.fields.end()) {
      old = given;  // for the reader to refuse
      return;
    }
    Value& target = items != nullptr ? items->at(field - type.fields.begin()) : old[member.key];
    merge(*field->type, target, member.value);
  }
}

bool erase_path(Value& table, std::string_view path) {
  const std::size_t dot = path.find('.');
  const std::string_view key = path.substr(0, dot);
  if (table.find(key) == nullptr) return false;
  if (dot != std::string_view::npos) return erase_path(table[key], path.substr(dot + 1));
  std::erase_if(*table.get_if<Value::Table>(), [&](const auto& entry) { return entry.key == key; });
  return true;
}

// Whether a value holds an id from `first` to `last`.
bool refers(const Type& type, const void* value, std::uint32_t first, std::uint32_t last) {
  bool found = false;
  for_each_flavour_id(type, value, [&](const FlavourId& id) {
    found = found || (id.number >= first && id.number <= last);
  });
  return found;
}

// Calls visit(definition, entity, value) for each component that can hold a FlavourId.
template <class Visit>
void for_each_holder(const Entities& entities, Visit visit) {
  for (const Definition& definition : entities.schema().definitions()) {
    if (!definition.is_component() || !mentions(*definition.type, Type::Kind::flavour)) continue;
    entities.query().with(*definition.type).each([&](Entity entity) {
      visit(definition, entity, entities.get(entity, *definition.type));
    });
  }
}

std::vector<std::string> users_of(const Flavours& flavours, FlavourId id,
                                  const Entities& entities) {
  const auto uses = [id](const Type& type, const void* value) {
    return refers(type, value, id.number, id.number);
  };
  std::vector<std::string> users;
  for (const auto& other : catalogue_of(flavours).flavours) {
    if (other->name == flavours.name(id)) continue;
    if (other->base == id) {
      users.push_back("the base of flavour " + quote(other->name));
      continue;
    }
    for (const Part& part : other->parts) {
      if (!uses(*part.type, part.value.get())) continue;
      users.push_back(fmt::format("{} of flavour {}", quote(part.type->name), quote(other->name)));
    }
  }
  for_each_holder(entities, [&](const Definition& held, Entity entity, const void* value) {
    if (!uses(*held.type, value)) return;
    const std::string_view name = entities.name_of(entity);
    const std::string who = "entity " + (name.empty() ? std::to_string(entity.id()) : quote(name));
    users.push_back(held.type == type_of<FlavourId>() ? who : quote(held.name()) + " of " + who);
  });
  for (const detail::RealmRecord& realm : store_of(entities).realms) {
    realm.events.for_each([&](const Type& type, const void* event, detail::Stamp /*sent*/) {
      if (uses(type, event)) users.push_back("an event " + quote(type.name));
    });
  }
  return users;
}

void renumber_after(FlavourId gone, Entities& entities) {
  const auto renumber = [gone](const Type& type, void* value) {
    for_each_flavour_id(type, value, [gone](const FlavourId& id) {
      if (id.number > gone.number) --const_cast<FlavourId&>(id).number;
    });
  };
  std::vector<std::pair<const Definition*, Entity>> holders;
  for_each_holder(entities, [&](const Definition& held, Entity entity, const void* value) {
    if (refers(*held.type, value, gone.number, UINT32_MAX)) holders.emplace_back(&held, entity);
  });
  detail::Store& store = store_of(entities);
  for (const auto& [held, entity] : holders) {
    const auto [column, row] = store.find_writable(entity, *held);
    renumber(*held->type, column->values.at(row));
  }
  for (RealmIndex index = 0; index < store.realms.size(); ++index) {
    if (!store.realms[index].events.empty()) store.realm(index).events.rewrite(renumber);
  }
}

}  // namespace

Flavours with_new(const Flavours& flavours, const Schema& schema, std::string name,
                  Value definition) {
  std::vector<Draft> drafts = catalogue_of(flavours).drafts();
  drafts.push_back({std::move(name), std::move(definition)});
  return flatten(schema, drafts);
}

Flavours with_copy(const Flavours& flavours, const Schema& schema, FlavourId original,
                   std::string name) {
  Value definition = flavours.definition(original);
  definition.set_place({});
  std::vector<Draft> drafts = catalogue_of(flavours).drafts();
  drafts.push_back({std::move(name), std::move(definition), drafts[original.number - 1].former});
  return flatten(schema, drafts);
}

Flavours with_changes(const Flavours& flavours, const Schema& schema, FlavourId flavour,
                      const Value& values, std::span<const std::string> unset) {
  const std::string heading = detail::heading_of(flavours.name(flavour));
  std::vector<Draft> drafts = catalogue_of(flavours).drafts();
  Draft& draft = drafts[flavour.number - 1];
  draft.unchanged = false;
  draft.definition.set_place(values.place());
  for (const std::string& path : unset) {
    if (erase_path(draft.definition, path)) continue;
    fail_at(values.place(), fmt::format("{} does not set {}", heading, quote(path)));
  }
  for (const Reader& given : Reader(values, "the values for " + heading).members()) {
    if (given.value().is_null()) continue;
    Value& old = draft.definition[given.key()];
    if (const Definition* const part = schema.find(given.key())) {
      merge(*part->type, old, given.value());
    } else {
      old = given.value();
    }
  }
  return flatten(schema, drafts);
}

Flavours without(const Flavours& flavours, FlavourId flavour, Entities& entities,
                 std::vector<std::string> other_users) {
  std::vector<std::string> users = users_of(flavours, flavour, entities);
  std::ranges::move(other_users, std::back_inserter(users));
  if (!users.empty()) {
    constexpr std::size_t listed = 8;
    const std::size_t more = users.size() - std::min(listed, users.size());
    users.resize(users.size() - more);
    throw Error(fmt::format("flavour {} cannot be deleted; it is used by {}{}",
                            quote(flavours.name(flavour)), fmt::join(users, ", "),
                            more > 0 ? fmt::format(" and {} more", more) : ""));
  }
  std::vector<Draft> drafts = catalogue_of(flavours).drafts();
  drafts.erase(drafts.begin() + flavour.number - 1);
  for (Draft& draft : drafts) draft.unchanged = false;
  Flavours rest = flatten(entities.schema(), drafts);
  renumber_after(flavour, entities);
  return rest;
}

}  // namespace corrie
