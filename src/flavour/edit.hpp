// An author's changes to flavours. Each gives new Flavours, or throws an Error and changes nothing.
// The cost is a copy of each definition, and a flattening of the flavours that the edit reaches.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "corrie/flavours.hpp"

namespace corrie {

Flavours with_new(const Flavours& flavours, const Schema& schema, std::string name,
                  Value definition);
// The copy has the same base, and shares all its values with the original.
Flavours with_copy(const Flavours& flavours, const Schema& schema, FlavourId original,
                   std::string name);
// Takes out what `unset` names ("base", "health", "health.max"), and then lays `values` over the
// rest, field by field.
Flavours with_changes(const Flavours& flavours, const Schema& schema, FlavourId flavour,
                      const Value& values, std::span<const std::string> unset = {});

// Refuses a flavour that is in use, here or by any of `other_users`. Those after it are renumbered,
// in `entities` too, which does not count as a change to any row.
Flavours without(const Flavours& flavours, FlavourId flavour, Entities& entities,
                 std::vector<std::string> other_users = {});

}  // namespace corrie
