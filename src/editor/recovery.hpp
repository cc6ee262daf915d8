// Unsaved work, kept on the disk for as long as it is unsaved: a save for each branch. An editor
// that ends well leaves nothing, and one that is running holds its files' locks. So a file with no
// lock is from a crash.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "corrie/save.hpp"

namespace corrie::editor {

// $XDG_STATE_HOME/corrie/recovery, or else under ~/.local/state. Empty if there is no home.
std::filesystem::path recovery_folder();

struct Orphan {
  std::filesystem::path tag;
  std::vector<std::filesystem::path> branches;  // in order
  std::string source, save;                     // that were being edited; either may be empty
  std::filesystem::file_time_type written;

  void discard() const;
};

// Those of this program, since another's may need its systems. The newest first.
std::vector<Orphan> find_orphans(const std::filesystem::path& folder);

class Recovery {
 public:
  explicit Recovery(std::filesystem::path folder) : folder_(std::move(folder)) {}
  Recovery(const Recovery&) = delete;
  Recovery& operator=(const Recovery&) = delete;
  ~Recovery() = default;  // which leaves the files, as a crash would

  // Writes in the background, unless that branch has been kept under the same `version`. Throws
  // Error if this, or an earlier one, cannot be written.
  void keep(int branch, std::uint64_t version, const World& world, const std::string& source,
            const std::string& save);
  void wait();
  void forget_all_but(const std::vector<int>& branches);

 private:
  struct Copy {
    SaveFile file;
    std::optional<std::uint64_t> version;
  };

  std::filesystem::path folder_, tag_;
  std::map<int, Copy> copies_;
};

}  // namespace corrie::editor
