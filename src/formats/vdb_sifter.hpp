// OpenVDB believes every length in a file, so a damaged one can make it take gigabytes, or write
// past a buffer. This walks the file first, and passes on only what it has measured.
#pragma once

#include <filesystem>
#include <string>

namespace corrie {

// A .vdb stream of the file's grids of floats, doubles and 32-bit integers, with their metadata
// that is text. Values stay compressed. Its errors do not name the file.
std::string sift_vdb(const std::filesystem::path& file);

}  // namespace corrie
