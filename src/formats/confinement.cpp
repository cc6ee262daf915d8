#include "formats/confinement.hpp"

#include <algorithm>

namespace corrie {

std::optional<std::filesystem::path> confined(const std::filesystem::path& file,
                                              const std::filesystem::path& folder) {
  const auto inside = [&](const std::filesystem::path& path) {
    return std::ranges::mismatch(folder, path).in1 == folder.end();
  };
  // Dots go first: a way that left the folder and came back would tell what it had passed through.
  const std::filesystem::path plain = (folder / file).lexically_normal();
  if (!inside(plain) || plain.native().find('\0') != std::string::npos) return std::nullopt;
  std::error_code failure;
  std::filesystem::path real = std::filesystem::canonical(plain, failure);
  if (failure || !inside(real) || !is_regular_file(real, failure)) return std::nullopt;
  return real;
}

}  // namespace corrie
