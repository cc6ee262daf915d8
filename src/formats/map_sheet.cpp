#include "formats/map_sheet.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "formats/strings.hpp"

namespace corrie {
namespace {

constexpr Colour ink = {34, 48, 58}, faint_ink = {102, 115, 124}, rule = {176, 178, 174};

// In points, of which a map's width has a thousand or more, so that text keeps in proportion.
constexpr float margin = 28, key_gap = 24, key_height = 56, bar_width = 116, bar_height = 10;
constexpr float scale_room = 210;

class Sheet {
 public:
  Sheet(const PaintedMap& map, const SheetText& text)
      : map_(map),
        text_(text),
        width_(std::max({map.image.width(), map.image.height() * 2 / 3, 1000})),
        point_(static_cast<float>(width_) / 1100),
        left_(pixels(margin)),
        map_top_(pixels(text.title.empty() ? 52 : 84)),
        legend_top_(map_top_ + map.image.height() + pixels(18)),
        places_(place_keys()),
        legend_bottom_((places_.empty() ? legend_top_ : places_.back().y) + pixels(key_height)),
        page_(width_ + 2 * left_, legend_bottom_ + pixels(text.credit.empty() ? 10 : 30), paper) {}

  Canvas draw() && {
    const auto room = static_cast<float>(width_);
    const auto left = static_cast<float>(left_);
    page_.write(left, pixels(48), text_.title, style(26, ink, true), room);
    page_.write(left, map_top_ - pixels(15), text_.facts, style(12.5F, faint_ink), room);

    const int map_left = left_ + (width_ - map_.image.width()) / 2;
    frame(map_left, map_top_, map_.image.width(), map_.image.height());
    page_.paste(map_left, map_top_, map_.image);

    for (std::size_t i = 0; i < places_.size(); ++i) draw_key(map_.keys[i], places_[i]);
    draw_scale();
    page_.write(left, legend_bottom_ + pixels(10), text_.credit, style(10.5F, faint_ink), room);
    return std::move(page_);
  }

 private:
  struct Place {
    int x, y, width;
  };

  [[nodiscard]] int pixels(float points) const {
    return static_cast<int>(std::lround(points * point_));
  }
  [[nodiscard]] TextStyle style(float size, Colour colour, bool bold = false) const {
    return {size * point_, colour, bold};
  }
  [[nodiscard]] TextStyle name_style() const { return style(12, ink, true); }
  [[nodiscard]] TextStyle value_style() const { return style(11, faint_ink); }

  // Like words in a paragraph, beside the scale bar.
  [[nodiscard]] std::vector<Place> place_keys() const {
    std::vector<Place> places;
    int x = left_, y = legend_top_;
    for (const MapKey& key : map_.keys) {
      const int name = static_cast<int>(width_of(key.name, name_style())) + 2;
      const int width =
          !key.high.empty() ? pixels(bar_width) : std::clamp(name, pixels(44), pixels(bar_width));
      if (x + width > left_ + width_ - pixels(scale_room)) {
        x = left_;
        y += pixels(key_height);
      }
      places.push_back({x, y, width});
      x += width + pixels(key_gap);
    }
    return places;
  }

  void frame(int x, int y, int width, int height, Colour colour = rule) {
    page_.fill(x - 1, y - 1, width + 2, height + 2, colour);
  }

  // The name above a bar, and the values under its ends.
  void label(const Place& bar, std::string_view name, std::string_view low, std::string_view high) {
    const auto left = static_cast<float>(bar.x);
    const auto width = static_cast<float>(bar.width);
    page_.write(left, bar.y + pixels(11), name, name_style(), width);
    page_.write(left, bar.y + pixels(42), low, value_style());
    page_.write(left + width - width_of(high, value_style()), bar.y + pixels(42), high,
                value_style());
  }

  void draw_key(const MapKey& key, const Place& place) {
    const int top = place.y + pixels(18);
    const int height = pixels(bar_height);
    if (!key.tapers) frame(place.x, top, place.width, height);
    for (int x = 0; x < place.width; ++x) {
      const float share = static_cast<float>(x) / static_cast<float>(place.width - 1);
      for (int y = 0; y < height; ++y) {
        const float off_centre = std::abs(static_cast<float>(2 * y + 1 - height)) / 2;
        const float within = (0.1F + 2 * share) * point_ + 0.5F - off_centre;
        page_.blend(place.x + x, top + y, along(key.colours, share),
                    key.tapers ? std::min(within, 1.0F) : 1);
      }
    }
    label(place, key.name, key.low, key.high);
  }

  void draw_scale() {
    const double metres = round_step_below(pixels(scale_room - key_gap) * map_.pixel_size);
    const auto width = static_cast<int>(std::lround(metres / map_.pixel_size));
    const Place place = {left_ + width_ - width, legend_top_, width};
    const int top = place.y + pixels(20);
    frame(place.x, top, width, pixels(6), ink);
    const int parts = readable(metres).starts_with('2') ? 4 : 5;
    for (int part = 1; part < parts; part += 2) {
      const int from = width * part / parts;
      page_.fill(place.x + from, top, width * (part + 1) / parts - from, pixels(6), paper);
    }
    label(place, "Scale", "0", readable_length(metres));
  }

  const PaintedMap& map_;
  const SheetText& text_;
  int width_;    // between the margins
  float point_;  // pixels
  int left_, map_top_, legend_top_;
  std::vector<Place> places_;
  int legend_bottom_;
  Canvas page_;
};

}  // namespace

Canvas draw_sheet(const PaintedMap& map, const SheetText& text) {
  return Sheet(map, text).draw();
}

}  // namespace corrie
