#include "flavour/migration.hpp"

#include <algorithm>

#include "core/description.hpp"

namespace corrie {
namespace {

const Field* field_of(const Type& type, std::string_view name) {
  const auto found = std::ranges::find(type.fields, name, &Field::name);
  return found != type.fields.end() ? &*found : nullptr;
}

// Whichever form a record was written in.
Value::Table by_name(const Value& given, const Type& type) {
  if (type.form == Form::single) return {{type.fields.front().name, given}};
  if (const auto* members = given.get_if<Value::Table>()) return *members;
  Value::Table members;
  if (const auto* items = given.get_if<Value::Array>()) {
    for (std::size_t at = 0; at < std::min(items->size(), type.fields.size()); ++at) {
      members.push_back({type.fields[at].name, (*items)[at]});
    }
  }
  return members;
}

Value migrated(const Value& given, const Type& then, const Type& now) {
  if (const auto* items = given.get_if<Value::Array>(); items && then.element && now.element) {
    Value::Array fresh;
    for (const Value& item : *items) fresh.push_back(migrated(item, *then.element, *now.element));
    return fresh;
  }
  if (given.is_null() || then.kind != Type::Kind::record || now.kind != Type::Kind::record) {
    return given;
  }
  Value fields = Value::table();
  for (const auto& [name, value] : by_name(given, then)) {
    const Field* const old = field_of(then, name);
    const Field* const current = field_of(now, name);
    if (old != nullptr && current != nullptr)
      fields[name] = migrated(value, *old->type, *current->type);
  }
  return now.form == Form::single ? fields[now.fields.front().name] : fields;
}

}  // namespace

void migrate(Value& values, const StoredTypes& then, const Schema& now) {
  auto* const members = values.get_if<Value::Table>();
  if (members == nullptr) return;
  for (auto& [name, given] : *members) {
    const auto old = then.find(name);
    const Definition* const current = now.find(name);
    if (old == then.end() || current == nullptr) continue;
    if (description_of(*old->second) != description_of(*current->type)) {
      given = migrated(given, *old->second, *current->type);
    }
  }
}

}  // namespace corrie
