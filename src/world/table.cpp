#include "corrie/table.hpp"

#include <algorithm>

#include "core/fields.hpp"
#include "corrie/pieces.hpp"
#include "corrie/world.hpp"
#include "ecs/store.hpp"
#include "world/condition.hpp"
#include "world/rows.hpp"

namespace corrie {
namespace {

// Calls visit(name, type, offset) for each field that is not itself made of fields.
template <class Visit>
void for_each_leaf(const std::string& name, const Type& type, std::size_t offset, Visit visit) {
  if (type.fields.empty()) visit(name, type, offset);
  for (const Field& field : type.fields) {
    for_each_leaf(type.form == Form::single ? name : name + "." + field.name, *field.type,
                  offset + field.offset, visit);
  }
}

Value::Table identity(const Rows& rows, Entity entity) {
  const std::string_view name = rows.entities.name_of(entity);
  const detail::Flavour* const flavour = rows.flavour_of(entity);
  return {{"id", entity.id()},
          {"name", name.empty() ? Value() : Value(name)},
          {"flavour", flavour == nullptr ? Value() : Value(flavour->name)},
          {"realm", rows.realm_name(entity)}};
}

}  // namespace

EntityTable::EntityTable(const World& world, const EntityFilter& selection)
    : entities_(world.entities()), flavours_(world.flavours()) {
  const Rows rows = {entities_, flavours_, realm_names_};
  const Schema& schema = entities_.schema();
  std::vector<const Definition*> required;
  required.reserve(selection.with.size());
  for (const std::string& name : selection.with) required.push_back(&schema[name]);
  for (const RealmId id : world.realms())
    realm_names_.try_emplace(id.index, world.realm(id).name());
  const Condition meets = parse_condition(selection.where, rows);

  Query query = std::as_const(entities_).query();
  if (!selection.realm.empty()) query.in(world.realm(selection.realm).id());
  query.each([&](Entity entity) {
    const auto has = [&](const Definition* part) { return rows.find(entity, *part) != nullptr; };
    if (std::ranges::all_of(required, has) && meets(entity)) rows_.push_back(entity);
  });
  std::ranges::sort(rows_);

  for (const std::string_view name : part_names(schema)) {
    const Definition* const part = &schema[name];
    const auto has = [&](Entity entity) { return rows.find(entity, *part) != nullptr; };
    // These are shown only if they are asked for.
    const bool bulky = part->type == type_of<Robot>() || part->type == type_of<PieceVoxels>();
    if (std::ranges::count(required, part) > 0 || (!bulky && std::ranges::any_of(rows_, has))) {
      shown_.push_back(part);
    }
  }
}

Value EntityTable::row(std::size_t row) const {
  const Rows rows = {entities_, flavours_, realm_names_};
  const Symbols symbols = catalogue_of(flavours_).symbols();
  Value::Table members = identity(rows, entity(row));
  for (const Definition* part : shown_) {
    const void* const value = rows.find(entity(row), *part);
    if (value != nullptr) members.push_back({part->name(), to_value(*part->type, value, symbols)});
  }
  return members;
}

std::vector<std::string> EntityTable::columns() const {
  std::vector<std::string> names = {"id", "name", "flavour", "realm"};
  for (const Definition* part : shown_) {
    for_each_leaf(
        part->name(), *part->type, 0,
        [&](const std::string& name, const Type&, std::size_t) { names.push_back(name); });
  }
  return names;
}

std::vector<Value> EntityTable::cells(std::size_t row) const {
  const Rows rows = {entities_, flavours_, realm_names_};
  const Symbols symbols = catalogue_of(flavours_).symbols();
  std::vector<Value> all;
  for (Value::Member& member : identity(rows, entity(row))) all.push_back(std::move(member.value));
  for (const Definition* part : shown_) {
    const void* const value = rows.find(entity(row), *part);
    for_each_leaf({}, *part->type, 0,
                  [&](const std::string&, const Type& type, std::size_t offset) {
                    if (value == nullptr) {
                      all.emplace_back();
                    } else if (type.kind == Type::Kind::record) {
                      all.emplace_back(true);  // a tag, which has no fields
                    } else {
                      all.push_back(to_value(type, offset_by(value, offset), symbols));
                    }
                  });
  }
  return all;
}

std::vector<EventRow> recent_events(const World& world, RealmIndex realm) {
  const detail::Store& store = store_of(world.entities());
  store.require_realm(realm);
  if (realm >= store.realms.size() || store.realms[realm].events.empty()) return {};
  const Symbols symbols = catalogue_of(world.flavours()).symbols();
  const detail::Stamp oldest = detail::stamp_of(store.tick() - 1, 1);
  std::vector<EventRow> rows;
  store.realms[realm].events.for_each([&](const Type& type, const void* event, detail::Stamp sent) {
    if (sent >= oldest) rows.push_back({type.name, to_value(type, event, symbols)});
  });
  return rows;
}

}  // namespace corrie
