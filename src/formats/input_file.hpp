// Reads a file's bytes. Every failure is an Error that names the file.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

namespace corrie {

// As many of its first bytes as it has.
std::string read_start(const std::filesystem::path& file, std::size_t count);
// The limit is a whole number of MiB.
std::string read_bytes(const std::filesystem::path& file, std::size_t limit);

// Where a name that was written in a file leads. On Windows its folders were divided by
// backslashes.
std::filesystem::path path_in(const std::filesystem::path& folder, std::string name);

}  // namespace corrie
