// From a realm's options to its charter and its land. Each function throws Error for what is wrong.
#pragma once

#include <string>
#include <vector>

#include "world/realms.hpp"

namespace corrie {

inline constexpr Int3 default_realm_size = {64, 32, 64};

// What can be told from the options alone.
void check_options(const RealmOptions& options);

Charter charter_for(const RealmOptions& options, const Realms& realms);
// `basis` is the land of the realm that it is like, or else that of main.
Page<Realm> land_for(const OpenRealm& command, const Page<Realm>& basis, const Jobs& jobs);
Terrain terrain_from(const Heightfield& ground, std::optional<Int3> size,
                     std::optional<double> voxel_size, const Materials& materials,
                     const Jobs& jobs);

// Whatever the options say of the realm's size, bounds, grid and parent must be so already.
void require_agreement(const Realms& realms, RealmIndex index, const RealmOptions& options);
void require_same_shape(const RealmSlot& slot, const RealmSlot& model);
void require_not_closing(const RealmSlot& slot);

// Each once.
std::vector<std::string> in_order(std::vector<std::string> tags);

}  // namespace corrie
