// For names of files that come from someone who may read only one folder.
#pragma once

#include <filesystem>
#include <optional>

namespace corrie {

// The real path of a file, if it is a plain one and, with every link followed, lies in the folder.
// What is outside cannot be told from what does not exist. The folder's path is a real one.
std::optional<std::filesystem::path> confined(const std::filesystem::path& file,
                                              const std::filesystem::path& folder);

}  // namespace corrie
