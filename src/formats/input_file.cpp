#include "formats/input_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "corrie/error.hpp"

namespace corrie {
namespace {

// Zero for a pipe, or a file that cannot be read.
std::size_t known_size(const std::filesystem::path& file) {
  std::error_code unknown;
  const std::size_t size = std::filesystem::file_size(file, unknown);
  return unknown ? 0 : size;
}

}  // namespace

std::string read_start(const std::filesystem::path& file, std::size_t count) {
  const auto unreadable = [&] {
    throw Error(fmt::format("{}: cannot be read: {}", file.string(),
                            std::generic_category().message(errno)));
  };
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream(std::fopen(file.c_str(), "rb"),
                                                               std::fclose);
  if (!stream) unreadable();
  std::string bytes;
  bytes.reserve(std::min(known_size(file), count));
  std::array<char, 1 << 16> block{};
  while (const std::size_t got = std::fread(
             block.data(), 1, std::min(block.size(), count - bytes.size()), stream.get())) {
    bytes.append(block.data(), got);
  }
  if (std::ferror(stream.get()) != 0) unreadable();
  return bytes;
}

std::string read_bytes(const std::filesystem::path& file, std::size_t limit) {
  if (known_size(file) <= limit) {
    std::string bytes = read_start(file, limit + 1);
    if (bytes.size() <= limit) return bytes;
  }
  throw Error(fmt::format("{}: is larger than the limit of {} MiB", file.string(), limit >> 20));
}

std::filesystem::path path_in(const std::filesystem::path& folder, std::string name) {
  std::error_code unreadable;
  if (!std::filesystem::exists(folder / name, unreadable)) std::ranges::replace(name, '\\', '/');
  return folder / name;
}

}  // namespace corrie
