// One frame of the editor, and the loop of them.
#include "corrie/editor.hpp"

#include <fmt/core.h>

#include "corrie/error.hpp"
#include "editor/launch.hpp"
#include "editor/panels.hpp"
#include "world/state.hpp"

namespace corrie {
namespace editor {
namespace {

constexpr double afternoon = 14.5;

void tab_bar(Desk& desk) {
  constexpr std::array names = {"Scene", "Flavours", "World", "Charts"};
  const ImVec2 corner = ImGui::GetWindowPos();
  const ImVec2 size = {ImGui::GetWindowWidth() / names.size(), px(34)};
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.PushClipRectFullScreen();
  list.AddRectFilled(corner + ImVec2(0, size.y - 1),
                     corner + ImVec2(ImGui::GetWindowWidth(), size.y), tone::field);
  for (std::size_t at = 0; at < names.size(); ++at) {
    const ImVec2 low = corner + ImVec2(size.x * static_cast<float>(at), 0);
    ImGui::SetCursorScreenPos(low);
    if (ImGui::InvisibleButton(names[at], size)) desk.tab = static_cast<Tab>(at);
    landmark(names[at]);
    const bool chosen = desk.tab == static_cast<Tab>(at);
    write_at(low + size * 0.5F, {0.5F, 0.5F}, names[at],
             chosen || ImGui::IsItemHovered() ? tone::text : tone::dim,
             chosen ? Face::bold : Face::regular);
    if (chosen)
      list.AddRectFilled(low + ImVec2(px(12), size.y - px(2)), low + size - px(12, 0),
                         tone::accent);
  }
  list.PopClipRect();
  ImGui::Dummy({});
}

void sidebar(Desk& desk, std::span<const Verb> verbs) {
  tab_bar(desk);
  if (desk.tab == Tab::scene) return scene_panel(desk, verbs);
  if (desk.tab == Tab::flavours) return flavour_panel(desk);
  desk.tab == Tab::world ? world_panel(desk) : chart_panel(desk);
}

void ask_for_picture(Desk& desk) {
  Outlook outlook = {.world = desk.now->world,
                     .shot = {.realm = desk.realm_name},
                     .cut = desk.cut,
                     .overlay = desk.is_remote() ? Overlay::none : desk.overlay};
  Shot& shot = outlook.shot;
  if (desk.daylight) shot.hour = afternoon;
  if (desk.blocks) shot.terrain = TerrainStyle::blocks;
  if (desk.selected) shot.outlined = {desk.selected};
  shot.effects.clouds = shot.effects.rain = desk.weather;
  shot.effects.particles = true;
  desk.stage.ask(std::move(outlook));
}

// The panels are a pixel apart, and what shows between them is the rule.
void lay_out(Desk& desk) {
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const float menus = px(32), top = menus + px(40), rail = px(46);
  const float status = screen.y - px(28), bottom = status - timeline_height(desk);
  const float right =
      screen.x - (desk.sidebar ? std::min(px(340), std::floor(screen.x * 0.45F)) : 0);
  desk.stage.begin({rail, top}, {right - rail, bottom - top}, !ImGui::GetIO().WantCaptureMouse);

  const std::vector<Verb> verbs = verbs_of(desk);
  obey_shortcuts(desk, verbs);
  use_stage(desk);
  const auto strip = [](const char* id, ImVec2 low, ImVec2 high, ImU32 colour, ImVec2 padding,
                        FunctionRef<void()> contents) {
    if (high.x > low.x && high.y > low.y)
      pane(id, {low, high - low, {}, colour, padding}, contents);
  };
  strip("menus", {}, {screen.x, menus}, tone::bar, px(6, 4), [&] { menu_bar(desk, verbs); });
  strip("options", {0, menus}, {right, top - 1}, tone::panel, px(14, 8),
        [&] { tool_options(desk, verbs); });
  strip("rail", {0, top}, {rail, bottom}, tone::panel, px(6, 6), [&] { tool_rail(desk); });
  strip("sidebar", {right + 1, menus}, {screen.x, bottom}, tone::panel, px(10, 8),
        [&] { sidebar(desk, verbs); });
  strip("timeline", {0, bottom + 1}, {screen.x, status}, tone::panel, px(10, 0),
        [&] { timeline_panel(desk, verbs); });
  strip("status", {0, status}, screen, tone::bar, px(12, 6), [&] { status_bar(desk); });
  view_controls(desk);
  show_banner(desk);
  show_dialog(desk);
  desk.toasts.show({(rail + right) / 2, bottom - px(14)});
}

Value status_of(Desk& desk) {
  const Snapshot& now = *desk.now;
  const bool playing = desk.runner.playing();
  return {{"tick", desk.world().tick()},
          {"hash", playing ? Value() : Value(fmt::format("{:016x}", desk.world().hash()))},
          {"playing", playing},
          {"busy", desk.busy},
          {"drawn",
           desk.stage.picture() != nullptr && desk.stage.picture()->outlook.world == now.world},
          {"title", desk.title()},
          {"unsaved", !now.standing.unsaved.empty()},
          {"problem", now.standing.problem},
          {"entities", desk.world().entities().size()},
          {"selected", desk.selected.id()},
          {"branches", now.branches.size()},
          {"realm", desk.realm_name},
          {"dialog", desk.dialog ? desk.dialog->title : ""},
          {"message", desk.toasts.last()}};
}

void run_frame(Desk& desk) {
  Display& display = desk.display;
  display.begin_frame(desk.travel == Travel::orbit && !desk.busy ? 0.25 : 0);
  try {
    desk.catch_up();
    offer_recovery(desk);
    if (display.input().closing) quit(desk);
    if (!display.input().dropped.empty()) open_dropped(desk, display.input().dropped);
    lay_out(desk);
    ask_for_picture(desk);
  } catch (const Error& error) {
    desk.toasts.add(error.what(), tone::bad);
  }
  display.set_title(
      fmt::format("{}{} - Corrie", desk.now->standing.unsaved.empty() ? "" : "*", desk.title()));
  display.end_frame();
  if (display.reports()) desk.stage.report(status_of(desk));
}

}  // namespace

World run_editor(std::unique_ptr<Project> project, const WindowOptions& window,
                 const Opening& opening) {
  Display display(window);
  Desk desk(display, std::move(project), window.renderer);
  desk.catch_up();
  if (desk.is_remote() && opening.realm != "main") desk.visit(opening.realm);
  if (!desk.is_remote()) desk.enter(desk.world().realm(opening.realm).name());
  OrbitCamera& camera = desk.stage.camera;
  camera.look = opening.look.value_or(camera.look);
  if (opening.eye) camera = OrbitCamera::from(*opening.eye, camera.look);
  while (!desk.done) run_frame(desk);
  display.hide();
  desk.runner.stop().close();
  return *desk.runner.take_news().snapshot->world;
}

}  // namespace editor

World open_editor(const std::filesystem::path& source, const EditorOptions& options) {
  editor::require_display();
  const editor::Source from = {source.string(), [=] { return load_scene(source, options.scene); }};
  return editor::run_editor(
      std::make_unique<editor::Project>(from, options, editor::recovery_folder()), options.window);
}

World open_editor(World world, EditorOptions options) {
  options.scene.schema = world.entities().schema();
  for (const auto& [name, run] : options.scene.commands) world.define_command(name, run);
  for (const System& system : options.systems) world.add_system(system);
  options.scene.commands = state_of(world).own_commands;
  options.systems.clear();
  for (const auto& known : state_of(world).population.scheduler.systems())
    options.systems.push_back(known.system);
  return editor::run_editor(std::make_unique<editor::Project>(std::move(world), editor::Source(),
                                                              options, editor::recovery_folder()),
                            options.window);
}

}  // namespace corrie
