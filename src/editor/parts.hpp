// Entities and flavours as tables of values, and the changes that an author makes to them.
#pragma once

#include <string>
#include <string_view>

#include "core/function_ref.hpp"
#include "corrie/world.hpp"
#include "editor/change.hpp"

namespace corrie::editor {

// Null and empty for an entity that has no flavour.
FlavourId flavour_of(const World& world, Entity entity);
std::string flavour_name_of(const World& world, Entity entity);
// Its name, or else its flavour's and its number.
std::string title_of(const World& world, Entity entity);

// A path is a part and its fields, as in "health.max".
const Value* value_at(const Value& table, std::string_view path);
// A table that has nothing but that.
Value table_with(std::string_view path, Value value);

Value value_of(const World& world, const Type& type, const void* value);
Value default_of(const World& world, const TypePtr& type);
// Whether the engine keeps it up to date, so that a copy of the entity is better without it.
bool is_derived(const Definition& part);
// Those of its components that a new entity of its flavour would not have just so. Entities that
// they name, and that are gone, become none.
Value own_values_of(const World& world, Entity entity);
// Visits each entity's id in a value of that type.
void for_each_entity_in(const Type& type, Value& value, FunctionRef<void(Value&)> visit);

// The stem, or else that with a number after it.
std::string free_flavour_name(const Flavours& flavours, const std::string& stem);
// Whether the flavour itself sets that, such as "health.max", rather than inherit it.
bool sets(const Flavours& flavours, FlavourId flavour, std::string_view path);

Change derive_flavour(const std::string& base, const std::string& name);
// For a flavour of that name, which is derived from the one that it has.
Change give_own_flavour(const World& world, Entity entity, const std::string& name);
Change add_part(const World& world, FlavourId flavour, const Definition& part);
Change remove_part(const Flavours& flavours, FlavourId flavour, const std::string& part);

// So that it rests on the ground at that point.
Change place_entity(const RealmView& realm, const std::string& flavour, Vec3 ground,
                    const std::string& name = "");
Change duplicate(const World& world, Entity entity);

}  // namespace corrie::editor
