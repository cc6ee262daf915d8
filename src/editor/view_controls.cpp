// The controls that float over the stage: how to travel, the cut, the overlay and its legend.
#include <fmt/core.h>

#include <algorithm>

#include "editor/panels.hpp"

namespace corrie::editor {
namespace {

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

}  // namespace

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

}  // namespace corrie::editor
