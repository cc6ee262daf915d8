// A document and its files: where it came from, where it is saved, and its copy in case of a crash.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "corrie/editor.hpp"
#include "editor/document.hpp"
#include "editor/recovery.hpp"

namespace corrie::editor {

struct Source {
  std::string name;             // a path or a built-in; empty for a world that has neither
  std::function<Scene()> load;  // by default, load_scene() of that name
};

// Of a world that is a server's.
struct Visit {
  std::string realm;  // the server's name for the one that is seen
  bool connected = false, paused = false, may_edit = false;

  friend bool operator==(const Visit&, const Visit&) = default;
};

// What the window says of a project.
struct Standing {
  std::string source;
  std::filesystem::path save;  // empty until it has one
  bool unsaved = false;
  bool outdated = false;     // its scene has changed on the disk, and would take the place of edits
  std::string problem;       // that stopped its scene from loading again
  std::uint64_t opened = 0;  // counts the worlds that have been
  std::optional<Visit> visit;

  friend bool operator==(const Standing&, const Standing&) = default;
};

// Whatever throws Error leaves the project as it was.
class Project {
 public:
  Project(const Source& source, EditorOptions options, std::filesystem::path recovery);
  // With a world that has come from that source already.
  Project(World world, Source source, EditorOptions options, std::filesystem::path recovery);

  [[nodiscard]] Document& document() { return document_; }
  [[nodiscard]] Standing standing() const;
  Outcome apply(const Change& change) { return document_.apply(change); }

  void open(const std::string& source);
  void open_blank();
  void recover(const Orphan& orphan);
  // The whole of the current branch, whichever of its moments is shown.
void save(const std::filesystem::path& file);
  void export_scene(const std::filesystem::path& file);
  // Its work is saved, or has been given up.
  void close() { recovery_.forget(); }

  // Loads a scene again if it has changed, unless there are edits that are not saved.
  void watch();
  void reload();
  void ignore_the_disk();
  // Keeps the copy up to date.
  void safeguard();

  // For the author to read.
  std::vector<std::string> take_warnings() { return std::exchange(warnings_, {}); }

 private:
  // Of a file that is not there, it is the least.
  using Stamp = std::pair<std::filesystem::file_time_type, std::uintmax_t>;

  [[nodiscard]] Stamp stamp() const;
  World load(const Source& source);
  void begin(World world, Source source);

  EditorOptions options_;
  Document document_;
  Source source_;
  Standing standing_;
  Stamp stamp_;
  Recovery recovery_;
  std::optional<std::uint64_t> safe_;  // the revision in the copy
  bool recovery_failed_ = false;
  std::vector<std::string> warnings_;
};

}  // namespace corrie::editor
