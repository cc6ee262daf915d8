#include "core/description.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/any_vector.hpp"
#include "core/fields.hpp"
#include "core/layouts.hpp"

namespace corrie {
namespace {

using Kind = Type::Kind;

constexpr std::size_t largest_value = 1 << 16;  // bytes, not counting what lists and text hold

enum class Origin : std::uint8_t { author, store };

struct Named {
  std::string_view name;
  const TypePtr& (*type)();
};

constexpr auto named_types = std::to_array<Named>({
    {"bool", type_of<bool>},
    {"int8", type_of<std::int8_t>},
    {"int16", type_of<std::int16_t>},
    {"int32", type_of<std::int32_t>},
    {"int64", type_of<std::int64_t>},
    {"uint8", type_of<std::uint8_t>},
    {"uint16", type_of<std::uint16_t>},
    {"uint32", type_of<std::uint32_t>},
    {"uint64", type_of<std::uint64_t>},
    {"float32", type_of<float>},
    {"float64", type_of<double>},
    {"text", type_of<std::string>},
    {"entity", type_of<Entity>},
    {"flavour", type_of<FlavourId>},
    {"vec3", type_of<Vec3>},
});

Names form_names() {
  return {"table", "list", "single", "keyed"};
}

TypePtr named_type(const Reader& name) {
  Names names;
  for (const Named& named : named_types) names.push_back(named.name);
  return named_types.at(name.choice(names, "type")).type();
}

Type read_choice(const Reader& description) {
  const auto given = description.find("type");
  Type type = given ? *named_type(*given) : *type_of<std::uint8_t>();
  if (type.kind != Kind::unsigned_integer) description["type"].must_be("an unsigned integer type");
  type.kind = Kind::choice;
  const Reader choices = description["choices"];
  for (const Reader& choice : choices.items()) {
    if (std::ranges::count(type.choices, choice.string()) > 0) choice.must_be("a new name");
    type.choices.push_back(choice.string());
  }
  if (type.choices.empty()) choices.must_be("one name or more");
  if (type.size < 4 && type.choices.size() > std::size_t{1} << (type.size * 8)) {
    choices.fail(fmt::format("{} has too many names; give it a wider type", choices.name()));
  }
  return type;
}

void move_into_range(const Type& type, void* value, Range range, const Reader& description) {
  for (std::size_t at = 0; at < type.count; ++at) {
    move_into_range(*type.element, offset_by(value, at * type.element->size), range, description);
  }
  for (const Field& field : type.fields) {
    move_into_range(*field.type, offset_by(value, field.offset), narrowed(range, field.range),
                    description);
  }
  if (!is_number(type)) return;
  const double number = number_in(to_value(type, value));
  if (number >= range.min && number <= range.max) return;
  Value nearest = number < range.min ? range.min : range.max;
  if (type.kind != Kind::real) {
    const double whole = number < range.min ? std::ceil(range.min) : std::floor(range.max);
    nearest = static_cast<std::int64_t>(std::clamp(whole, -0x1p62, 0x1p62));
  }
  nearest.set_place(description.value().place());
  read_fields(type, value, Reader(nearest, "the range of " + description.name()));
}

void start_in_range(Field& field, const Reader& description) {
  const std::shared_ptr<void> initial = make_boxed(field.type, field.initial.get());
  move_into_range(*field.type, initial.get(), field.range, description);
  field.initial = initial;
}

// Undoes to_value() with no regard for ranges. What cannot be restored is left as it is.
void restore(const Type& type, void* value, const Value& stored) {
  const auto* const items = stored.get_if<Value::Array>();
  if (type.kind == Kind::record) {
    for (std::size_t at = 0; at < type.fields.size(); ++at) {
      const Field& field = type.fields[at];
      const Value* part = type.form == Form::single ? &stored : stored.find(field.name);
      if (part == nullptr && items != nullptr && at < items->size()) part = &(*items)[at];
      if (part != nullptr) restore(*field.type, offset_by(value, field.offset), *part);
    }
  } else if (type.element && items != nullptr) {
    const bool fixed = type.kind == Kind::array;
    void* const first = fixed ? value : reset_list(type, value, items->size());
    for (std::size_t at = 0; at < items->size() && (!fixed || at < type.count); ++at) {
      restore(*type.element, offset_by(first, at * type.element->size), (*items)[at]);
    }
  } else if (type.kind == Kind::real && type.size == sizeof(double)) {
    *static_cast<double*>(value) = number_in(stored);
  } else if (type.kind == Kind::real) {
    *static_cast<float*>(value) = static_cast<float>(number_in(stored));
  } else {
    try {
      read_fields(type, value, Reader(stored, "a stored default"));
    } catch (const Error&) {
      return;  // such as an enumerator with no name
    }
  }
}

Field read_field(std::string name, const Reader& description, const Names& other_keys,
                 Origin origin);

Type read_record(const Reader& description, Origin origin) {
  std::vector<Field> fields;
  if (const auto given = description.find("fields")) {
    Names names;
    const std::vector<Reader> members = given->members();
    for (const Reader& member : members) {
      if (!is_identifier(member.key())) {
        member.fail(fmt::format("a field's name is made of letters, digits and _, unlike {}",
                                quote(member.key())));
      }
      names.emplace_back(member.key());
      fields.push_back(read_field(member.key(), member, {}, origin));
      if (origin == Origin::author) start_in_range(fields.back(), member);
    }
    given->allow(names);
  }
  Form form = Form::table;
  if (const auto given = description.find("form")) {
    form = static_cast<Form>(given->choice(form_names()));
    if (form == Form::single && fields.size() != 1) given->fail("this form needs a single field");
    if (form == Form::keyed && (fields.empty() || fields[0].type->kind != Kind::text)) {
      given->fail("this form needs a first field that is text");
    }
  }
  return record_type(std::move(fields), form);
}

// Reads the keys that say what the type is, and refuses any that belong to another kind.
TypePtr read_type(const Reader& description, Names keys, Origin origin) {
  const auto has = [&](std::string_view key) { return description.find(key).has_value(); };
  const auto allow = [&](const Names& own) {
    keys.insert(keys.end(), own.begin(), own.end());
    description.allow(keys);
  };
  Type type;
  if (has("list")) {
    allow({"list", "count", "default", "min", "max"});
    const Reader item = description["list"];
    const TypePtr element =
        item.value().get_if<std::string>() ? named_type(item) : read_type(item, {}, origin);
    for (const char* key : {"default", "min", "max"}) {
      if (item.value().find(key) != nullptr) {
        item[key].fail(fmt::format("{} goes beside \"list\", not inside it", quote(key)));
      }
    }
    const auto count = description.find("count");
    type = count ? array_type(element, static_cast<std::size_t>(count->integer(1, largest_value)))
                 : list_type(element);
  } else if (has("choices")) {
    allow({"choices", "type", "default"});
    type = read_choice(description);
  } else if (has("type")) {
    allow({"type", "default", "min", "max"});
    return named_type(description["type"]);
  } else {
    allow({"fields", "form", "default", "min", "max", "type", "list", "choices"});
    type = read_record(description, origin);
  }
  if (type.size > largest_value) {
    description.fail(fmt::format("{} takes more than {} bytes; use a list with no count",
                                 description.name(), largest_value));
  }
  return std::make_shared<const Type>(std::move(type));
}

Field read_field(std::string name, const Reader& description, const Names& other_keys,
                 Origin origin) {
  if (description.value().get_if<std::string>()) return {std::move(name), named_type(description)};
  if (!description.value().get_if<Value::Table>()) {
    description.must_be(R"(a type, such as "float64" or { type = "float64", default = 1 })");
  }
  Field field = {std::move(name), read_type(description, other_keys, origin)};
  const bool stored = origin == Origin::store;
  if (const auto min = description.find("min")) {
    field.range.min = stored ? number_in(min->value()) : min->number();
  }
  if (const auto max = description.find("max")) {
    field.range.max = stored ? number_in(max->value()) : max->number(field.range.min);
  }
  if (const auto given = description.find("default")) {
    const std::shared_ptr<void> initial = make_boxed(field.type);
    if (stored) {
      restore(*field.type, initial.get(), given->value());
    } else {
      read_fields(*field.type, initial.get(), *given, {}, field.range);
    }
    field.initial = initial;
  }
  return field;
}

std::string_view name_of(Kind kind, std::size_t size) {
  return std::ranges::find_if(named_types,
                              [&](const Named& named) {
                                return named.type()->kind == kind && named.type()->size == size;
                              })
      ->name;
}

Value describe(const Type& type) {
  if (type.kind == Kind::record) return description_of(type);
  Value description = Value::table();
  if (type.element) {
    description["list"] = describe(*type.element);
    if (type.kind == Kind::array) description["count"] = type.count;
  } else if (type.kind == Kind::choice) {
    description["choices"] = Value::Array(type.choices.begin(), type.choices.end());
    description["type"] = name_of(Kind::unsigned_integer, type.size);
  } else {
    description["type"] = name_of(type.kind, type.size);
  }
  return description;
}

TypePtr read_whole(std::string name, const Reader& description, const Names& other_keys,
                   Origin origin) {
  Field whole = read_field("value", description, other_keys, origin);
  Type type;
  if (whole.type->kind == Kind::record && !whole.initial) {
    std::vector<Field> fields = whole.type->fields;
    for (Field& field : fields) {
      if (origin == Origin::store) break;  // its ranges are all on its fields, and may be infinite
      field.range = narrowed(field.range, whole.range);
      start_in_range(field, description);
    }
    type = record_type(std::move(fields), whole.type->form);
  } else {
    if (origin == Origin::author) start_in_range(whole, description);
    type = record_type({std::move(whole)}, Form::single);
  }
  type.name = std::move(name);
  return std::make_shared<const Type>(std::move(type));
}

}  // namespace

TypePtr read_description(std::string name, const Reader& description, const Names& other_keys) {
  return read_whole(std::move(name), description, other_keys, Origin::author);
}

TypePtr read_stored_description(std::string name, const Reader& description) {
  return read_whole(std::move(name), description, {}, Origin::store);
}

Value description_of(const Type& record) {
  const std::shared_ptr<const void> defaults = make_boxed(TypePtr(TypePtr(), &record));
  Value fields = Value::table();
  for (const Field& field : record.fields) {
    Value& description = fields[field.name] = describe(*field.type);
    description["default"] = to_value(*field.type, offset_by(defaults.get(), field.offset));
    if (field.range.min != Range().min) description["min"] = field.range.min;
    if (field.range.max != Range().max) description["max"] = field.range.max;
  }
  return {{"fields", fields}, {"form", form_names()[static_cast<std::size_t>(record.form)]}};
}

bool is_identifier(std::string_view name) {
  const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
  return !name.empty() && !is_digit(name.front()) && std::ranges::all_of(name, [&](char letter) {
    return is_digit(letter) || letter == '_' || (letter >= 'a' && letter <= 'z') ||
           (letter >= 'A' && letter <= 'Z');
  });
}

}  // namespace corrie
