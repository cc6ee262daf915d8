#include "formats/map_painter.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "formats/cloud_cover.hpp"
#include "formats/filters.hpp"
#include "formats/relief.hpp"
#include "formats/strings.hpp"

namespace corrie {
namespace {

constexpr int wanted_side = 1400;  // pixels

// The highest ground stops short of white, which is kept for snow.
constexpr std::array<Colour, 7> land_colours = {{{112, 152, 98},
                                                 {139, 170, 108},
                                                 {176, 188, 124},
                                                 {205, 196, 142},
                                                 {200, 174, 134},
                                                 {178, 158, 140},
                                                 {186, 180, 176}}};
constexpr std::array<Colour, 4> lake_colours = {
    {{126, 196, 220}, {66, 152, 204}, {34, 108, 176}, {20, 68, 132}}};
constexpr std::array<Colour, 3> river_colours = {{{84, 164, 216}, {44, 126, 200}, {24, 92, 176}}};
constexpr Colour crag_colour = {160, 150, 138}, snow_colour = {244, 247, 252};
constexpr Colour void_colour = {226, 223, 215}, shadow_colour = {24, 34, 62};

// The least and the greatest of a quantity that the map tells apart. Each doubling counts alike.
struct Range {
  float low, high;

  [[nodiscard]] float share(float value) const {
    return value > low ? std::min(std::log(value / low) / std::log(high / low), 1.0F) : 0;
  }
};

template <class Function>
std::vector<Colour> key_colours(const Function& colour_at) {
  std::vector<Colour> colours(32);
  for (std::size_t i = 0; i < colours.size(); ++i) {
    colours[i] = colour_at(static_cast<float>(i) / static_cast<float>(colours.size() - 1));
  }
  return colours;
}

std::vector<float> values_above(const Field& field, float least) {
  std::vector<float> values;
  std::ranges::copy_if(field.values, std::back_inserter(values),
                       [&](float value) { return value > least; });
  return values;
}

// Gives the cells that border on known ones the mean of those.
Field spread(const Field& known) {
  return field_like(known, [&](int x, int y) {
    if (!std::isnan(known(x, y))) return known(x, y);
    float sum = 0, count = 0;
    for (int i = 0; i < 9; ++i) {
      const float value = nearest(known, x + i % 3 - 1, y + i / 3 - 1);
      sum += std::isnan(value) ? 0 : value;
      count += std::isnan(value) ? 0 : 1;
    }
    return count > 0 ? sum / count : known(x, y);
  });
}

// Whether the ground was built of whole voxels, whose edges should stay crisp.
bool is_built(const Survey& survey) {
  const std::vector<float> heights = values_above(survey.ground, -INFINITY);
  const auto whole = std::ranges::count_if(heights, [&](float height) {
    const double voxels = (height - heights.front()) / survey.voxel_size;
    return std::abs(voxels - std::round(voxels)) < 1e-3;
  });
  return whole * 10 >= std::ssize(heights) * 9;
}

int scale_for(const Field& cells) {
  const int side = std::max(cells.columns, cells.rows);
  return std::max(1, std::min(Survey::longest_side / side, (wanted_side + side - 1) / side));
}

class Painter {
 public:
  explicit Painter(const Survey& survey)
      : survey_(survey),
        scale_(scale_for(survey.ground)),
        built_(is_built(survey)),
        voxel_(static_cast<float>(survey.voxel_size)),
        map_{Canvas(survey.ground.columns * scale_, survey.ground.rows * scale_, paper),
             survey.cell_size / scale_} {
    const std::vector<float> heights = values_above(survey.ground, -INFINITY);
    if (heights.empty()) return;
    lowest_ = std::ranges::min(heights);
    highest_ = std::ranges::max(heights);
  }

  PaintedMap paint() && {
    {
      const Field heights = heights_in_pixels();
      const Relief relief(heights);
      paint_ground(heights, relief);
      paint_snow(heights, relief);
    }
    paint_rivers();
    paint_lakes();
    paint_cloud();
    clear_outside();
    return std::move(map_);
  }

 private:
  [[nodiscard]] Field to_pixels(const Field& cells, Enlarging how) const {
    return enlarged(cells, scale_, built_ ? Enlarging::blocks : how);
  }

  template <class Paint>
  void for_each_pixel(const Paint& paint) {
    for (int y = 0; y < map_.image.height(); ++y) {
      for (int x = 0; x < map_.image.width(); ++x) paint(x, y);
    }
  }

  // Above the lowest ground. The land runs on a little past the world's edge, or that would shade
  // like a cliff.
  [[nodiscard]] Field heights_in_pixels() const {
    Field cells = spread(spread(spread(survey_.ground)));
    for (float& height : cells.values) {
      height = std::isnan(height) ? 0 : (height - lowest_) / static_cast<float>(map_.pixel_size);
    }
    return to_pixels(cells, scale_ > 2 ? Enlarging::smooth : Enlarging::sharp);
  }

  // Soil is tinted by its height, and any other material has its own colour.
  void paint_ground(const Field& heights, const Relief& relief) {
    const float span = highest_ - lowest_;
    const float reach = std::min(0.55F + span / 5000, 1.0F);  // low hills stay green and gold
    const auto tint = [&](float share) { return along(land_colours, share * reach); };
    const float per_pixel = span > 0 ? static_cast<float>(map_.pixel_size) / span : 0;
    for_each_pixel([&](int x, int y) {
      const MaterialId id = survey_.material(x / scale_, y / scale_);
      const float share = heights(x, y) * per_pixel;
      const bool soil = id == material::soil || std::isnan(survey_.ground(x / scale_, y / scale_));
      const float bare = built_ ? 0 : 0.6F * ease(0.5F, 1.1F, slope_at(heights, x, y));
      const Colour colour = soil ? mix(tint(share), crag_colour, bare)
                                 : mix(colour_of(id), paper, 0.08F + 0.25F * share);
      map_.image.blend(x, y, relief.lit(colour, x, y));
    });

    const std::vector<MaterialId> shown = materials_shown();
    if (std::ranges::count(shown, material::soil) > 0) {
      map_.keys.push_back({"Ground", span > 0 ? key_colours(tint) : std::vector{tint(0)},
                           readable(lowest_) + " m", span > 0 ? readable(highest_) + " m" : ""});
    }
    for (const MaterialId id : shown) {
      if (id == material::soil) continue;
      map_.keys.push_back({id == material::air ? "no ground" : survey_.materials[id].name,
                           {mix(colour_of(id), paper, 0.15F)}});
    }
  }

  [[nodiscard]] Colour colour_of(MaterialId id) const {
    if (id == material::air) return void_colour;
    const auto [red, green, blue] = survey_.materials[id].colour;
    return {1.0F * red, 1.0F * green, 1.0F * blue};
  }

  // The commonest first, and no more than a legend has room for.
  [[nodiscard]] std::vector<MaterialId> materials_shown() const {
    constexpr std::size_t most = 12;
    std::vector<int> cells(survey_.materials.size());
    for (std::size_t i = 0; i < survey_.material.values.size(); ++i) {
      if (!std::isnan(survey_.ground.values[i])) ++cells[survey_.material.values[i]];
    }
    std::vector<MaterialId> ids(cells.size());
    std::iota(ids.begin(), ids.end(), MaterialId{0});
    std::erase_if(ids, [&](MaterialId id) { return cells[id] == 0; });
    std::ranges::stable_sort(ids, std::greater(), [&](MaterialId id) { return cells[id]; });
    ids.resize(std::min(ids.size(), most));
    return ids;
  }

  // Thin snow lets the crags show through.
  void paint_snow(const Field& heights, const Relief& relief) {
    const Range range = {2e-5F * voxel_, 1e-3F * voxel_};
    if (std::ranges::max(survey_.ice.values) < 2 * range.low) return;
    const Field cover = to_pixels(
        field_like(survey_.ice, [&](int x, int y) { return range.share(survey_.ice(x, y)); }),
        Enlarging::smooth);
    for_each_pixel([&](int x, int y) {
      if (cover(x, y) <= 0) return;
      const float bare = built_ ? 0 : 0.4F * ease(0.4F, 1.3F, slope_at(heights, x, y));
      map_.image.blend(x, y, mix(relief.lit(snow_colour, x, y), snow_colour, 0.25F),
                       0.95F * ease(0, 0.8F, cover(x, y) - bare));
    });
    map_.keys.push_back({"Snow and ice", {snow_colour}});
  }

  // Rain runs off every slope, so a river is where far more water passes than over most ground.
  void paint_rivers() {
    const Field& flow = survey_.flow;
    const float most = std::ranges::max(flow.values);
    const float trickle = 1e-4F * voxel_ * voxel_ * voxel_;
    const float low = std::max(trickle, std::min(quantile(flow.values, 0.9), most / 8));
    if (most < 2 * low) return;
    const Range range = {low, std::max(quantile(values_above(flow, low), 0.99), 2 * low)};
    const Field strength = to_pixels(
        field_like(flow, [&](int x, int y) { return range.share(flow(x, y)); }), Enlarging::sharp);
    const auto opacity = [](float share) { return ease(0, 0.55F, share); };
    for_each_pixel([&](int x, int y) {
      map_.image.blend(x, y, along(river_colours, strength(x, y)), opacity(strength(x, y)));
    });
    const auto in_key = [&](float share) {
      return mix(paper, along(river_colours, share), opacity(share));
    };
    map_.keys.push_back(
        {"River flow", key_colours(in_key), readable(range.low), readable(range.high) + " m³/s"});
  }

  // The depth of water that lies level, and is not just passing down a slope.
  [[nodiscard]] Field pooled_depth() const {
    const Field &ground = survey_.ground, &depth = survey_.depth;
    return field_like(depth, [&](int x, int y) {
      float drop = 0;
      for (const auto& [dx, dy] : {std::pair{1, 0}, {-1, 0}, {0, 1}, {0, -1}}) {
        const float beside = nearest(ground, x + dx, y + dy) + nearest(depth, x + dx, y + dy);
        drop = std::fmax(drop, ground(x, y) + depth(x, y) - beside);
      }
      return built_ || depth(x, y) > drop ? depth(x, y) : 0;
    });
  }

  void paint_lakes() {
    const Field pooled = pooled_depth();
    const float film = (built_ ? 1e-3F : 4e-3F) * voxel_;
    const float deepest = quantile(values_above(pooled, film), 0.995);
    if (deepest <= 0) return;
    const auto wetness = [&](int x, int y) { return ease(film / 2, 2 * film, pooled(x, y)); };
    const Field wet = to_pixels(field_like(pooled, wetness), Enlarging::sharp);
    const Field depth = to_pixels(pooled, Enlarging::smooth);
    const auto colour = [](float share) {
      return along(lake_colours, 0.85F * std::pow(std::max(share, 0.0F), 0.6F));
    };
    const float softness = std::min(0.8F / static_cast<float>(scale_), 0.5F);
    for_each_pixel([&](int x, int y) {
      const float opacity = ease(0.5F - softness, 0.5F + softness, wet(x, y));
      if (opacity > 0) map_.image.blend(x, y, colour(depth(x, y) / deepest), 0.94F * opacity);
    });
    map_.keys.push_back({"Water depth", key_colours(colour), "0", readable_length(deepest)});
  }

  void paint_cloud() {
    const CloudCover cloud(survey_.cloud, scale_, voxel_);
    if (cloud.is_clear()) return;
    for_each_pixel([&](int x, int y) {
      map_.image.blend(x, y, shadow_colour, cloud.shadow(x, y));
      map_.image.blend(x, y, cloud.colour(x, y), cloud.opacity(x, y));
    });
    const auto in_key = [](float share) { return mix(land_colours[1], {255, 255, 255}, share); };
    map_.keys.push_back({"Cloud", key_colours(in_key), "thin", "thick"});
  }

  void clear_outside() {
    const auto is_outside = [&](int x, int y) { return std::isnan(survey_.ground(x, y)) ? 1 : 0; };
    const Field outside = to_pixels(field_like(survey_.ground, is_outside), Enlarging::smooth);
    const float softness = std::min(0.6F / static_cast<float>(scale_), 0.3F);
    for_each_pixel([&](int x, int y) {
      map_.image.blend(x, y, paper, ease(0.5F - softness, 0.5F + softness, outside(x, y)));
    });
  }

  const Survey& survey_;
  int scale_;  // pixels along a cell's side
  bool built_;
  float voxel_, lowest_ = 0, highest_ = 0;  // metres
  PaintedMap map_;
};

}  // namespace

PaintedMap paint_map(const Survey& survey) {
  return Painter(survey).paint();
}

}  // namespace corrie
