// The strips round the stage: the tools, their options and the status.
#include <fmt/core.h>
#include <imgui_stdlib.h>

#include <algorithm>

#include "corrie/life.hpp"
#include "editor/panels.hpp"
#include "formats/strings.hpp"

namespace corrie::editor {
namespace {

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
