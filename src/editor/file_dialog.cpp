#include <fmt/core.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cstdlib>
#include <tuple>

#include "editor/panels.hpp"
#include "formats/strings.hpp"

namespace corrie::editor {
namespace {

namespace fs = std::filesystem;

class FileDialog {
 public:
  FileDialog(Desk& desk, FileRequest request)
      : desk_(&desk), request_(std::move(request)), name_(request_.name) {
    std::error_code unknown;
    const fs::path source = desk.now->standing.source;
    enter(source.is_absolute() ? source.parent_path() : fs::current_path(unknown));
  }

  bool operator()() {
    if (icon_button(icon::up, "Parent folder", {}, Look::plain)) enter(folder_.parent_path());
    ImGui::SameLine();
    if (icon_button(icon::home, "Home folder", {}, Look::plain)) enter(home());
    ImGui::SameLine();
    write_at(ImGui::GetCursorScreenPos() + px(4, 4), {}, folder_.string(), tone::dim, Face::regular,
             ImGui::GetContentRegionAvail().x - px(4));
    ImGui::NewLine();
    const bool opened = list();

    if (!ImGui::IsAnyItemActive() && !ImGui::IsAnyMouseDown()) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(-1);
    if (ImGui::InputTextWithHint("##name", "A name, or a whole path", &name_,
                                 ImGuiInputTextFlags_AutoSelectAll)) {
      remark_.clear();
      doomed_.clear();
    }
    if (!remark_.empty()) paragraph(remark_, tone::marked);
    const int answer =
        answers(*desk_, {doomed_.empty() ? std::pair(request_.verb.c_str(), Look::chosen)
                                         : std::pair("Replace", Look::danger),
                         {"Cancel", Look::plain}});
    return answer == 1 || ((answer == 0 || opened) && accept());
  }

 private:
  struct Entry {
    bool is_file = false;
    std::string key, name, size;
  };

  static fs::path home() {
    const char* const folder = std::getenv("HOME");
    return folder != nullptr ? folder : "/";
  }

  [[nodiscard]] bool suits(const fs::path& file) const {
    return std::ranges::count(request_.extensions, extension_of(file)) > 0;
  }

  void enter(const fs::path& folder) {
    std::error_code failure;
    folder_ = fs::weakly_canonical(folder, failure);
    entries_.clear();
    doomed_.clear();
    fs::directory_iterator next(folder_, failure);
    for (; !failure && next != fs::directory_iterator(); next.increment(failure)) {
      std::error_code unknown;
      const std::string name = next->path().filename().string();
      const bool is_file = !next->is_directory(unknown);
      if (name.starts_with('.') || (is_file && !suits(name))) continue;
      const double kilobytes = std::ceil(static_cast<double>(next->file_size(unknown)) / 1000);
      entries_.push_back(
          {is_file, lower_case(name), name, unknown ? "" : readable(kilobytes) + " kB"});
    }
    remark_ = failure ? "This folder cannot be read: " + failure.message() : "";
    std::ranges::sort(entries_, {}, [](const Entry& it) { return std::tie(it.is_file, it.key); });
  }

  // Returns whether a file was double-clicked.
  bool list() {
    std::optional<Entry> clicked;
    ImGui::PushStyleColor(ImGuiCol_ChildBg, tone::bar);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, px(4, 4));
    ImGui::BeginChild("files",
                      {0, std::clamp(ImGui::GetIO().DisplaySize.y - px(240), px(60), px(300))},
                      false, ImGuiWindowFlags_AlwaysUseWindowPadding);
    ImGui::PopStyleVar();
    ImGui::PopStyleColor();
    bool twice = false;
    for (const Entry& entry : entries_) {
      if (list_row(entry.is_file ? icon::file : icon::folder, entry.name, entry.size,
                   entry.name == name_, 0, entry.is_file ? tone::dim : tone::accent)) {
        clicked = entry;
      }
      twice = twice ||
              (entry.name == name_ && ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(0));
    }
    ImGui::EndChild();
    if (clicked && clicked->is_file) name_ = clicked->name;
    if (clicked && !clicked->is_file) enter(folder_ / clicked->name);
    return twice;
  }

  bool accept() {
    if (name_.empty()) return false;
    std::error_code unknown;
    fs::path file = name_.starts_with("~/") ? home() / name_.substr(2) : folder_ / name_;
    if (fs::is_directory(file, unknown)) {
      enter(file);
      name_ = request_.name;
      return false;
    }
    const bool writes = !request_.name.empty();
    if (writes && !suits(file)) file += request_.extensions.front();
    const bool exists = fs::exists(file, unknown);
    if (writes ? !exists || file == doomed_ : exists) return request_.then(file), true;
    if (writes) doomed_ = file;
    remark_ = file.filename().string() + (writes ? " is there already." : " is not there.");
    return false;
  }

  Desk* desk_;
  FileRequest request_;
  fs::path folder_, doomed_;  // the second is one that the author has been warned of replacing
  std::string name_, remark_;
  std::vector<Entry> entries_;
};

}  // namespace

void ask_for_file(Desk& desk, FileRequest request) {
  std::string title = request.title;
  open_dialog(desk, {std::move(title), 560, FileDialog(desk, std::move(request))});
}

}  // namespace corrie::editor
