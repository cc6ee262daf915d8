#include "formats/map_painter.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "formats/cloud_cover.hpp"
#include "formats/filters.hpp"
#include "formats/life_cover.hpp"
#include "formats/piece_cover.hpp"
#include "formats/relief.hpp"
#include "formats/strings.hpp"
#include "formats/water_cover.hpp"

namespace corrie {
namespace {

constexpr int wanted_side = 1400;  // pixels

// The highest ground stops short of white, which is kept for snow.
constexpr std::array<Colour, 7> land_colours = {{{128, 164, 112},
                                                 {146, 174, 118},
                                                 {175, 188, 134},
                                                 {201, 196, 152},
                                                 {198, 180, 148},
                                                 {180, 164, 148},
                                                 {182, 176, 172}}};
constexpr Colour crag_colour = {160, 150, 138}, snow_colour = {244, 247, 252};
constexpr Colour void_colour = {196, 198, 202}, outside_colour = {226, 223, 215};
constexpr Colour shadow_colour = {24, 34, 62};

template <class Function>
std::vector<Colour> key_colours(const Function& colour_at) {
  std::vector<Colour> colours(32);
  for (std::size_t i = 0; i < colours.size(); ++i) {
    colours[i] = colour_at(static_cast<float>(i) / static_cast<float>(colours.size() - 1));
  }
  return colours;
}

// Gives the cells that border on known ones the mean of those.
FloatPlane spread(const FloatPlane& known) {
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

int scale_for(const FloatPlane& cells) {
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
      const FloatPlane heights = heights_in_pixels();
      const Relief relief(heights);
      paint_ground(heights, relief);
      paint_snow(heights, relief);
    }
    paint_water();
    paint_pieces(survey_, map_);
    paint_life(survey_.life, survey_.voxel_size, map_);
    paint_cloud();
    clear_outside();
    return std::move(map_);
  }

 private:
  [[nodiscard]] FloatPlane to_pixels(const FloatPlane& cells, Enlarging how) const {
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
  [[nodiscard]] FloatPlane heights_in_pixels() const {
    FloatPlane cells = spread(spread(spread(survey_.ground)));
    for (float& height : cells.values) {
      height = std::isnan(height) ? 0 : (height - lowest_) / static_cast<float>(map_.pixel_size);
    }
    return to_pixels(cells, scale_ > 4 ? Enlarging::smooth : Enlarging::sharp);
  }

  // Soil is tinted by its height, and any other material has its own colour.
  void paint_ground(const FloatPlane& heights, const Relief& relief) {
    const float span = highest_ - lowest_;
    const float reach = std::min(0.55F + span / 5000, 1.0F);  // low hills stay green and gold
    // The colours are bent so that about half of the land is green.
    const float middle =
        span > 0 ? (quantile(values_above(survey_.ground, -INFINITY), 0.5) - lowest_) / span : 0;
    const float bend = std::log(0.45F) / std::log(std::clamp(middle, 0.2F, 0.6F));
    const auto tint = [&](float share) {
      return along(land_colours, reach * std::pow(std::max(share, 0.0F), bend));
    };
    const float per_pixel = span > 0 ? static_cast<float>(map_.pixel_size) / span : 0;
    for_each_pixel([&](int x, int y) {
      const float share = heights(x, y) * per_pixel;
      const float bare = built_ ? 0 : 0.4F * ease(0.6F, 1.3F, slope_at(heights, x, y));
      const Colour soil = mix(tint(share), crag_colour, bare);
      map_.image.blend(x, y, relief.lit(surface_at(x, y, soil, share), x, y));
    });

    const std::vector<MaterialId> shown = materials_shown();
    if (std::ranges::count(shown, material::soil) > 0) {
      map_.keys.push_back({"Ground", span > 0 ? key_colours(tint) : std::vector{tint(0)},
                           readable(lowest_) + " m", span > 0 ? readable(highest_) + " m" : ""});
    }
    for (const MaterialId id : shown) {
      if (id == material::soil) continue;
      std::string name = id == material::air ? "no ground" : survey_.materials[id].name;
      if (name[0] >= 'a' && name[0] <= 'z') name[0] += 'A' - 'a';
      map_.keys.push_back({name, {mix(colour_of(id), paper, 0.2F)}});
    }
  }

  // Higher is paler. On natural ground, the materials of the four nearest cells are blended.
  [[nodiscard]] Colour surface_at(int x, int y, Colour soil, float height_share) const {
    const auto of_cell = [&](int column, int row) {
      column = std::clamp(column, 0, survey_.material.columns - 1);
      row = std::clamp(row, 0, survey_.material.rows - 1);
      const MaterialId id = survey_.material(column, row);
      if (id == material::soil || std::isnan(survey_.ground(column, row))) return soil;
      const Colour own = mix(colour_of(id), paper, 0.1F + 0.25F * height_share);
      return id == material::rock && !built_ ? mix(own, soil, 0.45F) : own;
    };
    if (built_) return of_cell(x / scale_, y / scale_);
    const float east = (static_cast<float>(x) + 0.5F) / static_cast<float>(scale_) + 0.5F;
    const float south = (static_cast<float>(y) + 0.5F) / static_cast<float>(scale_) + 0.5F;
    const auto right = static_cast<int>(east), bottom = static_cast<int>(south);
    const auto of_row = [&](int row) {
      return mix(of_cell(right - 1, row), of_cell(right, row), east - std::floor(east));
    };
    return mix(of_row(bottom - 1), of_row(bottom), south - std::floor(south));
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
  void paint_snow(const FloatPlane& heights, const Relief& relief) {
    const LogRange range = {2e-5F * voxel_, 1e-3F * voxel_};
    if (std::ranges::max(survey_.ice.values) < 2 * range.low) return;
    const FloatPlane cover = to_pixels(
        field_like(survey_.ice, [&](int x, int y) { return range.share(survey_.ice(x, y)); }),
        Enlarging::smooth);
    for_each_pixel([&](int x, int y) {
      if (cover(x, y) <= 0) return;
      const float bare = built_ ? 0 : 0.4F * ease(0.4F, 1.3F, slope_at(heights, x, y));
      map_.image.blend(x, y, mix(relief.lit({226, 232, 242}, x, y), snow_colour, 0.4F),
                       0.95F * ease(0, 0.8F, cover(x, y) - bare));
    });
    map_.keys.push_back({"Snow and ice", {snow_colour}});
  }

  void paint_water() {
    const WaterCover water(survey_, scale_, built_);
    for_each_pixel([&](int x, int y) {
      if (water.opacity(x, y) > 0) map_.image.blend(x, y, water.colour(x, y), water.opacity(x, y));
    });
    if (water.has_rivers()) {
      map_.keys.push_back({"Rivers", {WaterCover::river_colour()}, "less flow", "more", true});
    }
    if (water.has_lakes()) {
      map_.keys.push_back({"Water depth", key_colours(WaterCover::lake_colour), "0",
                           readable_length(water.deepest())});
    }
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
    if (std::ranges::none_of(survey_.ground.values, [](float at) { return std::isnan(at); }))
      return;
    const auto is_outside = [&](int x, int y) { return std::isnan(survey_.ground(x, y)) ? 1 : 0; };
    const FloatPlane outside = to_pixels(field_like(survey_.ground, is_outside), Enlarging::smooth);
    const float softness = std::min(0.6F / static_cast<float>(scale_), 0.3F);
    for_each_pixel([&](int x, int y) {
      map_.image.blend(x, y, outside_colour, ease(0.5F - softness, 0.5F + softness, outside(x, y)));
    });
    map_.keys.push_back({"No data", {outside_colour}});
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
