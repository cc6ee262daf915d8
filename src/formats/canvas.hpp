// An image in memory, with anti-aliased text in a typeface that is built into the program.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>

#include "formats/plane.hpp"

namespace corrie {

// sRGB, from 0 to 255.
struct Colour {
  float red = 0, green = 0, blue = 0;
};

constexpr Colour mix(Colour from, Colour to, float share) {
  return {from.red + (to.red - from.red) * share, from.green + (to.green - from.green) * share,
          from.blue + (to.blue - from.blue) * share};
}

// A share of the way along evenly spaced colours.
Colour along(std::span<const Colour> colours, float share);

struct TextStyle {
  float size = 16;  // pixels to the em
  Colour colour;
  bool bold = false;
};

float width_of(std::string_view text, const TextStyle& style);

// Whatever is drawn beyond its edges is left out.
class Canvas {
 public:
  Canvas(int width, int height, Colour background);

  [[nodiscard]] int width() const { return pixels_.columns; }
  [[nodiscard]] int height() const { return pixels_.rows; }
  [[nodiscard]] Colour at(int x, int y) const;

  void blend(int x, int y, Colour colour, float opacity = 1);
  void fill(int x, int y, int width, int height, Colour colour);
  void paste(int x, int y, const Canvas& image);
  // UTF-8. What would be wider than `room` is set smaller, and then cut short.
  void write(float x, int baseline, std::string_view text, TextStyle style, float room = 1e6);

  void save_png(const std::filesystem::path& file) const;

 private:
  Plane<std::array<std::uint8_t, 3>> pixels_;
};

}  // namespace corrie
