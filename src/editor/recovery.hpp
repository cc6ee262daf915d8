// Unsaved work, kept on the disk for as long as it is unsaved. An editor that ends well leaves
// nothing, and one that is running holds its file's lock. So a file with no lock is from a crash.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "corrie/save.hpp"

namespace corrie::editor {

// $XDG_STATE_HOME/corrie/recovery, or else under ~/.local/state. Empty if there is no home.
std::filesystem::path recovery_folder();

struct Orphan {
  std::filesystem::path file;
  std::string source;  // that was being edited
  std::filesystem::file_time_type written;

  void discard() const;
};

// The newest first.
std::vector<Orphan> find_orphans(const std::filesystem::path& folder);

class Recovery {
 public:
  explicit Recovery(std::filesystem::path folder) : folder_(std::move(folder)) {}
  Recovery(const Recovery&) = delete;
  Recovery& operator=(const Recovery&) = delete;
  ~Recovery() = default;  // which leaves the file, as a crash would

  // Writes in the background. Throws Error if this, or an earlier one, cannot be written.
  void keep(const World& world, const std::string& source);
  void wait();
  void forget();

 private:
  std::filesystem::path folder_, file_;
  std::optional<SaveFile> save_;
};

}  // namespace corrie::editor
