#include "formats/canvas.hpp"

#include <stb/stb_truetype.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <string>
#include <vector>

#include "formats/fonts.hpp"
#include "formats/png_writer.hpp"
#include "formats/strings.hpp"

// The build finds the two font files, and the assembler copies them in.
asm(".pushsection .rodata\n"
    "corrie_regular_font: .incbin \"" CORRIE_REGULAR_FONT
    "\"\n"
    "corrie_bold_font: .incbin \"" CORRIE_BOLD_FONT
    "\"\n"
    "corrie_fonts_end:\n"
    ".globl corrie_regular_font, corrie_bold_font, corrie_fonts_end\n"
    ".hidden corrie_regular_font, corrie_bold_font, corrie_fonts_end\n"
    ".popsection");
extern "C" [[gnu::visibility("hidden")]] const unsigned char corrie_regular_font[];
extern "C" [[gnu::visibility("hidden")]] const unsigned char corrie_bold_font[];
extern "C" [[gnu::visibility("hidden")]] const unsigned char corrie_fonts_end[];

namespace corrie {

std::span<const unsigned char> font_file(bool bold) {
  const unsigned char* const first = bold ? corrie_bold_font : corrie_regular_font;
  const unsigned char* const end = bold ? corrie_fonts_end : corrie_bold_font;
  return {first, reinterpret_cast<std::uintptr_t>(end) - reinterpret_cast<std::uintptr_t>(first)};
}

namespace {

class Font {
 public:
  explicit Font(const TextStyle& style) {
    stbtt_InitFont(&font_, font_file(style.bold).data(), 0);
    scale_ = stbtt_ScaleForMappingEmToPixels(&font_, style.size);
  }

  // From the start of letter i to the start of the next.
  [[nodiscard]] float advance(const std::u32string& text, std::size_t i) const {
    const auto letter = static_cast<int>(text[i]);
    int width = 0;
    stbtt_GetCodepointHMetrics(&font_, letter, &width, nullptr);
    width += stbtt_GetCodepointKernAdvance(&font_, letter, static_cast<int>(text[i + 1]));
    return static_cast<float>(width) * scale_;
  }

  void draw(Canvas& canvas, float x, int baseline, char32_t code, Colour colour) const {
    const auto letter = static_cast<int>(code);
    const float shift = x - std::floor(x);
    int left = 0, top = 0, right = 0, bottom = 0;
    stbtt_GetCodepointBitmapBoxSubpixel(&font_, letter, scale_, scale_, shift, 0, &left, &top,
                                        &right, &bottom);
    Plane<unsigned char> cover(right - left, bottom - top);
    stbtt_MakeCodepointBitmapSubpixel(&font_, cover.values.data(), cover.columns, cover.rows,
                                      cover.columns, scale_, scale_, shift, 0, letter);
    for (int row = 0; row < cover.rows; ++row) {
      for (int column = 0; column < cover.columns; ++column) {
        canvas.blend(static_cast<int>(std::floor(x)) + left + column, baseline + top + row, colour,
                     static_cast<float>(cover(column, row)) / 255);
      }
    }
  }

 private:
  stbtt_fontinfo font_{};
  float scale_;
};

std::array<std::uint8_t, 3> bytes_of(Colour colour) {
  const auto byte = [](float value) {
    return static_cast<std::uint8_t>(value > 0 ? std::min(value + 0.5F, 255.0F) : 0);
  };
  return {byte(colour.red), byte(colour.green), byte(colour.blue)};
}

}  // namespace

Colour along(std::span<const Colour> colours, float share) {
  const std::size_t last = colours.size() - 1;
  const float place = (share > 0 ? std::min(share, 1.0F) : 0) * static_cast<float>(last);
  const auto below = static_cast<std::size_t>(place);
  return mix(colours[below], colours[std::min(below + 1, last)], place - std::floor(place));
}

float width_of(std::string_view text, const TextStyle& style) {
  const Font font(style);
  const std::u32string letters = decode_utf8(text);
  float width = 0;
  for (std::size_t i = 0; i < letters.size(); ++i) width += font.advance(letters, i);
  return width;
}

Canvas::Canvas(int width, int height, Colour background)
    : pixels_(width, height, bytes_of(background)) {}

Colour Canvas::at(int x, int y) const {
  const auto [red, green, blue] = pixels_(x, y);
  return {1.0F * red, 1.0F * green, 1.0F * blue};
}

void Canvas::blend(int x, int y, Colour colour, float opacity) {
  if (opacity <= 0 || x < 0 || y < 0 || x >= width() || y >= height()) return;
  pixels_(x, y) = bytes_of(mix(at(x, y), colour, opacity));
}

void Canvas::paste(int x, int y, const Canvas& image) {
  for (int row = 0; row < image.height(); ++row) {
    for (int column = 0; column < image.width(); ++column) {
      blend(x + column, y + row, image.at(column, row));
    }
  }
}

void Canvas::fill(int x, int y, int width, int height, Colour colour) {
  for (int row = y; row < y + height; ++row) {
    for (int column = x; column < x + width; ++column) blend(column, row, colour);
  }
}

void Canvas::write(float x, int baseline, std::string_view text, TextStyle style, float room) {
  if (text.empty()) return;
  style.size *= std::clamp((room - 1) / std::max(width_of(text, style), 1.0F), 0.7F, 1.0F);
  const Font font(style);
  const std::u32string letters = decode_utf8(text);
  const float cut = x + room - (width_of(text, style) > room ? 2 * style.size : 0);
  for (std::size_t i = 0; i < letters.size(); ++i) {
    if (x > cut) return font.draw(*this, x, baseline, U'…', style.colour);
    font.draw(*this, x, baseline, letters[i], style.colour);
    x += font.advance(letters, i);
  }
}

void Canvas::save_png(const std::filesystem::path& file) const {
  write_png(file, {pixels_.columns, pixels_.rows}, [&](int row, std::span<std::uint8_t> bytes) {
    std::memcpy(bytes.data(), &pixels_(0, row), bytes.size());
  });
}

}  // namespace corrie
