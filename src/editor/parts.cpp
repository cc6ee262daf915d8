#include "editor/parts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "corrie/life.hpp"
#include "flavour/catalogue.hpp"

namespace corrie::editor {
namespace {

Value::Array left_out_by(const Flavours& flavours, FlavourId flavour) {
  const Value* const list = flavours.definition(flavour).find("without");
  const auto* const names = list != nullptr ? list->get_if<Value::Array>() : nullptr;
  return names != nullptr ? *names : Value::Array();
}

// From its position down to its lowest point.
double depth_of(const ColliderGeometry& shape) {
  if (shape.shape == ShapeKind::box) return shape.size.y / 2;
  if (shape.shape == ShapeKind::sphere) return shape.radius;
  if (shape.shape == ShapeKind::capsule) return shape.height / 2;
  double depth = 0;
  for (const Vec3 point : shape.points) depth = std::max(depth, -point.y);
  return depth;
}

double depth_of(const Flavours& flavours, FlavourId flavour) {
  const auto* const collider = flavours.get<Collider>(flavour);
  if (collider == nullptr) return 0.5;
  double depth = depth_of(*collider);
  for (const ColliderPart& part : collider->parts) {
    depth = std::max(depth, depth_of(part) - part.position.y);
  }
  if (const auto* const vehicle = flavours.get<Vehicle>(flavour)) {
    for (const Wheel& wheel : vehicle->wheels) {
      depth = std::max(depth, vehicle->travel + vehicle->wheel_radius - wheel.position.y);
    }
  }
  return depth;
}

}  // namespace

FlavourId flavour_of(const World& world, Entity entity) {
  const auto* const flavour = world.entities().get<FlavourId>(entity);
  return flavour != nullptr && flavour->number <= world.flavours().size() ? *flavour : FlavourId();
}

std::string flavour_name_of(const World& world, Entity entity) {
  const FlavourId flavour = flavour_of(world, entity);
  return flavour ? world.flavours().name(flavour) : "";
}

std::string title_of(const World& world, Entity entity) {
  const std::string_view name = world.entities().name_of(entity);
  if (!name.empty()) return std::string(name);
  const std::string flavour = flavour_name_of(world, entity);
  return fmt::format("{} {}", flavour.empty() ? "entity" : flavour, entity.index());
}

const Value* value_at(const Value& table, std::string_view path) {
  const std::size_t end = path.find('.');
  const Value* const part = table.find(path.substr(0, end));
  return part == nullptr || end == std::string::npos ? part : value_at(*part, path.substr(end + 1));
}

Value table_with(std::string_view path, Value value) {
  const std::size_t end = path.find('.');
  Value table;
  table[path.substr(0, end)] = end == std::string::npos
                                   ? std::move(value)
                                   : table_with(path.substr(end + 1), std::move(value));
  return table;
}

Value value_of(const World& world, const Type& type, const void* value) {
  return to_value(type, value, catalogue_of(world.flavours()).symbols());
}

Value default_of(const World& world, const TypePtr& type) {
  return value_of(world, *type, make_boxed(type).get());
}

bool is_derived(const Definition& part) {
  return part.type == type_of<FlavourId>() || part.type == type_of<GridCell>() ||
         part.type == type_of<BodyState>();
}

Value own_values_of(const World& world, Entity entity) {
  const FlavourId flavour = flavour_of(world, entity);
  Value values = Value::table();
  for (const Definition& part : world.entities().schema().definitions()) {
    if (!part.is_component() || is_derived(part)) continue;
    const void* const held = world.entities().get(entity, *part.type);
    if (held == nullptr) continue;
    Value value = value_of(world, *part.type, held);
    for_each_entity_in(*part.type, value, [&](Value& id) {
      if (!world.entities().alive(Entity(*id.get_if<std::int64_t>()))) id = 0;
    });
    const Part* const initial =
        flavour ? catalogue_of(world.flavours())[flavour].parts.find(part.id) : nullptr;
    if (initial == nullptr || part.constructor ||
        value != value_of(world, *part.type, initial->value.get())) {
      values[part.name()] = std::move(value);
    }
  }
  return values;
}

void for_each_entity_in(const Type& type, Value& value, FunctionRef<void(Value&)> visit) {
  if (type.kind == Type::Kind::entity && value.get_if<std::int64_t>() != nullptr) visit(value);
  if (type.form == Form::single) return for_each_entity_in(*type.fields[0].type, value, visit);
  if (auto* const items = value.get_if<Value::Array>()) {
    for (std::size_t at = 0; at < items->size(); ++at) {
      for_each_entity_in(type.element ? *type.element : *type.fields.at(at).type, (*items)[at],
                         visit);
    }
  } else if (auto* const members = value.get_if<Value::Table>()) {
    for (auto& [key, member] : *members) {
      const auto field = std::ranges::find(type.fields, key, &Field::name);
      if (type.element) for_each_entity_in(*type.element, member, visit);
      if (field != type.fields.end()) for_each_entity_in(*field->type, member, visit);
    }
  }
}

std::string free_flavour_name(const Flavours& flavours, const std::string& stem) {
  std::string name = stem;
  for (int number = 2; flavours.find(name); ++number) name = fmt::format("{}_{}", stem, number);
  return name;
}

bool sets(const Flavours& flavours, FlavourId flavour, std::string_view path) {
  const Value* const value = value_at(flavours.definition(flavour), path);
  return value != nullptr && !value->is_null();
}

Change derive_flavour(const std::string& base, const std::string& name) {
  if (base.empty()) return {"Create flavour", CreateFlavour{name, Value::table()}};
  return {"Derive flavour", CreateFlavour{name, {{"base", base}}}};
}

Change give_own_flavour(const World& world, Entity entity, const std::string& name) {
  Change change = derive_flavour(flavour_name_of(world, entity), name);
  change.label = "Give own flavour";
  change.add(Set{.entity = entity, .flavour = name}, world.realm_of(entity).name());
  return change;
}

Change add_part(const World& world, FlavourId flavour, const Definition& part) {
  SetFlavour set = {world.flavours().name(flavour)};
  Value::Array left_out = left_out_by(world.flavours(), flavour);
  if (std::erase(left_out, Value(part.name())) > 0) {
    set.values["without"] = std::move(left_out);
  } else {
    const bool has_keys = part.type->form == Form::table;
    set.values[part.name()] = has_keys ? Value::table() : default_of(world, part.type);
  }
  return {"Add " + part.name(), std::move(set)};
}

Change remove_part(const Flavours& flavours, FlavourId flavour, const std::string& part) {
  SetFlavour set = {flavours.name(flavour)};
  if (sets(flavours, flavour, part)) set.unset.push_back(part);
  const FlavourId base = flavours.base(flavour);
  if (base && flavours.flattened(base).find(part) != nullptr) {
    Value::Array left_out = left_out_by(flavours, flavour);
    left_out.emplace_back(part);
    set.values["without"] = std::move(left_out);
  }
  return {"Remove " + part, std::move(set)};
}

Change place_entity(const RealmView& realm, const std::string& flavour, Vec3 ground,
                    const std::string& name) {
  const Flavours& flavours = realm.flavours();
  const FlavourId id = flavours[flavour];
  Vec3 position = ground + Vec3{0, depth_of(flavours, id), 0};
  if (flavours.get<Mover>(id) != nullptr || flavours.get<Plant>(id) != nullptr) {
    const double side = realm.voxel_size();
    const auto middle = [&](double at) { return (std::floor(at / side) + 0.5) * side; };
    position = {middle(ground.x), middle(ground.y + 0.499 * side), middle(ground.z)};
  }
  return {"Place " + flavour, Spawn{.flavour = flavour, .position = position, .name = name},
          realm.name()};
}

Change duplicate(const World& world, Entity entity) {
  const RealmView realm = world.realm_of(entity);
  Value values = own_values_of(world, entity);
  if (const auto* const position = world.entities().get<Position>(entity)) {
    const bool on_grid = world.entities().get<Tissue>(entity) != nullptr ||
                         world.entities().get<Mover>(entity) != nullptr;
    const double apart =
        on_grid ? realm.voxel_size() : 2.5 * depth_of(world.flavours(), flavour_of(world, entity));
    values["position"] = *position + Vec3{apart, 0, 0};
  }
  return {"Duplicate", Spawn{.flavour = flavour_name_of(world, entity), .values = values},
          realm.name()};
}

}  // namespace corrie::editor
