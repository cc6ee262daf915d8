#include "editor/recovery.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <fstream>
#include <utility>

#include "formats/output_file.hpp"
#include "store/load.hpp"
#include "store/writer_lock.hpp"

namespace corrie::editor {
namespace {

namespace fs = std::filesystem;

// The files of one editor are its tag, which says whose they are, and a save for each branch.
constexpr std::string_view tag_extension = ".tag";

fs::path file_of(fs::path tag, int branch) {
  return tag.replace_extension(fmt::format(".{:04}.corrie", branch));
}

void remove_save(const fs::path& file) {
  std::error_code gone;
  for (const char* const suffix : {"", "-journal"}) fs::remove(fs::path(file) += suffix, gone);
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
  for (const fs::path& file : branches) remove_save(file);
  fs::remove(tag, gone);
}

std::vector<Orphan> find_orphans(const fs::path& folder) {
  std::map<fs::path, std::vector<fs::path>> saves;  // by tag
  std::error_code unreadable;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, unreadable)) {
    if (is_save(entry.path()))
      saves[folder / entry.path().stem().replace_extension(tag_extension)].push_back(entry.path());
  }
  std::vector<Orphan> orphans;
  for (auto& [tag, files] : saves) {
    Orphan orphan = {tag, std::move(files)};
    std::string program;
    std::ifstream text(tag);
    for (std::string* const line : {&program, &orphan.source, &orphan.save})
      std::getline(text, *line, '\0');
    if (program != program_invocation_short_name || std::ranges::any_of(orphan.branches, is_in_use))
      continue;
    std::ranges::sort(orphan.branches);
    orphan.written = fs::last_write_time(orphan.branches.back(), unreadable);
    orphans.push_back(std::move(orphan));
  }
  std::ranges::sort(orphans, std::greater(), &Orphan::written);
  return orphans;
}

void Recovery::keep(int branch, std::uint64_t version, const World& world,
                    const std::string& source, const std::string& save) {
  if (folder_.empty()) return;
  if (tag_.empty()) {
    naming(folder_, [&] { return fs::create_directories(folder_); });
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    const fs::path tag = folder_ / fmt::format("{}-{}{}", now.count(), ::getpid(), tag_extension);
    write_text_file(tag, std::string(program_invocation_short_name) + '\0' + source + '\0' + save);
    tag_ = tag;
  }
  if (!copies_.contains(branch)) copies_.emplace(branch, Copy{SaveFile(file_of(tag_, branch))});
  Copy& copy = copies_.at(branch);
  if (std::exchange(copy.version, version) != version) copy.file.save_in_background(world);
}

void Recovery::wait() {
  for (auto& [branch, copy] : copies_) copy.file.wait();
}

void Recovery::forget_all_but(const std::vector<int>& branches) {
  for (auto copy = copies_.begin(); copy != copies_.end();) {
    const int branch = copy->first;
    const bool is_wanted = std::ranges::count(branches, branch) > 0;
    copy = is_wanted ? std::next(copy) : copies_.erase(copy);
    if (!is_wanted) remove_save(file_of(tag_, branch));
  }
  if (copies_.empty() && !tag_.empty()) Orphan{std::exchange(tag_, {})}.discard();
}

}  // namespace corrie::editor
