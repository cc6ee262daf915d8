#include "flavour/parts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace corrie {
namespace {

// People write [0, 0.707, 0, 0.707]. One that is as near to length 1 as doubles get is left alone,
// so that a rotation reads back as it was written out.
void normalise(Rotation& q, const Reader& given) {
  const double length = std::sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
  if (std::abs(length - 1) > 0.02) given.must_be("a quaternion [x, y, z, w] of length 1");
  if (std::abs(length - 1) > 1e-12) q = {q.x / length, q.y / length, q.z / length, q.w / length};
}

}  // namespace

const Part* Parts::find(std::uint32_t id) const {
  const auto at = std::ranges::lower_bound(all_, id, {}, &Part::id);
  return at != all_.end() && at->id == id ? &*at : nullptr;
}

void Parts::put(Part part) {
  const auto at = std::ranges::lower_bound(all_, part.id, {}, &Part::id);
  if (at != all_.end() && at->id == part.id) {
    *at = std::move(part);
  } else {
    all_.insert(at, std::move(part));
  }
}

void Parts::erase(std::uint32_t id) {
  std::erase_if(all_, [id](const Part& part) { return part.id == id; });
}

void Parts::read(const Definition& definition, const Reader& given, const Symbols& symbols) {
  const Part* const old = find(definition.id);
  const std::shared_ptr<void> value =
      make_boxed(definition.type, old != nullptr ? old->value.get() : nullptr);
  read_fields(*definition.type, value.get(), given, symbols);
  if (definition.type == type_of<Rotation>())
    normalise(*static_cast<Rotation*>(value.get()), given);
  put({definition, value});
}

void Parts::complete(const Schema& schema, const SourcePlace& place, std::string_view subject) {
  const std::span<const Definition> definitions = schema.definitions();
  std::vector<std::uint32_t> causes;
  causes.reserve(all_.size());
  for (const Part& part : all_) causes.push_back(part.id);
  for (std::size_t next = 0; next < causes.size(); ++next) {
    for (const std::uint32_t id : definitions[causes[next]].implies) {
      if (find(id) != nullptr) continue;
      Part part(definitions[id], make_boxed(definitions[id].type));
      part.implied = true;
      put(std::move(part));
      causes.push_back(id);
    }
  }
  const auto named = [&](std::uint32_t id) {
    const Part* const part = find(id);
    return quote(definitions[id].name()) + (part != nullptr && part->implied ? " (implied)" : "");
  };
  for (const Part& part : all_) {
    for (const std::uint32_t other : definitions[part.id].always_with) {
      if (find(other) != nullptr) continue;
      fail_at(place, fmt::format("{} has {} without {}, and they always go together", subject,
                                 named(part.id), named(other)));
    }
    for (const std::uint32_t other : definitions[part.id].never_with) {
      if (find(other) == nullptr) continue;
      fail_at(place, fmt::format("{} has {} and {}, and they never go together", subject,
                                 named(part.id), named(other)));
    }
  }
}

Names part_names(const Schema& schema) {
  Names names;
  for (const Definition& definition : schema.definitions()) {
    if (definition.role == Role::event || definition.type == type_of<FlavourId>()) continue;
    names.emplace_back(definition.name());
  }
  return names;
}

Value given_fields(const Type& type, const void* value, const Value& given) {
  if (type.kind != Type::Kind::record) {
    return to_value(type, value,
                    {.flavour_name = [](FlavourId id) { return std::to_string(id.number); }});
  }
  const auto* const items = given.get_if<Value::Array>();
  Value fields = Value::table();
  for (std::size_t at = 0; at < type.fields.size(); ++at) {
    const Field& field = type.fields[at];
    const Value* const part = type.form == Form::single ? &given
                              : items != nullptr        ? &items->at(at)
                                                        : given.find(field.name);
    if (part == nullptr || part->is_null()) continue;
    fields[field.name] = given_fields(*field.type, offset_by(value, field.offset), *part);
  }
  return fields;
}

}  // namespace corrie
