// The ways to reach a verb: by its keys, its menu, or a search.
#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include <algorithm>

#include "editor/panels.hpp"
#include "formats/strings.hpp"

namespace corrie::editor {
namespace {

constexpr std::array menu_names = {"File", "Edit", "Tools", "View", "Time", "Help"};

// While the keys move the camera or an avatar, only these are left for verbs.
bool is_out_of_the_way(std::string_view keys, Travel travel) {
  const bool is_function_key = keys.size() == 2 && keys[0] == 'F';
  if (keys.starts_with("Ctrl+") || is_function_key || keys == "Shift+F") return true;
  if (travel >= Travel::walk) return keys == "O" || keys == "N";
  return std::string_view("WASDQE").find(keys.substr(keys.rfind('+') + 1)) == std::string::npos;
}

std::string name_in_full(const Desk& desk, const Verb& verb) {
  std::string deed = verb.name == "Undo"   ? desk.now->undo
                     : verb.name == "Redo" ? desk.now->redo
                                           : "";
  if (deed.empty()) return verb.name;
  return verb.name + " " + deed.replace(0, 1, lower_case(deed.substr(0, 1)));
}

void menu_rows(const Desk& desk, std::string_view menu, std::span<const Verb> verbs) {
  for (const Verb& verb : verbs) {
    if (verb.menu != menu) continue;
    if (verb.divided) {
      ImGui::Dummy({0, 0});
      ImGui::Separator();
    }
    ImGui::BeginDisabled(!verb.enabled);
    if (list_row(verb.checked ? icon::tick : "", name_in_full(desk, verb),
                 verb.keys.empty() ? "" : verb.keys[0], false, 0, tone::accent)) {
      ImGui::CloseCurrentPopup();
      verb.run();
    }
    ImGui::EndDisabled();
  }
}

void shortcut_row(std::string_view name, std::span<const std::string_view> keys) {
  const float left = ImGui::GetCursorPosX();
  label(name);
  ImGui::SameLine();
  ImGui::SetCursorPosX(left + px(128));
  for (const std::string_view one : keys) {
    keycap(one);
    ImGui::SameLine(0, px(4));
  }
  ImGui::NewLine();
}

void pointer_rows() {
  using Keys = std::vector<std::string_view>;
  heading("Mouse");
  shortcut_row("Orbit", Keys{"MMB", "Alt+LMB"});
  shortcut_row("Pan", Keys{"Shift+MMB"});
  shortcut_row("Zoom", Keys{"Wheel"});
  shortcut_row("Look about", Keys{"RMB"});
  shortcut_row("Fly, while looking", Keys{"WASD", "Q", "E"});
  shortcut_row("Brush size", Keys{"Ctrl+Wheel"});
  shortcut_row("Invert, or snap", Keys{"Ctrl+LMB"});
}

}  // namespace

void obey_shortcuts(Desk& desk, std::span<const Verb> verbs) {
  if (desk.deferred) return std::exchange(desk.deferred, {})();
  // A verb about files first ends any typing, so that it has what was typed.
  for (const Verb& verb : verbs) {
    if (!ImGui::GetIO().WantTextInput || desk.dialog || verb.menu != "File" || !verb.enabled ||
        verb.keys.empty())
      continue;
    if (!desk.display.input().pressed(verb.keys[0])) continue;
    ImGui::ClearActiveID();
    desk.deferred = verb.run;
  }
  if (!keys_are_free()) return;
  const bool travelling = desk.travel != Travel::orbit || desk.stage.is_flying();
  for (const Verb& verb : verbs) {
    for (const std::string_view keys : verb.keys) {
      if (!verb.enabled || !desk.display.input().pressed(keys, verb.repeats)) continue;
      if (!travelling || is_out_of_the_way(keys, desk.travel)) return verb.run();
    }
  }
}

void menu_bar(Desk& desk, std::span<const Verb> verbs) {
  const ImVec2 size = ImGui::GetWindowSize();
  const bool any_open =
      std::ranges::any_of(menu_names, [](const char* name) { return ImGui::IsPopupOpen(name); });
  for (const char* const name : menu_names) {
    const bool was_open = ImGui::IsPopupOpen(name);
    button(name, was_open ? Look::plain : Look::bare);
    const bool pointed = ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenBlockedByPopup);
    if (pointed && !was_open && (any_open || ImGui::IsMouseClicked(0))) ImGui::OpenPopup(name);
    ImGui::SetNextWindowPos({ImGui::GetItemRectMin().x, size.y});
    ImGui::SetNextWindowSizeConstraints({}, ImGui::GetIO().DisplaySize - ImVec2(0, size.y));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, px(4, 4));
    const bool open = ImGui::BeginPopup(name, ImGuiWindowFlags_NoMove);
    ImGui::PopStyleVar();
    if (open) {
      menu_rows(desk, name, verbs);
      ImGui::EndPopup();
    }
    ImGui::SameLine(0, 0);
  }
  const std::string title = desk.title();
  const float room = size.x - ImGui::GetCursorPosX() - px(30);
  const float width = std::min(size_of(title).x, room);
  const float left = std::max((size.x - width) / 2, ImGui::GetCursorPosX() + px(10));
  write_at({left, size.y / 2}, {0, 0.5F}, title, tone::dim, Face::regular, room);
  if (!desk.now->standing.unsaved.empty()) {
    ImGui::GetWindowDrawList()->AddCircleFilled({left + width + px(10), size.y / 2}, px(3),
                                                tone::marked);
  }
}

void list_shortcuts(Desk& desk) {
  const auto body = [&desk] {
    const std::vector<Verb> verbs = verbs_of(desk);
    const auto rows = [&](std::string_view menu) {
      heading(menu);
      for (const Verb& verb : verbs) {
        if (verb.menu == menu && !verb.keys.empty()) shortcut_row(verb.name, verb.keys);
      }
    };
    ImGui::BeginChild("columns", {0, std::min(px(510), ImGui::GetIO().DisplaySize.y - px(150))});
    ImGui::Columns(3, nullptr, false);
    pointer_rows();
    rows("Tools");
    ImGui::NextColumn();
    rows("View");
    rows("Time");
    ImGui::NextColumn();
    rows("File");
    rows("Edit");
    rows("Help");
    ImGui::Columns();
    ImGui::EndChild();
    return answers(desk, {{"Close", Look::plain}}) == 0;
  };
  open_dialog(desk, {"Shortcuts", 880, body});
}

void search_verbs(Desk& desk) {
  const auto body = [&desk, words = std::string(), chosen = 0]() mutable {
    if (!ImGui::IsAnyItemActive() && !ImGui::IsAnyMouseDown()) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(-1);
    if (ImGui::InputTextWithHint("##words", "What do you want to do?", &words)) chosen = 0;
    std::vector<Verb> verbs = verbs_of(desk);
    std::erase_if(verbs, [&](const Verb& verb) {
      return !verb.enabled || lower_case(verb.name).find(lower_case(words)) == std::string::npos;
    });
    verbs.resize(std::min<std::size_t>(verbs.size(), 10));
    const Input& input = desk.display.input();
    chosen += (input.pressed("Down", true) ? 1 : 0) - (input.pressed("Up", true) ? 1 : 0);
    chosen = std::clamp(chosen, 0, std::max(static_cast<int>(verbs.size()) - 1, 0));

    const Verb* taken = input.pressed("Enter") && !verbs.empty() ? &verbs[chosen] : nullptr;
    ImGui::BeginChild("found", {0, 10 * (ImGui::GetFrameHeight() + px(1))});
    for (const Verb& verb : verbs) {
      if (list_row(nullptr, verb.name, verb.keys.empty() ? verb.menu : verb.keys[0],
                   &verb == &verbs[chosen])) {
        taken = &verb;
      }
    }
    ImGui::EndChild();
    if (taken != nullptr) taken->run();
    return taken != nullptr || input.pressed("Escape");
  };
  open_dialog(desk, {"Search", 440, body});
}

}  // namespace corrie::editor
