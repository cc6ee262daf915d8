// Values that were written for components as they once were, rewritten for them as they are now.
#pragma once

#include "corrie/schema.hpp"
#include "corrie/value.hpp"
#include "ecs/snapshot.hpp"

namespace corrie {

// `values` is a table of components, as in a flavour or a spawn. Fields are matched by name, and
// those that are gone are dropped. Keys that name no component are left alone.
void migrate(Value& values, const StoredTypes& then, const Schema& now);

}  // namespace corrie
