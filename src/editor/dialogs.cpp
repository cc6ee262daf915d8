// The questions that the editor asks, one at a time.
#include <imgui_stdlib.h>

#include "editor/panels.hpp"

namespace corrie::editor {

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

}  // namespace corrie::editor
