#include "editor/widgets.hpp"

#include <imgui_internal.h>

#include <algorithm>
#include <cmath>

namespace corrie::editor {
namespace {

struct Pressable {
  ImVec2 low, high;
  bool pressed, hovered;

  [[nodiscard]] ImVec2 middle() const { return (low + high) * 0.5F; }
  void fill(ImU32 colour) const {
    ImGui::GetWindowDrawList()->AddRectFilled(low, high, ImGui::GetColorU32(colour), px(4));
  }
};

Pressable pressable(const std::string& id, ImVec2 size) {
  const ImVec2 at = ImGui::GetCursorScreenPos();
  size = {std::max(size.x, 1.F), std::max(size.y, 1.F)};
  ImGui::PushID(id.data(), id.data() + id.size());
  ImGui::AlignTextToFramePadding();
  const bool pressed = ImGui::InvisibleButton("", size);
  ImGui::PopID();
  landmark(id);
  return {at, at + size, pressed, ImGui::IsItemHovered()};
}

ImU32 ground_of(Look look, bool hovered) {
  if (look == Look::chosen) return hovered ? shade(0x3783bb) : tone::chosen;
  if (look == Look::danger) return hovered ? shade(0xb04a45) : shade(0x8f3c39);
  if (hovered) return tone::hover;
  return look == Look::bare ? tone::none : tone::field;
}

}  // namespace

void WidgetState::begin_frame() {
  const ImGuiID now = ImGui::GetActiveID();
  if (std::exchange(active, now) != now && now != 0) ++gesture;
  if (now == 0 && !wants_focus) typed_into = 0;
  if (keeps_places) places = Value::table();

  ImGuiContext& context = *ImGui::GetCurrentContext();
  const bool in_a_menu =
      !context.OpenPopupStack.empty() && context.OpenPopupStack.back().Window != nullptr &&
      (context.OpenPopupStack.back().Window->Flags & ImGuiWindowFlags_Modal) == 0;
  escaped = in_a_menu && ImGui::IsKeyPressedMap(ImGuiKey_Escape);
  if (escaped) ImGui::ClosePopupToLevel(context.OpenPopupStack.Size - 1, true);
  if (context.DimBgRatio > 0) context.DimBgRatio = 1;  // a fade would cost whole frames
}

WidgetState& widget_state() {
  return *static_cast<WidgetState*>(ImGui::GetIO().UserData);
}

void landmark(std::string_view name, ImVec2 at) {
  if (widget_state().keeps_places) widget_state().places[name] = Value::array({at.x, at.y});
}

void landmark(std::string_view name) {
  if (ImGui::IsItemVisible())
    landmark(name, (ImGui::GetItemRectMin() + ImGui::GetItemRectMax()) * 0.5F);
}

bool keys_are_free() {
  return !ImGui::GetIO().WantTextInput && widget_state().typed_into == 0 &&
         !widget_state().escaped && !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
}

void pane(const std::string& id, const Pane& where, FunctionRef<void()> contents) {
  ImGui::SetNextWindowPos(ImFloor(where.at), ImGuiCond_Always, where.pivot);
  ImGui::SetNextWindowSize(where.size);
  ImGui::PushStyleColor(ImGuiCol_WindowBg, where.colour);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, where.padding);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, where.floats ? px(7) : 0);
  ImGui::Begin(id.c_str(), nullptr,
               where.flags | ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_NoNav | ImGuiWindowFlags_NoFocusOnAppearing |
                   ImGuiWindowFlags_NoScrollWithMouse |
                   (where.floats ? 0 : ImGuiWindowFlags_NoBringToFrontOnFocus));
  ImGui::PopStyleVar(2);
  ImGui::PopStyleColor();
  contents();
  ImGui::End();
}

bool button(const std::string& text, Look look, float width) {
  const ImVec2 size = {width > 0 ? width : size_of(text).x + px(22), ImGui::GetFrameHeight()};
  // Its name leaves out an icon.
  const std::size_t gap = text.starts_with('\xef') ? text.find_first_not_of(' ', 3) : 0;
  const Pressable item = pressable(text.substr(std::min(gap, text.size())), size);
  item.fill(ground_of(look, item.hovered));
  write_at(item.middle(), {0.5F, 0.5F}, text, tone::text, Face::regular, size.x - px(8));
  return item.pressed;
}

bool icon_button(icon::Glyph glyph, const std::string& name, std::string_view keys, Look look,
                 float side) {
  side = side > 0 ? side : ImGui::GetFrameHeight();
  const Pressable item = pressable(name, {side, side});
  item.fill(ground_of(look, item.hovered));
  write_at(item.middle(), {0.5F, 0.5F}, glyph,
           look == Look::bare && !item.hovered ? shade(0xb4bdc9) : shade(0xffffff));
  tip(name, keys);
  return item.pressed;
}

bool toggle(const std::string& id, bool& on) {
  const Pressable item = pressable(id, {px(30), ImGui::GetFrameHeight()});
  on = on != item.pressed;
  const ImVec2 half = px(15, 8);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(item.middle() - half, item.middle() + half,
                     ImGui::GetColorU32(on ? tone::accent : tone::hover), half.y);
  list.AddCircleFilled(item.middle() + px(on ? 7 : -7, 0), px(6),
                       ImGui::GetColorU32(on || item.hovered ? shade(0xffffff) : tone::dim));
  return item.pressed;
}

bool list_row(icon::Glyph glyph, std::string_view text, std::string_view note, bool chosen,
              float indent, ImU32 glyph_colour) {
  const float lead = indent + px(glyph != nullptr ? 31 : 8),
              tail = size_of(note, Face::small).x + px(16);
  const bool in_a_popup =
      (ImGui::GetCurrentWindow()->Flags & ImGuiWindowFlags_AlwaysAutoResize) != 0;
  const float least = in_a_popup ? std::min(lead + size_of(text).x + tail + px(16), px(520)) : 0;
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, px(0, 1));
  const ImVec2 before = ImGui::GetCurrentWindow()->DC.CursorMaxPos;
  const Pressable item =
      pressable(std::string(text),
                {std::max(ImGui::GetContentRegionAvail().x, least), ImGui::GetFrameHeight()});
  // Or else a popup, whose rows fill it, could never become narrower.
  ImGui::GetCurrentWindow()->DC.CursorMaxPos = {std::max(before.x, item.low.x + least),
                                                item.high.y};
  ImGui::PopStyleVar();
  if (chosen || item.hovered) item.fill(chosen ? tone::chosen : tone::hover);
  const float y = item.middle().y;
  if (glyph != nullptr) {
    write_at({item.low.x + indent + px(6), y}, {0, 0.5F}, glyph,
             chosen && glyph_colour == tone::dim ? tone::text : glyph_colour);
  }
  write_at({item.low.x + lead, y}, {0, 0.5F}, text, tone::text, Face::regular,
           item.high.x - item.low.x - lead - tail);
  write_at({item.high.x - px(8), y}, {1, 0.5F}, note, chosen ? tone::text : tone::dim, Face::small);
  return item.pressed;
}

void dropdown(const std::string& id, const std::string& shown, FunctionRef<void()> rows) {
  const Pressable item = pressable(id, {ImGui::CalcItemWidth(), ImGui::GetFrameHeight()});
  item.fill(ground_of(Look::plain, item.hovered));
  const float y = item.middle().y, width = item.high.x - item.low.x;
  write_at({item.low.x + px(8), y}, {0, 0.5F}, shown, tone::text, Face::regular, width - px(30));
  write_at({item.high.x - px(3), y}, {1, 0.5F}, icon::down, tone::dim);
  const ImGuiID popup = ImGui::GetID(("rows of " + id).c_str());
  if (item.pressed) ImGui::OpenPopup(popup);
  if (!ImGui::IsPopupOpen(popup, 0)) return;

  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const bool upward = screen.y - item.high.y < px(220), leftward = screen.x - item.low.x < px(260);
  ImGui::SetNextWindowPos(
      {leftward ? item.high.x : item.low.x, upward ? item.low.y - px(3) : item.high.y + px(3)},
      ImGuiCond_Always, {leftward ? 1.F : 0.F, upward ? 1.F : 0.F});
  ImGui::SetNextWindowSizeConstraints(
      {width, 0},
      {screen.x, std::min(upward ? item.low.y : screen.y - item.high.y, px(420)) - px(8)});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, px(4, 4));
  const bool open =
      ImGui::BeginPopupEx(popup, ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoTitleBar |
                                     ImGuiWindowFlags_NoMove);
  ImGui::PopStyleVar();
  if (!open) return;
  rows();
  if (ImGui::IsMouseReleased(0) &&
      GImGui->ActiveIdPreviousFrameWindow == ImGui::GetCurrentWindow() &&
      GImGui->ActiveIdPreviousFrame !=
          ImGui::GetWindowScrollbarID(ImGui::GetCurrentWindow(), ImGuiAxis_Y)) {
    ImGui::CloseCurrentPopup();
  }
  ImGui::EndPopup();
}

bool choose(const std::string& id, std::string& value, std::span<const std::string> choices) {
  const std::string before = value;
  const auto shown = [](const std::string& choice) { return choice.empty() ? "none" : choice; };
  dropdown(id, shown(value), [&] {
    for (const std::string& choice : choices) {
      if (list_row(nullptr, shown(choice), "", choice == before)) value = choice;
    }
  });
  return value != before;
}

void property(std::string_view name, ImU32 colour, float reserved) {
  const float column = std::floor(ImGui::GetWindowWidth() * 0.4F);
  const ImVec2 at = ImGui::GetCursorScreenPos();
  write_at({at.x, at.y + ImGui::GetFrameHeight() / 2}, {0, 0.5F}, name, colour, Face::regular,
           column - ImGui::GetCursorPosX() - px(4));
  ImGui::SetCursorPosX(column);
  ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x - reserved);
}

bool fold(const std::string& id, std::string_view title, bool at_first, ImU32 colour, ImU32 ground,
          float reserved) {
  const ImGuiID key = ImGui::GetID(("fold of " + id).c_str());
  const Pressable item =
      pressable(id, {ImGui::GetContentRegionAvail().x - reserved, ImGui::GetFrameHeight()});
  const bool open = ImGui::GetStateStorage()->GetBool(key, at_first) != item.pressed;
  if (item.pressed) ImGui::GetStateStorage()->SetBool(key, open);
  item.fill(item.hovered ? tone::field : ground);
  const bool bare = ground == tone::none;
  const ImVec2 start = {item.low.x + px(bare ? -4 : 2), item.middle().y};
  write_at(start, {0, 0.5F}, open ? icon::down : icon::forward, tone::dim);
  write_at(start + px(20, 0), {0, 0.5F}, title, colour, bare ? Face::regular : Face::bold,
           item.high.x - start.x - px(24));
  return open;
}

}  // namespace corrie::editor
