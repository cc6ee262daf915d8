#include "flavour/spawn.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/random.hpp"
#include "ecs/store.hpp"
#include "flavour/catalogue.hpp"

namespace corrie {
namespace {

// A part whose value is owned elsewhere.
Part borrowed(const Definition& definition, const void* value) {
  return {definition, std::shared_ptr<const void>(std::shared_ptr<void>(), value)};
}

Part flavour_part(const Schema& schema, FlavourId flavour) {
  return {schema[*type_of<FlavourId>()], std::make_shared<const FlavourId>(flavour)};
}

// Every entity of a flavour is somewhere: at the origin, for want of any other place.
Parts initial_parts(const Schema& schema, const Flavours& flavours, FlavourId flavour) {
  Parts parts = flavour ? catalogue_of(flavours)[flavour].parts : Parts();
  if (flavour) parts.put(flavour_part(schema, flavour));
  const Definition& position = schema[*type_of<Position>()];
  if (parts.find(position.id) == nullptr) parts.put({position, make_boxed(position.type)});
  return parts;
}

// The next birth in a realm. It is counted only once it is sure to happen.
class Constructors {
 public:
  Constructors(Entities& entities, RealmIndex realm, FlavourId flavour, const Parts& parts)
      : schema_(&entities.schema()), realm_(&store_of(entities).realm(realm)), flavour_(flavour) {
    if (const Part* const at = parts.find((*schema_)[*type_of<Position>()].id)) {
      position_ = *static_cast<const Position*>(at->value.get());
    }
  }

  // Returns whether any ran. Each has dice of its own, so adding one changes no other's rolls.
  template <class Wanted>
  bool run(Parts& parts, Wanted wanted) const {
    bool ran = false;
    for (Part& part : parts) {
      const Definition& definition = schema_->definitions()[part.id];
      if (!definition.constructor || !wanted(part.id)) continue;
      Birth birth = {
          position_, flavour_,
          Dice(random_bits(realm_->seed, purpose("birth"), realm_->births, definition.key))};
      const std::shared_ptr<void> value = make_boxed(part.type, part.value.get());
      definition.constructor(value.get(), birth);
      part.value = value;
      ran = true;
    }
    return ran;
  }
  void count(std::size_t births) const { realm_->births += births; }

 private:
  const Schema* schema_;
  detail::RealmRecord* realm_;
  FlavourId flavour_;
  Vec3 position_;
};

void spawn_parts(Entities& entities, std::span<Entity> made, RealmIndex realm, const Parts& parts) {
  std::vector<Entities::Part> components;
  for (const Part& part : parts) {
    if (!part.invariant) components.push_back({part.type.get(), part.value.get()});
  }
  entities.spawn_into(made, realm, components);
}

std::string subject_of(const Flavours& flavours, FlavourId flavour) {
  return flavour ? "an entity of flavour " + quote(flavours.name(flavour)) : "the entity";
}

// Copies, since changing the entity moves its own.
Parts components_of(const Entities& entities, Entity entity) {
  Parts parts;
  for (const Definition& definition : entities.schema().definitions()) {
    if (!definition.is_component()) continue;
    const void* const value = entities.get(entity, *definition.type);
    if (value != nullptr) parts.put({definition, make_boxed(definition.type, value)});
  }
  return parts;
}

void swap_flavour(Parts& parts, const Schema& schema, const Flavours& flavours, FlavourId from,
                  FlavourId to, bool keep_values) {
  const auto is_pose = [](const Part& part) {
    return part.type == type_of<Position>() || part.type == type_of<Rotation>();
  };
  const Parts none;
  const Parts& next = to ? catalogue_of(flavours)[to].parts : none;
  for (const Part& part : from ? catalogue_of(flavours)[from].parts : none) {
    if (next.find(part.id) == nullptr && !is_pose(part)) parts.erase(part.id);
  }
  for (const Part& part : next) {
    if (parts.find(part.id) == nullptr || (!keep_values && !is_pose(part))) parts.put(part);
  }
  parts.put(flavour_part(schema, to));
  if (!to) parts.erase(schema[*type_of<FlavourId>()].id);
}

// Writes only what differs from `before`, so that nothing else counts as changed.
void write_back(Entities& entities, Entity entity, const Parts& before, const Parts& after) {
  for (const Part& part : before) {
    if (after.find(part.id) == nullptr) entities.remove(entity, *part.type);
  }
  for (const Part& part : after) {
    const Part* const old = before.find(part.id);
    if (part.invariant || (old != nullptr && old->value == part.value)) continue;
    entities.add(entity, *part.type, part.value.get());
  }
}

}  // namespace

Overrides::Overrides(const Reader& table, const Schema& schema, Symbols symbols)
    : symbols_(std::move(symbols)), place_(table.value().place()) {
  if (const auto flavour = table.find("flavour")) {
    flavour->fail(R"("flavour" goes beside "values", not inside it)");
  }
  table.allow(part_names(schema));
  for (const Reader& given : table.members()) {
    if (given.value().is_null()) continue;
    const Definition& definition = schema[given.key()];
    if (definition.role == Role::invariant) {
      given.fail(
          fmt::format("{} is an invariant, which all entities of a flavour share; derive a flavour "
                      "that sets it",
                      quote(given.key())));
    }
    given_.emplace_back(&definition, given);
  }
}

void Overrides::lay_over(Parts& parts, bool constructed_only) const {
  for (const auto& [definition, given] : given_) {
    if (!constructed_only || definition->constructor) parts.read(*definition, given, symbols_);
  }
}

bool Overrides::has(std::uint32_t id) const {
  return std::ranges::any_of(given_, [id](const auto& given) { return given.first->id == id; });
}

void Flavours::spawn_into(Entities& entities, std::span<Entity> made, RealmIndex realm,
                          FlavourId flavour, std::span<const Entities::Part> components) const {
  const Schema& schema = entities.schema();
  const std::string subject = "an entity of flavour " + quote(name(flavour));
  Parts parts = initial_parts(schema, *this, flavour);
  std::vector<std::uint32_t> given;
  for (const Entities::Part& component : components) {
    const Definition& definition = store_of(entities).component(*component.type);
    parts.put(component.value != nullptr ? borrowed(definition, component.value)
                                         : Part(definition, make_boxed(definition.type)));
    given.push_back(definition.id);
  }
  parts.complete(schema, {}, subject);

  const Constructors constructors(entities, realm, flavour, parts);
  const auto is_initial = [&](std::uint32_t id) { return std::ranges::count(given, id) == 0; };
  while (!made.empty()) {
    Parts born = parts;
    const std::size_t alike = constructors.run(born, is_initial) ? 1 : made.size();
    spawn_parts(entities, made.first(alike), realm, born);
    constructors.count(alike);
    made = made.subspan(alike);
  }
}

Entity spawn(Entities& entities, const Flavours& flavours, RealmIndex realm, FlavourId flavour,
             const Overrides& values) {
  Parts parts = initial_parts(entities.schema(), flavours, flavour);
  values.lay_over(parts);
  parts.complete(entities.schema(), values.place(), subject_of(flavours, flavour));
  const Constructors constructors(entities, realm, flavour, parts);
  constructors.run(parts, [](std::uint32_t) { return true; });
  values.lay_over(parts, true);  // what the author wrote outranks the dice
  Entity entity;
  spawn_parts(entities, {&entity, 1}, realm, parts);
  constructors.count(1);
  return entity;
}

void amend(Entities& entities, const Flavours& flavours, Entity entity, const Amendment& amendment,
           const Overrides& values) {
  const Schema& schema = entities.schema();
  const FlavourId* const held = entities.get<FlavourId>(entity);
  const FlavourId from = held != nullptr ? *held : FlavourId();
  const FlavourId to = amendment.flavour.value_or(from);
  const Parts before = components_of(entities, entity);

  Parts parts = before;
  if (amendment.flavour) swap_flavour(parts, schema, flavours, from, to, amendment.keep_values);
  std::vector<std::uint32_t> fresh;  // those that hold the new flavour's initial value
  for (const Part& part : to ? catalogue_of(flavours)[to].parts : Parts()) {
    const Part* const own = parts.find(part.id);
    if (own != nullptr && own->value == part.value) fresh.push_back(part.id);
    if (part.invariant || (own == nullptr && values.has(part.id))) parts.put(part);
  }
  for (const std::uint32_t id : amendment.removed) parts.erase(id);
  values.lay_over(parts);

  // An entity that is older than its flavour's last edit may break the rules, and can still be set.
  const bool gains = std::ranges::any_of(
      parts, [&](const Part& part) { return !part.invariant && before.find(part.id) == nullptr; });
  if (gains || amendment.flavour || !amendment.removed.empty()) {
    parts.complete(schema, values.place(), subject_of(flavours, to));
  }
  for (const std::uint32_t id : amendment.removed) {
    const Part* const part = parts.find(id);
    if (part == nullptr || !part->implied) continue;
    fail_at(values.place(), fmt::format("{} cannot be removed, since something else implies it",
                                        quote(part->type->name)));
  }

  const Constructors constructors(entities, entities.realm_of(entity), to, parts);
  const bool reborn =
      constructors.run(parts, [&](std::uint32_t id) { return std::ranges::count(fresh, id) > 0; });
  if (reborn) values.lay_over(parts, true);
  write_back(entities, entity, before, parts);
  if (reborn) constructors.count(1);
}

}  // namespace corrie
