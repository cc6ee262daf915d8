#include "editor/theme.hpp"

#include <cmath>
#include <utility>

#include "formats/fonts.hpp"

// The build finds the font file, and the assembler copies it in.
asm(".pushsection .rodata\n"
    "corrie_icon_font: .incbin \"" CORRIE_ICON_FONT
    "\"\n"
    "corrie_icon_font_end:\n"
    ".balign 4\n"
    "corrie_icon_font_size: .int corrie_icon_font_end - corrie_icon_font\n"
    ".globl corrie_icon_font, corrie_icon_font_size\n"
    ".hidden corrie_icon_font, corrie_icon_font_size\n"
    ".popsection");
extern "C" [[gnu::visibility("hidden")]] const unsigned char corrie_icon_font[];
extern "C" [[gnu::visibility("hidden")]] const unsigned corrie_icon_font_size;

namespace corrie::editor {
namespace {

constexpr float regular_size = 16;

void add_font(std::span<const unsigned char> file, float size, const ImWchar* letters,
              ImFontConfig config = {}) {
  config.FontDataOwnedByAtlas = false;
  config.OversampleH = config.MergeMode ? 1 : 2;
  config.GlyphOffset.y -= std::round(size / 16);  // Lato leaves more room above than below
  config.RasterizerMultiply = config.MergeMode ? 1 : 1.15F;
  ImGui::GetIO().Fonts->AddFontFromMemoryTTF(const_cast<unsigned char*>(file.data()),
                                             static_cast<int>(file.size()), std::round(size),
                                             &config, letters);
}

void load_fonts(float scale) {
  // Latin, Greek, Cyrillic, punctuation and arrows.
  static constexpr std::array<ImWchar, 9> letters = {0x20,   0x17f,  0x370,  0x45f, 0x2010,
                                                     0x2027, 0x2190, 0x2193, 0};
  static constexpr std::array<ImWchar, 3> icons = {0xf000, 0xf6ff, 0};
  ImGui::GetIO().Fonts->Clear();
  add_font(font_file(false), regular_size * scale, letters.data());
  ImFontConfig merged;
  merged.MergeMode = merged.PixelSnapH = true;
  merged.GlyphOffset.y = std::round(3 * scale);
  add_font({corrie_icon_font, corrie_icon_font_size}, 18 * scale, icons.data(), merged);
  add_font(font_file(true), regular_size * scale, letters.data());
  add_font(font_file(false), 14 * scale, letters.data());
  add_font(font_file(true), 20 * scale, letters.data());
}

void set_colours(ImGuiStyle& style) {
  const auto set = [&](ImU32 colour, std::initializer_list<ImGuiCol> uses) {
    for (const ImGuiCol use : uses) style.Colors[use] = ImGui::ColorConvertU32ToFloat4(colour);
  };
  set(tone::text, {ImGuiCol_Text});
  set(tone::dim, {ImGuiCol_TextDisabled});
  set(tone::panel, {ImGuiCol_WindowBg});
  set(tone::card, {ImGuiCol_PopupBg});
  set(tone::none, {ImGuiCol_ChildBg, ImGuiCol_MenuBarBg, ImGuiCol_ScrollbarBg,
                   ImGuiCol_BorderShadow, ImGuiCol_NavHighlight});
  set(tone::field, {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Separator});
  set(tone::hover, {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered,
                    ImGuiCol_HeaderHovered, ImGuiCol_ScrollbarGrab, ImGuiCol_Border});
  set(tone::faint, {ImGuiCol_ScrollbarGrabHovered, ImGuiCol_ScrollbarGrabActive});
  set(tone::chosen,
      {ImGuiCol_ButtonActive, ImGuiCol_Header, ImGuiCol_HeaderActive, ImGuiCol_TextSelectedBg});
  set(tone::accent, {ImGuiCol_CheckMark, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive});
  set(shade(0x05070a, 150), {ImGuiCol_ModalWindowDimBg});
}

}  // namespace

void load_theme(float scale) {
  load_fonts(scale);
  ImGuiStyle& style = ImGui::GetStyle() = ImGuiStyle();
  style.WindowPadding = {10, 10};
  style.FramePadding = {8, 4};
  style.ItemSpacing = {6, 5};
  style.ItemInnerSpacing = {6, 4};
  style.WindowMinSize = {1, 1};
  style.IndentSpacing = 12;
  style.ScrollbarSize = 10;
  style.FrameRounding = style.GrabRounding = 4;
  style.PopupRounding = style.ChildRounding = 6;
  style.WindowBorderSize = style.ChildBorderSize = 0;
  style.DisabledAlpha = 0.38F;
  style.ScaleAllSizes(scale);
  set_colours(style);
}

float px(float length) {
  return std::round(length * font_of(Face::regular)->FontSize / regular_size);
}

ImFont* font_of(Face face) {
  return ImGui::GetIO().Fonts->Fonts[static_cast<int>(face)];
}

}  // namespace corrie::editor
