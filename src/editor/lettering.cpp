// The controls that only say something.
#include <imgui_internal.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "editor/widgets.hpp"

namespace corrie::editor {

ImVec2 size_of(std::string_view text, Face face) {
  const ImFont& font = *font_of(face);
  if (text.empty()) return {0, font.FontSize};
  const ImVec2 size =
      font.CalcTextSizeA(font.FontSize, FLT_MAX, 0, text.data(), text.data() + text.size());
  return {std::ceil(size.x), size.y};
}

void write_at(ImVec2 at, ImVec2 pivot, std::string_view text, ImU32 colour, Face face, float most,
              ImDrawList* list) {
  const ImFont& font = *font_of(face);
  std::string shown(text);
  if (size_of(text, face).x > most) {
    const char* end = text.data();
    font.CalcTextSizeA(font.FontSize, std::max(most - size_of("…", face).x, 1.F), 0, text.data(),
                       text.data() + text.size(), &end);
    shown = std::string(text.data(), end) + "…";
  }
  const ImVec2 size = size_of(shown, face);
  (list != nullptr ? list : ImGui::GetWindowDrawList())
      ->AddText(&font, font.FontSize, ImFloor(at - ImVec2(size.x * pivot.x, size.y * pivot.y)),
                ImGui::GetColorU32(colour), shown.c_str());
}

void label(std::string_view text, ImU32 colour, Face face) {
  ImGui::PushFont(font_of(face));
  ImGui::PushStyleColor(ImGuiCol_Text, colour);
  ImGui::TextUnformatted(std::string(text).c_str());
  ImGui::PopStyleColor();
  ImGui::PopFont();
}

void paragraph(std::string_view text, ImU32 colour) {
  ImGui::PushTextWrapPos();
  label(text, colour);
  ImGui::PopTextWrapPos();
}

void heading(std::string_view text) {
  std::string capitals(text);
  for (char& letter : capitals) letter = static_cast<char>(std::toupper(letter & 255));
  ImGui::Dummy({0, px(3)});
  label(capitals, tone::dim, Face::small);
}

void keycap(std::string_view keys) {
  const ImVec2 size = {std::max(size_of(keys, Face::small).x + px(10), px(18)), px(18)};
  const ImVec2 at = ImGui::GetCursorScreenPos() +
                    ImVec2(0, ImGui::GetCurrentWindow()->DC.CurrLineTextBaseOffset - px(1));
  ImGui::GetWindowDrawList()->AddRectFilled(at, at + size, tone::hover, px(3));
  write_at(at + size * 0.5F, {0.5F, 0.5F}, keys, tone::text, Face::small);
  ImGui::Dummy({size.x, ImGui::GetTextLineHeight()});
}

void tip(std::string_view title, std::string_view keys, std::string_view more) {
  if (!ImGui::IsItemHovered() || ImGui::IsAnyMouseDown() || GImGui->HoveredIdTimer < 0.4F) return;
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, px(6));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 1);
  ImGui::BeginTooltip();
  ImGui::PopStyleVar(2);
  label(title, tone::text, Face::bold);
  if (!keys.empty()) ImGui::SameLine(0, px(12)), keycap(keys);
  ImGui::PushTextWrapPos(px(300));
  if (!more.empty()) label(more, tone::dim);
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

std::string in_words(std::string_view name) {
  std::string words(name);
  std::ranges::replace(words, '_', ' ');
  if (!words.empty()) words[0] = static_cast<char>(std::toupper(words[0] & 255));
  return words;
}

void Toasts::add(const std::string& text, ImU32 colour) {
  std::erase_if(all_, [&](const Toast& toast) { return toast.text == text; });
  if (all_.size() == 4) all_.erase(all_.begin());
  all_.push_back({text, colour, ImGui::GetTime() + 2.5 + static_cast<double>(text.size()) / 18});
}

void Toasts::show(ImVec2 bottom) {
  std::erase_if(all_, [](const Toast& toast) { return toast.until < ImGui::GetTime(); });
  ImDrawList& list = *ImGui::GetForegroundDrawList();
  const ImFont& font = *font_of(Face::regular);
  const float widest = std::min(px(560), 2 * bottom.x - px(80));
  for (auto toast = all_.rbegin(); toast != all_.rend(); ++toast) {
    const ImVec2 size =
        font.CalcTextSizeA(font.FontSize, FLT_MAX, widest, toast->text.c_str()) + px(52, 18);
    const ImVec2 low = ImFloor(bottom - ImVec2(size.x / 2, size.y));
    list.AddRectFilled(low, low + size, faded(tone::bar, 240), px(7));
    const bool is_trouble = toast->colour == tone::bad || toast->colour == tone::marked;
    write_at(low + px(11, 9), {}, is_trouble ? icon::alert : icon::info, toast->colour,
             Face::regular, 1e9F, &list);
    list.AddText(&font, font.FontSize, low + px(38, 9), tone::text, toast->text.c_str(), nullptr,
                 widest);
    bottom.y -= size.y + px(6);
  }
}

}  // namespace corrie::editor
