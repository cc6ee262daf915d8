// What an Update says in JSON of a realm and of the schema, in both directions.
#pragma once

#include "corrie/schema.hpp"
#include "world/slot.hpp"

namespace corrie::wire {

Value land_keys(const RealmSlot& slot, double precision);
Value constant_keys(const Settings& settings);
Value type_keys(const Schema& schema);

// A realm of nothing but air.
Realm realm_from(const Reader& land, const Value& materials);
// Adds to the schema what it lacks, and returns each type by its place among the server's.
std::vector<TypePtr> learn_types(const Reader& types, Schema& schema);

}  // namespace corrie::wire
