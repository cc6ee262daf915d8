#include "client/land_keys.hpp"

#include "core/description.hpp"
#include "world/realm_keys.hpp"

namespace corrie::wire {
namespace {

Names role_names() {
  return {"component", "sparse", "invariant", "event"};
}

// Null for an entity's flavour, which is no record.
Value description_or_null(const Type& type) {
  return type.kind == Type::Kind::record ? description_of(type) : Value();
}

}  // namespace

Value land_keys(const RealmSlot& slot, double precision) {
  const Terrain& terrain = slot.realm->terrain();
  const Charter& charter = *slot.charter;
  return {{"size", terrain.size()},
          {"voxel_size", terrain.voxel_size()},
          {"datum", terrain.datum()},
          {"edges", name_of(slot.realm->edges())},
          {"tick_rate", slot.realm->tick_rate()},
          {"grid", grid_keys(charter.grid)},
          {"bounds", charter.bounds ? bounds_keys(*charter.bounds) : Value()},
          {"precision", precision}};
}

Value constant_keys(const Settings& settings) {
  Value both =
      realm_keys(OpenRealm{{.constants = settings.constants, .climate = settings.climate}});
  Value keys = both["constants"];
  for (const auto& [name, value] : *both["climate"].get_if<Value::Table>()) keys[name] = value;
  return keys;
}

Value type_keys(const Schema& schema) {
  Value::Array types;
  for (const Definition& each : schema.definitions()) {
    types.push_back({{"name", each.name()},
                     {"role", role_names().at(static_cast<std::size_t>(each.role))},
                     {"description", description_or_null(*each.type)}});
  }
  return types;
}

Realm realm_from(const Reader& land, const Value& materials) {
  MemoryArchive archive;
  Saver saver(archive);
  const Value link = saver.keep([&]() -> Value {
    return {{"size", land["size"].value()},
            {"voxel_size", land["voxel_size"].value()},
            {"datum", land["datum"].value()},
            {"solid_voxels", 0},
            {"materials", saver.keep([&] { return materials; })}};
  });
  Loader loader(archive);
  return {Terrain::load(Reader(link, "the land"), loader), make_page<Settings>(),
          read_edges(land["edges"]), land["tick_rate"].number(), 0};
}

std::vector<TypePtr> learn_types(const Reader& types, Schema& schema) {
  std::vector<TypePtr> all;
  for (const Reader& each : types.items()) {
    const std::string& name = each["name"].string();
    const auto role = static_cast<Role>(each["role"].choice(role_names()));
    const auto description = each.find("description");
    const Definition* const known = schema.find(name);
    if (known == nullptr) {
      schema.define(read_stored_description(name, each["description"]), role);
    } else if (known->role != role || to_json(description_or_null(*known->type)) !=
                                          to_json(description ? description->value() : Value())) {
      throw Error("the server describes " + quote(name) +
                  " otherwise than this program does; use the same version at both ends");
    }
    all.push_back(schema[name].type);
  }
  return all;
}

}  // namespace corrie::wire
