// The catalogue of realms as pages. Realms that are alike share one, in the archive and once
// loaded.
#pragma once

#include <vector>

#include "core/archive.hpp"
#include "world/realms.hpp"

namespace corrie {

Value save_realms(const Realms& realms, Saver& saver);
std::vector<RealmSlot> load_realms(const Reader& link, Loader& loader, const Jobs& jobs,
                                   const std::shared_ptr<Vault>& vault);

}  // namespace corrie
