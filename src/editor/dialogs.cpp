// The questions that the editor asks, one at a time.
#include <fmt/core.h>
#include <imgui_stdlib.h>

#include "editor/panels.hpp"

namespace corrie::editor {
namespace {

void save_to(Desk& desk, const std::filesystem::path& file, const std::function<void()>& then) {
  desk.runner.post(
      {.work = [=](Project& project) { project.save(file); },
       .then =
           [&desk, file, then] {
             desk.toasts.add("Saved " + file.filename().string(), tone::good);
             if (then) then();
           },
       .otherwise = [&desk](const std::string& error) { tell(desk, "It was not saved", error); },
       .doing = "Saving"});
}

std::string how_long_ago(std::filesystem::file_time_type then) {
  const auto minutes = std::chrono::duration_cast<std::chrono::minutes>(
                           std::filesystem::file_time_type::clock::now() - then)
                           .count();
  if (minutes < 2) return "a moment ago";
  if (minutes < 120) return fmt::format("{} minutes ago", minutes);
  return minutes < 48 * 60 ? fmt::format("{} hours ago", minutes / 60)
                           : fmt::format("{} days ago", minutes / (24 * 60));
}

}  // namespace

void open_dialog(Desk& desk, Dialog dialog) {
  desk.dialog = std::make_shared<Dialog>(std::move(dialog));
}

void show_dialog(Desk& desk) {
  const std::shared_ptr<Dialog> dialog = desk.dialog;  // which may open the next in its place
  if (!dialog) return;
  const std::string id = "dialog " + dialog->title;
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  if (!ImGui::IsPopupOpen(id.c_str())) ImGui::OpenPopup(id.c_str());
  ImGui::SetNextWindowPos({screen.x / 2, screen.y * 0.47F}, ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSize({std::min(px(dialog->width), screen.x - px(16)), 0});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, px(20, 18));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, px(9));
  ImGui::PushStyleColor(ImGuiCol_PopupBg, tone::panel);
  const bool open = ImGui::BeginPopupModal(id.c_str(), nullptr,
                                           ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
  ImGui::PopStyleColor();
  ImGui::PopStyleVar(2);
  if (!open) return;
  label(dialog->title, tone::text, Face::title);
  ImGui::Dummy(px(0, 4));
  if (dialog->body()) {
    ImGui::CloseCurrentPopup();
    if (desk.dialog == dialog) desk.dialog.reset();
  }
  ImGui::EndPopup();
}

int answers(Desk& desk, std::initializer_list<std::pair<const char*, Look>> choices) {
  const auto width_of = [](const char* text) { return std::max(size_of(text).x + px(24), px(84)); };
  float left = ImGui::GetWindowContentRegionMax().x + px(8);
  for (const auto& [text, look] : choices) left -= width_of(text) + px(8);
  ImGui::Dummy(px(0, 8));
  ImGui::SetCursorPosX(left);
  int chosen = -1;
  const auto count = static_cast<int>(choices.size());
  for (int at = count - 1; at >= 0; --at) {
    const auto [text, look] = choices.begin()[at];
    if (button(text, look, width_of(text))) chosen = at;
    if (at > 0) ImGui::SameLine(0, px(8));
  }
  // Not by the key that opened it.
  if (ImGui::IsWindowAppearing()) return -1;
  const Input& input = desk.display.input();
  if (input.pressed("Enter") || input.pressed("Keypad Enter")) return 0;
  return input.pressed("Escape") ? count - 1 : chosen;
}

void tell(Desk& desk, const std::string& title, const std::string& text) {
  open_dialog(desk, {title, 500, [&desk, text] {
                       paragraph(text, tone::text);
                       return answers(desk, {{"Close", Look::chosen}}) == 0;
                     }});
}

void ask_for_text(Desk& desk, const std::string& title, const std::string& verb, std::string text,
                  std::function<void(const std::string&)> then) {
  auto body = [&desk, verb, typed = std::move(text), reply = std::move(then)]() mutable {
    if (!ImGui::IsAnyItemActive() && !ImGui::IsAnyMouseDown()) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(-1);
    ImGui::InputText("##typed", &typed, ImGuiInputTextFlags_AutoSelectAll);
    const int answer = answers(desk, {{verb.c_str(), Look::chosen}, {"Cancel", Look::plain}});
    if (answer == 0 && !typed.empty()) reply(typed);
    return answer == 1 || (answer == 0 && !typed.empty());
  };
  open_dialog(desk, {title, 380, std::move(body)});
}

void offer_recovery(Desk& desk, const Orphan& orphan) {
  const auto body = [&desk, orphan] {
    const std::string name = std::filesystem::path(orphan.source).filename().string();
    paragraph(fmt::format("The editor stopped {} with changes to {} that had not been saved.",
                          how_long_ago(orphan.written), name.empty() ? "an untitled world" : name),
              tone::text);
    const int answer = answers(
        desk, {{"Recover", Look::chosen}, {"Discard", Look::danger}, {"Later", Look::plain}});
    if (answer == 1) orphan.discard();
    if (answer == 0) {
      desk.runner.post(
          {.work = [orphan](Project& project) { project.recover(orphan); },
           .otherwise =
               [&desk](const std::string& error) { tell(desk, "It cannot be recovered", error); },
           .doing = "Recovering"});
    }
    return answer >= 0;
  };
  open_dialog(desk, {"Recover your work?", 440, body});
}

void unless_unsaved(Desk& desk, const std::function<void()>& then) {
  const auto body = [&desk, then] {
    paragraph(fmt::format("{} has changes that will be lost if you do not.", desk.title()),
              tone::text);
    const int answer = answers(
        desk, {{"Save", Look::chosen}, {"Don't save", Look::danger}, {"Cancel", Look::plain}});
    if (answer == 0) save(desk, false, then);
    if (answer == 1) then();
    return answer >= 0;
  };
  const auto ask = [&desk, then, body] {
    desk.now->standing.unsaved ? open_dialog(desk, {"Save your work?", 440, body}) : then();
  };
  // An edit may be on its way.
  desk.busy ? desk.runner.post({[](Project& /*project*/) {}, ask}) : ask();
}

void save(Desk& desk, bool anew, const std::function<void()>& then) {
  const std::filesystem::path& known = desk.now->standing.save;
  if (!anew && !known.empty()) return save_to(desk, known, then);
  std::string stem = std::filesystem::path(desk.title()).stem().string();
  ask_for_file(desk,
               {"Save as",
                "Save",
                {".corrie"},
                stem.erase(0, stem.find(':') + 1) + ".corrie",
                [&desk, then](const std::filesystem::path& file) { save_to(desk, file, then); }});
}

void show_banner(Desk& desk) {
  const Standing& standing = desk.now->standing;
  if (standing.problem.empty() && !standing.outdated) return;
  const bool is_error = !standing.problem.empty();
  const auto contents = [&] {
    label(is_error ? icon::alert : icon::info, is_error ? tone::bad : tone::marked);
    ImGui::SameLine();
    ImGui::BeginGroup();
    label(desk.title() +
              (is_error ? " has an error, so the world is as it was" : " has changed on the disk"),
          tone::text, Face::bold);
    paragraph(
        is_error ? standing.problem : "To load it again would put it in the place of your edits.",
        is_error ? tone::text : tone::dim);
    if (!is_error && button("Reload", Look::chosen))
      desk.runner.post({.work = &Project::reload, .doing = "Reloading"});
    if (!is_error) ImGui::SameLine();
    if (button(is_error ? "Dismiss" : "Keep mine")) desk.runner.post({&Project::ignore_the_disk});
    ImGui::EndGroup();
  };
  const Stage& stage = desk.stage;
  pane("banner",
       {stage.corner() + ImVec2(stage.size().x / 2, px(54)),
        {std::min(px(600), stage.size().x - px(20)), 0},
        {0.5F, 0},
        is_error ? shade(0x3a1f22, 245) : faded(tone::bar, 245),
        px(14, 12),
        true},
       contents);
}

}  // namespace corrie::editor
