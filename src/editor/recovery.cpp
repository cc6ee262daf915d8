#include "editor/recovery.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "formats/output_file.hpp"
#include "store/load.hpp"
#include "store/writer_lock.hpp"

namespace corrie::editor {
namespace {

namespace fs = std::filesystem;

// It holds the name of the source.
fs::path tag_of(fs::path file) {
  return file.replace_extension(".source");
}

bool is_in_use(const fs::path& file) {
  try {
    const WriterLock lock(file);
    return false;
  } catch (const Error&) {
    return true;
  }
}

}  // namespace

fs::path recovery_folder() {
  const char* const state = std::getenv("XDG_STATE_HOME");
  if (state != nullptr && fs::path(state).is_absolute()) return fs::path(state) / "corrie/recovery";
  const char* const home = std::getenv("HOME");
  return home != nullptr ? fs::path(home) / ".local/state/corrie/recovery" : fs::path();
}

void Orphan::discard() const {
  std::error_code gone;
  for (const fs::path& part : {file, tag_of(file), fs::path(file) += "-journal"}) {
    fs::remove(part, gone);
  }
}

std::vector<Orphan> find_orphans(const fs::path& folder) {
  std::vector<Orphan> orphans;
  std::error_code unreadable;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, unreadable)) {
    if (!is_save(entry.path()) || is_in_use(entry.path())) continue;
    std::ostringstream source;
    source << std::ifstream(tag_of(entry.path())).rdbuf();
    orphans.push_back({entry.path(), source.str(), entry.last_write_time(unreadable)});
  }
  std::ranges::sort(orphans, std::greater(), &Orphan::written);
  return orphans;
}

void Recovery::keep(const World& world, const std::string& source) {
  if (folder_.empty()) return;
  if (!save_) {
    naming(folder_, [&] { return fs::create_directories(folder_); });
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    file_ = folder_ / fmt::format("{}-{}.corrie", now.count(), ::getpid());
    write_text_file(tag_of(file_), source);
    save_.emplace(file_);
  }
  save_->save_in_background(world);
}

void Recovery::wait() {
  if (save_) save_->wait();
}

void Recovery::forget() {
  if (!save_) return;
  save_.reset();
  Orphan{file_}.discard();
}

}  // namespace corrie::editor
