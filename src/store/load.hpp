// Looking into a save, for those who want less or more than the world in it.
#pragma once

#include <cstddef>
#include <filesystem>
#include <new>
#include <string>
#include <vector>

#include "corrie/error.hpp"
#include "corrie/save.hpp"

namespace corrie {

// By its name alone.
bool is_save(const std::filesystem::path& file);

// What it says of itself, as a table. This reads one page, and builds no world.
Value describe_save(const std::filesystem::path& file);

struct Verdict {
  World world;
  std::size_t pages = 0;
  std::vector<std::string> warnings;
};

// Loads it, and then checks the world against its ledgers and its recorded hash.
Verdict verify_save(const std::filesystem::path& file);

// Runs a job, and puts the file's name before its errors.
auto naming(const std::filesystem::path& file, const auto& job) {
  try {
    return job();
  } catch (const Error& error) {
    throw Error(file.string() + ": " + error.what());
  } catch (const std::filesystem::filesystem_error& error) {
    throw Error(file.string() + ": cannot be read or written: " + error.code().message());
  }
}

}  // namespace corrie
