// The parts of the editor's window. Each is described afresh in every frame, from the desk.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "editor/desk.hpp"

namespace corrie::editor {

// Something that can be done by name. The menus, the shortcuts, their list and the search are all
// made from one table of these.
struct Verb {
  std::string menu, name;
  std::vector<std::string_view> keys;  // the first is the one that is shown
  std::function<void()> run;
  bool enabled = true, checked = false;
  bool divided = false;  // from the one before
  bool repeats = false;  // while its key is held
};

struct ToolCard {
  icon::Glyph glyph;
  const char *name, *keys, *other_keys, *purpose, *inverse;
};

// verbs.cpp
std::vector<Verb> verbs_of(Desk& desk);
const ToolCard& card_of(Tool tool);
void take_up(Desk& desk, Tool tool);
// Runs the verb of that name when it is pressed.
void verb_button(std::span<const Verb> verbs, icon::Glyph glyph, std::string_view name,
                 Look look = Look::bare);

// filing.cpp
void open_source(Desk& desk, const std::string& source);
void choose_source(Desk& desk);
void choose_model(Desk& desk);
void open_dropped(Desk& desk, const std::filesystem::path& file);
void save(Desk& desk, bool anew, const std::function<void()>& then = {});
void export_scene(Desk& desk);
void unless_unsaved(Desk& desk, const std::function<void()>& then);
void quit(Desk& desk);
// Once for each world that is opened.
void offer_recovery(Desk& desk);
void show_banner(Desk& desk);

// menus.cpp
void obey_shortcuts(Desk& desk, std::span<const Verb> verbs);
void menu_bar(Desk& desk, std::span<const Verb> verbs);
void list_shortcuts(Desk& desk);
void search_verbs(Desk& desk);

// bars.cpp and view_controls.cpp
void tool_rail(Desk& desk);
void tool_options(Desk& desk, std::span<const Verb> verbs);
void view_controls(Desk& desk);
void status_bar(Desk& desk);

// stage_tools.cpp and handles.cpp
void use_stage(Desk& desk);
void toggle_cut(Desk& desk);
// Returns whether they have the pointer.
bool use_handles(Desk& desk);

// The sidebar's tabs, and what is under the stage.
void scene_panel(Desk& desk, std::span<const Verb> verbs);
void flavour_panel(Desk& desk);
void world_panel(Desk& desk);
void chart_panel(Desk& desk);
float timeline_height(const Desk& desk);
void timeline_panel(Desk& desk, std::span<const Verb> verbs);
icon::Glyph glyph_of(const Flavours& flavours, FlavourId flavour);

// dialogs.cpp and file_dialog.cpp
void show_dialog(Desk& desk);
void open_dialog(Desk& desk, Dialog dialog);
// A row at the right. It returns the place of the one that was chosen, or -1. Enter is the first,
// and Escape the last.
int answers(Desk& desk, std::initializer_list<std::pair<const char*, Look>> choices);
void tell(Desk& desk, const std::string& title, const std::string& text);
void ask_for_text(Desk& desk, const std::string& title, const std::string& verb, std::string text,
                  std::function<void(const std::string&)> then);

struct FileRequest {
  std::string title, verb;
  std::vector<std::string> extensions;
  std::string name;  // to write; if it is empty, the file is to be read
  std::function<void(const std::filesystem::path&)> then;
};
void ask_for_file(Desk& desk, FileRequest request);

}  // namespace corrie::editor
