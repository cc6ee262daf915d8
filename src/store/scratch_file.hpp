// The vault that is a file. It has no name, so it goes when its last world does, even in a crash,
// and it is made only when a column first needs it.
#pragma once

#include <memory>

#include "voxel/vault.hpp"

namespace corrie {

std::shared_ptr<Vault> make_scratch_file();

}  // namespace corrie
