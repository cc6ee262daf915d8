#pragma once

#include <optional>

#include "corrie/flavours.hpp"
#include "corrie/realm_view.hpp"

namespace corrie {

// The living of each species, in one realm or in all.
std::vector<Headcount> take_census(const Entities& entities, const Flavours& flavours,
                                   std::optional<RealmIndex> realm = {});

}  // namespace corrie
