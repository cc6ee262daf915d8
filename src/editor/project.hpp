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
#include "editor/remote.hpp"

namespace corrie::editor {

struct Source {
  std::string name;             // a path, a built-in or a server's address; empty for a new world
  std::function<Scene()> load;  // by default, load_scene() of that name
  std::string token;            // for a server; by default, CORRIE_TOKEN
};

// What the window says of a project.
struct Standing {
  std::string source;
  std::filesystem::path save;        // of the current branch; empty until it has one
  std::vector<std::size_t> unsaved;  // branches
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
  // Null unless it has joined a server. The document is then an empty one.
  [[nodiscard]] Remote* remote() { return remote_.get(); }
  // These two go to whichever it has.
  [[nodiscard]] std::shared_ptr<const World> share() {
    return remote_ ? remote_->share() : document_.timeline().share();
  }
  Outcome apply(const Change& change) {
    return remote_ ? remote_->apply(change) : document_.apply(change);
  }

  void open(const Source& source);
  void open_blank();
  void recover(const Orphan& orphan);
  // The whole of the current branch, whichever of its moments is shown.
  void save(const std::filesystem::path& file);
  void export_scene(const std::filesystem::path& file);
  // Its work is saved, or has been given up.
  void close() { recovery_.forget_all_but({}); }

  // Loads a scene again if it has changed, unless there are edits that are not saved; or listens to
  // the server.
  void watch();
  void reload();
  void ignore_the_disk();
  // Keeps the copies up to date.
  void safeguard();

  // For the author to read.
  std::vector<std::string> take_warnings() { return std::exchange(warnings_, {}); }

 private:
  // Of a file that is not there, it is the least.
  using Stamp = std::pair<std::filesystem::file_time_type, std::uintmax_t>;

  [[nodiscard]] Stamp stamp() const;
  World load(const Source& source);
  void begin(World world, Source source);
  void keep_copies();

  EditorOptions options_;
  Document document_;
  std::unique_ptr<Remote> remote_;
  Source source_;
  Standing standing_;
  Stamp stamp_;
  Recovery recovery_;
  std::map<int, std::filesystem::path> saves_;  // by the number of a branch
  bool recovery_failed_ = false;
  std::vector<std::string> warnings_;
};

}  // namespace corrie::editor
