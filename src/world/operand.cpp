#include "world/operand.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/fields.hpp"

namespace corrie {
namespace {

using Kind = Operand::Kind;

// From a value to one inside it: an item of `list`, or else a field that lies so many bytes in.
struct Hop {
  const Type* list = nullptr;
  std::size_t distance = 0;
  std::string key;  // of the item, in place of its number
};

class Path {
 public:
  explicit Path(const Definition& root) : type_(root.type.get()), name_(root.name()) { unwrap(); }

  [[nodiscard]] const Type& type() const { return *type_; }

  void extend(std::string_view field) {
    if (is_keyed(*type_)) {
      name_ += fmt::format(".{}", field);
      hops_.push_back({type_, 0, std::string(field)});
      type_ = type_->element.get();
      return;
    }
    const auto found = std::ranges::find(type_->fields, field, &Field::name);
    if (found == type_->fields.end()) {
      Names names;
      for (const Field& known : type_->fields) names.emplace_back(known.name);
      throw Error(fmt::format("{} has no field {}{}", quote(name_), quote(field),
                              suggestion(field, names)));
    }
    name_ += "." + found->name;
    enter(*found);
  }

  void extend(std::size_t index) {
    if (type_->form == Form::list && index < type_->fields.size()) {
      return extend(type_->fields[index].name);
    }
    if (!type_->element || (type_->kind == Type::Kind::array && index >= type_->count)) {
      throw Error(fmt::format("{} has no item {}", quote(name_), index));
    }
    name_ += fmt::format("[{}]", index);
    hops_.push_back({type_, index});
    type_ = type_->element.get();
    unwrap();
  }

  // Null if the root is, or a list is too short.
  [[nodiscard]] const void* follow(const void* value) const {
    for (const Hop& hop : hops_) {
      if (value == nullptr) break;
      if (hop.list == nullptr) {
        value = offset_by(value, hop.distance);
      } else {
        const Items items(*hop.list, value);
        const std::size_t at =
            hop.key.empty() ? hop.distance : place_of_key(*hop.list, value, hop.key);
        value = at < items.count ? items[at] : nullptr;
      }
    }
    return value;
  }

 private:
  void enter(const Field& field) {
    hops_.push_back({nullptr, field.offset});
    type_ = field.type.get();
    unwrap();
  }
  void unwrap() {
    if (type_->form == Form::single) enter(type_->fields.front());
  }

  const Type* type_;
  std::string name_;
  std::vector<Hop> hops_;
};

Kind kind_of(const Type& type) {
  using enum Type::Kind;
  if (type.element || type.kind == record) return Kind::compound;
  if (type.kind == boolean) return Kind::truth;
  return type.kind == text || type.kind == choice || type.kind == flavour ? Kind::text
                                                                          : Kind::number;
}

Operand::Scalar scalar_of(const Value& value) {
  if (const auto* flag = value.get_if<bool>()) return *flag;
  if (const auto* whole = value.get_if<std::int64_t>()) return static_cast<double>(*whole);
  if (const auto* number = value.get_if<double>()) return *number;
  if (const auto* text = value.get_if<std::string>()) return *text;
  return {};
}

// The columns that every row has. An entity with no name or flavour has "" for it.
std::optional<Operand> identity_operand(std::string_view name, const Rows& rows) {
  const auto text = [](auto get) {
    return Operand{Kind::text, [get](Entity entity) { return std::string(get(entity)); },
                   [get](Entity entity) { return !get(entity).empty(); }};
  };
  if (name == "id") {
    return Operand{Kind::number, [](Entity entity) { return static_cast<double>(entity.id()); }};
  }
  if (name == "name") return text([rows](Entity entity) { return rows.entities.name_of(entity); });
  if (name == "realm") {
    Operand operand = text([rows](Entity entity) { return rows.realm_name(entity); });
    Names& names = operand.choices.emplace();
    for (const auto& realm : rows.realm_names) names.emplace_back(realm.second);
    return operand;
  }
  if (name != "flavour") return std::nullopt;
  Operand operand = text([rows](Entity entity) {
    const detail::Flavour* const flavour = rows.flavour_of(entity);
    return flavour != nullptr ? flavour->name : std::string_view();
  });
  operand.choices = catalogue_of(rows.flavours).names();
  return operand;
}

}  // namespace

Operand field_operand(std::string_view root, std::span<const PathStep> steps, const Rows& rows) {
  if (std::optional<Operand> operand = identity_operand(root, rows)) {
    if (!steps.empty()) throw Error(quote(root) + " has no fields or items");
    return *std::move(operand);
  }
  Names names = part_names(rows.entities.schema());
  if (std::ranges::count(names, root) == 0) {
    names.insert(names.end(), {"id", "name", "flavour", "realm"});
    throw Error(fmt::format("unknown component {}{}", quote(root), suggestion(root, names)));
  }
  const Definition* const definition = &rows.entities.schema()[root];
  Path path(*definition);
  for (const PathStep& step : steps) std::visit([&](auto to) { path.extend(to); }, step);

  const Type& type = path.type();
  Operand operand = {kind_of(type)};
  operand.value = [=, symbols = catalogue_of(rows.flavours).symbols()](Entity entity) {
    const void* const value = path.follow(rows.find(entity, *definition));
    return value != nullptr ? scalar_of(to_value(path.type(), value, symbols)) : Operand::Scalar();
  };
  if (steps.empty()) {
    operand.present = [=](Entity entity) { return rows.find(entity, *definition) != nullptr; };
  }
  if (steps.empty() && type.kind == Type::Kind::record && type.fields.empty()) {
    operand.kind = Kind::truth;  // a tag is true where the row has it, and false elsewhere
    operand.value = [present = operand.present](Entity entity) { return present(entity); };
  }
  if (type.kind == Type::Kind::flavour) operand.choices = catalogue_of(rows.flavours).names();
  if (type.kind == Type::Kind::choice)
    operand.choices.emplace(type.choices.begin(), type.choices.end());
  return operand;
}

}  // namespace corrie
