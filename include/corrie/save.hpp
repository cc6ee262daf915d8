// A world in a .corrie file, with its content, its state and its log.
//
//   corrie::SaveFile file("farm.corrie");
//   file.save(world);
//   corrie::World again = corrie::load_world("farm.corrie");
//
// Whatever interrupts a save, the file then holds that save whole, or the one before it. Every
// failure is an Error that names the file. A save costs the pages that the file lacks.
#pragma once

#include <filesystem>
#include <memory>

#include "corrie/world.hpp"

namespace corrie {

struct LoadOptions {
  Schema schema;    // the program's own components; others are made from the file's descriptions
  int threads = 0;  // zero means one a core
};

// Systems and a program's own commands are code, and are not in the file: add them again.
World load_world(const std::filesystem::path& file, const LoadOptions& options = {});

// The columns of chunks that leave a streaming realm go from now on to a temporary file, and not to
// memory. Forks share it. A world from load_world or load_scene has one already.
void store_columns_on_disk(World& world);

// For one save. To save often, keep a SaveFile.
void save_world(const World& world, const std::filesystem::path& file);

// The one writer of a file, for as long as it lives. Others may still load it.
class SaveFile {
 public:
  // Refuses a file that has a writer, or that exists and is not a sound save.
  explicit SaveFile(const std::filesystem::path& file);
  SaveFile(SaveFile&& other) noexcept;
  SaveFile& operator=(SaveFile&& other) noexcept;
  // Finishes what is in the background. To learn how that went, call wait() first.
  ~SaveFile();

  // Writes what the file lacks, and returns when that is on the disk.
  void save(const World& world);
  // Returns at once. If saves come faster than the disk takes them, only the latest waits.
  // It then throws if an earlier one has failed, as wait() does.
  void save_in_background(const World& world);
  void wait();

 private:
  class Writer;

  std::unique_ptr<Writer> writer_;
};

}  // namespace corrie
