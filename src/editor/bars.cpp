// The strips round the stage, and the controls that float over it.
#include <fmt/core.h>
#include <imgui_stdlib.h>

#include <algorithm>

#include "corrie/life.hpp"
#include "editor/panels.hpp"
#include "formats/strings.hpp"

namespace corrie::editor {
namespace {

void gap(float width = 14) {
  ImGui::SameLine(0, px(width));
}

void option(const char* name, double& value, NumberRange range, float width = 130) {
  const std::string prefix = std::string(name) + "   ";
  range.prefix = prefix;
  gap(8);
  ImGui::SetNextItemWidth(px(width));
  number(name, value, range);
}

void option(const char* name, bool& on, const char* purpose) {
  gap();
  toggle(name, on);
  tip(name, {}, purpose);
  gap(6);
  label(name, tone::dim);
}

void choose_material(Desk& desk) {
  gap(8);
  ImGui::SetNextItemWidth(px(130));
  dropdown("Material", desk.brush.material, [&] {
    for (const Material& material : desk.realm().materials()) {
      if (material.name == "air") continue;
      if (list_row(icon::build, material.name, "", material.name == desk.brush.material, 0,
                   shade(Ink{material.colour[0], material.colour[1], material.colour[2]}))) {
        desk.brush.material = material.name;
      }
    }
  });
}

std::vector<std::string> species_in(const Flavours& flavours) {
  std::vector<std::string> names;
  for (FlavourId id = {1}; id.number <= flavours.size(); ++id.number) {
    if (flavours.get<Plant>(id) != nullptr || flavours.get<Creature>(id) != nullptr) {
      names.push_back(flavours.name(id));
    }
  }
  for (const char* const name : common_plants) {
    if (!flavours.find(name)) names.emplace_back(name);
  }
  return names;
}

void brush_options(Desk& desk) {
  Brush& brush = desk.brush;
  option("Radius", brush.radius, {Brush::least_radius, Brush::greatest_radius, 2});
  if (desk.tool == Tool::build) choose_material(desk);
  if (desk.tool == Tool::heat)
    option("To", brush.kelvin,
           {.low = 0, .high = 1000, .typical = 100, .whole = true, .suffix = " K"});
  if (desk.tool == Tool::blast)
    return option("Throw", brush.speed, {.low = 0, .high = 200, .typical = 10, .suffix = " m/s"},
                  150);
  if (desk.tool == Tool::plant) {
    gap(8);
    ImGui::SetNextItemWidth(px(130));
    choose("Species", brush.species, species_in(desk.world().flavours()));
    return option("Density", brush.density, {0.001, 1, 0.05});
  }
  option("Square", brush.square, "A box, and not a ball.");
  option("Level", brush.level,
         "A stroke keeps the height at which it began, to cut a channel or a terrace.");
}

void placing_options(Desk& desk) {
  gap(8);
  if (desk.tool == Tool::model) {
    if (button(fmt::format("{}  {}", icon::folder,
                           desk.brush.model ? desk.brush.model_name : "Choose a model…"))) {
      choose_model(desk);
    }
    gap(8);
    if (button(fmt::format("{}  {}°", icon::rotate, 90 * desk.brush.turns)))
      desk.brush.turns = (desk.brush.turns + 1) % 4;
    return tip("Turn the model", "T");
  }
  const Flavours& flavours = desk.world().flavours();
  if (flavours.size() == 0) return label("Create a flavour first, in the sidebar.", tone::dim);
  ImGui::SetNextItemWidth(px(170));
  dropdown("Flavour to place", desk.flavour, [&] {
    for (FlavourId id = {1}; id.number <= flavours.size(); ++id.number) {
      const std::string& name = flavours.name(id);
      if (list_row(glyph_of(flavours, id), name, "", name == desk.flavour)) desk.flavour = name;
    }
  });
  gap(8);
  ImGui::SetNextItemWidth(px(150));
  ImGui::InputTextWithHint("##name", "A name, if it needs one", &desk.entity_name);
  landmark("Name");
}

void travel_buttons(Desk& desk) {
  constexpr std::array glyphs = {icon::orbit, icon::fly, icon::walk, icon::drive};
  constexpr std::array names = {"Orbit", "Fly", "Walk", "Drive"},
                       keys = {"Escape", "Shift+F", "F5", "F6"};
  for (std::size_t at = 0; at < glyphs.size(); ++at) {
    const auto travel = static_cast<Travel>(at);
    if (at > 0) gap(2);
    if (icon_button(glyphs[at], names[at], keys[at],
                    desk.travel == travel ? Look::chosen : Look::bare, px(28))) {
      desk.set_travel(travel);
    }
  }
}

void cut_controls(Desk& desk) {
  CutPlane& cut = *desk.cut;
  const auto extent = [&] { return dot(real(desk.realm().size()), axis_of(cut.axis)); };
  for (int axis = 0; axis < 3; ++axis) {
    if (button(std::string(1, "XYZ"[axis]), cut.axis == axis ? Look::chosen : Look::bare, px(24))) {
      const OrbitCamera& camera = desk.stage.camera;
      cut.axis = axis;
      cut.at = static_cast<int>(
          std::clamp(dot(camera.look, axis_of(axis)) / desk.realm().voxel_size(), 0., extent()));
      cut.flipped = dot(camera.forward(), axis_of(axis)) > 0;
    }
    gap(2);
  }
  double at = cut.at;
  ImGui::SetNextItemWidth(px(150));
  if (number("Cut at", at, {0, extent(), 100 * extent(), true, "Cut at   "}))
    cut.at = static_cast<int>(at);
  gap(4);
  if (button("Flip", Look::bare)) cut.flipped = !cut.flipped;
}

void show_legend(const Legend& legend, const char* title) {
  label(title, tone::text, Face::bold);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  for (const auto& [ink, name] : legend.keys) {
    list.AddCircleFilled(ImGui::GetCursorScreenPos() + px(5, 7), px(4), shade(ink));
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + px(16));
    label(name, tone::dim, Face::small);
  }
  if (legend.ramp.empty()) return;
  const ImVec2 low = ImGui::GetCursorScreenPos();
  const float width = px(180), step = width / static_cast<float>(legend.ramp.size() - 1);
  for (std::size_t at = 0; at + 1 < legend.ramp.size(); ++at) {
    const ImU32 from = shade(legend.ramp[at]), to = shade(legend.ramp[at + 1]);
    const ImVec2 start = low + ImVec2(step * static_cast<float>(at), 0);
    list.AddRectFilledMultiColor(start, start + ImVec2(step, px(8)), from, to, to, from);
  }
  write_at(low + px(0, 11), {}, legend.low, tone::dim, Face::small);
  write_at(low + ImVec2(width, px(11)), {1, 0}, legend.high, tone::dim, Face::small);
  ImGui::Dummy({width, px(25)});
}

using Hints = std::vector<std::pair<std::string_view, std::string_view>>;

Hints hints_for(const Desk& desk) {
  if (desk.travel == Travel::walk)
    return {{"WASD", "Walk"},
            {"Shift", "Run"},
            {"Space", "Jump"},
            {"Drag", "Look"},
            {"Escape", "Leave"}};
  if (desk.travel == Travel::drive)
    return {{"WASD", "Drive"},
            {"Shift", "Faster"},
            {"Space", "Brake"},
            {"Drag", "Look"},
            {"Escape", "Leave"}};
  if (desk.travel == Travel::fly || desk.stage.is_flying()) {
    return {{"WASD", "Fly"},
            {"Q E", "Down, up"},
            {"RMB", "Look"},
            {"Wheel", "Speed"},
            {"Escape", "Leave"}};
  }
  const ToolCard& card = card_of(desk.tool);
  Hints hints = {{"LMB", card.name}};
  if (card.inverse != nullptr) hints.emplace_back("Ctrl+LMB", card.inverse);
  if (desk.tool == Tool::move || desk.tool == Tool::rotate) hints.emplace_back("Ctrl", "Snap");
  if (is_brush(desk.tool)) hints.emplace_back("[ ]", "Size");
  hints.insert(hints.end(),
               {{"MMB", "Orbit"}, {"Shift+MMB", "Pan"}, {"RMB", "Fly"}, {"F1", "Shortcuts"}});
  return hints;
}

std::string under_the_pointer(const Desk& desk) {
  const RealmView realm = desk.realm();
  if (!desk.pointed || !realm.bounds().contains(desk.pointed->voxel)) return "";
  const Int3 at = desk.pointed->voxel;
  const Box one = {at, at + Int3{1, 1, 1}};
  std::string text = fmt::format("{}, {}, {}", at.x, at.y, at.z);
  if (!realm.loaded(at)) return text;
  text += "    " + realm.materials()[realm.layer(Layer::material, one)[at]].name;
  if (!desk.is_remote())
    text += fmt::format("    {:.1f} K", realm.layer<float>(Layer::heat, one)[at]);
  const float depth = realm.map(MapLayer::depth, one).values[0];
  return depth > 1e-3 ? text + "    " + readable_length(depth) + " of water" : text;
}

}  // namespace

void tool_rail(Desk& desk) {
  constexpr float tools = static_cast<float>(Tool::entity) + 1;
  const float side =
      std::clamp(std::floor((ImGui::GetWindowHeight() - px(34)) / tools) - px(2), px(20), px(34));
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, px(0, 2));
  for (int number = 0; number <= static_cast<int>(Tool::entity); ++number) {
    const auto tool = static_cast<Tool>(number);
    if (tool == Tool::build || tool == Tool::model) {
      const ImVec2 at = ImGui::GetCursorScreenPos() + px(6, 4);
      ImGui::GetWindowDrawList()->AddRectFilled(at, at + px(22, 1), tone::hover);
      ImGui::Dummy(px(0, 9));
    }
    const ToolCard& card = card_of(tool);
    ImGui::SetCursorPosX(std::floor((ImGui::GetWindowWidth() - side) / 2));
    if (icon_button(card.glyph, card.name, card.keys, desk.tool == tool ? Look::chosen : Look::bare,
                    side)) {
      take_up(desk, tool);
    }
  }
  ImGui::PopStyleVar();
}

void tool_options(Desk& desk, std::span<const Verb> verbs) {
  const ToolCard& card = card_of(desk.tool);
  ImGui::AlignTextToFramePadding();
  label(card.name, tone::text, Face::bold);
  gap(6);
  ImGui::Dummy({});
  if (is_brush(desk.tool)) brush_options(desk);
  if (desk.tool >= Tool::model) placing_options(desk);
  gap();
  const float end = ImGui::GetWindowWidth() - px(62);
  if (ImGui::GetCursorPosX() + size_of(card.purpose).x < end)
    label(card.purpose, tone::faint), gap();
  if (ImGui::GetCursorPosX() > end + px(14)) return;
  ImGui::SetCursorPosX(end);
  verb_button(verbs, icon::undo, "Undo");
  gap(2);
  verb_button(verbs, icon::redo, "Redo");
}

void view_controls(Desk& desk) {
  const ImVec2 low = desk.stage.corner() + px(10, 10), high = low + desk.stage.size() - px(20, 20);
  pane("travel", {low, {}, {}, tone::glass, px(3, 3), true}, [&] { travel_buttons(desk); });
  pane("sight", {{high.x, low.y}, {}, {1, 0}, tone::glass, px(5, 5), true}, [&] {
    ImGui::BeginDisabled(desk.realm().size() == Int3{});
    if (icon_button(icon::cut, "Cut away", "C", desk.cut ? Look::chosen : Look::bare))
      toggle_cut(desk);
    ImGui::EndDisabled();
    if (desk.is_remote()) return;
    gap(5);
    ImGui::SetNextItemWidth(px(156));
    const auto current = static_cast<std::size_t>(desk.overlay);
    dropdown("Overlay", fmt::format("{}  {}", icon::layers, overlay_names.at(current)), [&] {
      for (std::size_t at = 0; at < overlay_names.size(); ++at) {
        if (list_row(nullptr, overlay_names[at], "", at == current))
          desk.overlay = static_cast<Overlay>(at);
      }
    });
  });
  if (desk.cut) {
    pane("cut", {{high.x, low.y + px(40)}, {}, {1, 0}, tone::glass, px(5, 5), true},
         [&] { cut_controls(desk); });
  }
  const Picture* const picture = desk.stage.picture();
  if (picture == nullptr || picture->outlook.overlay == Overlay::none) return;
  pane("legend",
       {{low.x, high.y}, {}, {0, 1}, tone::glass, px(12, 9), true, ImGuiWindowFlags_NoInputs}, [&] {
         show_legend(picture->annotation.legend,
                     overlay_names.at(static_cast<std::size_t>(picture->outlook.overlay)));
       });
}

void status_bar(Desk& desk) {
  const ImVec2 size = ImGui::GetWindowSize(), corner = ImGui::GetWindowPos();
  const bool is_busy = !desk.doing.empty();
  const std::string state = is_busy ? desk.doing + "…" : under_the_pointer(desk);
  write_at(corner + ImVec2(size.x - px(12), size.y / 2), {1, 0.5F}, state,
           is_busy ? tone::marked : tone::dim, Face::small);
  const float end = size.x - size_of(state, Face::small).x - px(40);
  for (const auto& [keys, deed] : hints_for(desk)) {
    if (ImGui::GetCursorPosX() + size_of(keys).x + size_of(deed).x > end) break;
    keycap(keys);
    gap(6);
    write_at(ImGui::GetCursorScreenPos() + px(0, 1), {}, deed, tone::dim, Face::small);
    ImGui::Dummy(size_of(deed, Face::small));
    gap(16);
  }
}

}  // namespace corrie::editor
