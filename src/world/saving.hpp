// A whole world as pages. The root and each realm are tables of named sections: one that is absent
// loads as if that part had never been used, and one that is unknown is kept for the next save.
#pragma once

#include "core/archive.hpp"
#include "corrie/world.hpp"
#include "voxel/vault.hpp"

namespace corrie {

// Returns the name of the root.
Hash archive_world(const World& world, Archive& archive);

// The columns that are not resident pass from the archive to the vault.
World restore_world(const Archive& archive, Hash root, const Schema& schema = {}, int threads = 0,
                    std::shared_ptr<Vault> vault = {});
// Reads those columns, and throws Error unless they are sound and hold what the ledgers say.
void audit_columns(const World& world);

// A table of facts for people and scripts, such as the tick and the hash.
Value about_world(const Archive& archive, Hash root);

}  // namespace corrie
