#include "formats/water_cover.hpp"

#include <array>
#include <cmath>

#include "formats/relief.hpp"
#include "formats/rivers.hpp"

namespace corrie {
namespace {

constexpr std::array<Colour, 4> water_colours = {
    {{104, 178, 216}, {52, 138, 202}, {30, 102, 174}, {20, 70, 136}}};
constexpr float river_share = 0.2F;  // a line is as dark as this share of the deepest lake

constexpr float film = 1e-3F;  // voxels of water that count as dry ground

FloatPlane lakes_in_blocks(const Survey& survey, int scale) {
  const auto voxel = static_cast<float>(survey.voxel_size);
  const auto cover = [&](int x, int y) {
    return 0.9F * ease(film / 4, 2 * film, survey.depth(x, y) / voxel);
  };
  return enlarged(field_like(survey.depth, cover), scale, Enlarging::blocks);
}

// Run-off is a faint wash, and deeper water has a shore. Level ground needs less for a lake.
FloatPlane lakes_with_shores(const Survey& survey, int scale) {
  const auto slope = [&](int x, int y) {
    return std::fmin(slope_at(survey.ground, x, y) / static_cast<float>(survey.cell_size), 1.0F);
  };
  const FloatPlane tilt = blurred(field_like(survey.ground, slope), 3);
  const LogRange range = {2 * film, 50 * film};
  const FloatPlane wet = field_like(survey.depth, [&](int x, int y) {
    const float voxels = survey.depth(x, y) / static_cast<float>(survey.voxel_size);
    const float level = ease(0.012F, 0.002F, tilt(x, y)),
                dead_level = ease(8e-4F, 1e-4F, tilt(x, y));
    return range.share(voxels * (1 + 3 * level + 28 * dead_level));
  });

  FloatPlane cover = enlarged(scale < 3 ? wet : softened(wet), scale, Enlarging::smooth);
  constexpr float shore = 0.47F;
  const float edge = std::min(0.35F / static_cast<float>(scale), 0.15F);
  for (float& share : cover.values) {
    share = 0.3F * ease(0.05F, shore, share) + 0.67F * ease(shore - edge, shore + edge, share);
  }
  return cover;
}

}  // namespace

WaterCover::WaterCover(const Survey& survey, int scale, bool in_blocks)
    : lines_(in_blocks ? FloatPlane() : draw_rivers(survey, scale)),
      lakes_((in_blocks ? lakes_in_blocks : lakes_with_shores)(survey, scale)),
      depth_(enlarged(survey.depth, scale, in_blocks ? Enlarging::blocks : Enlarging::smooth)) {
  const float least = film * static_cast<float>(survey.voxel_size);
  deepest_ = std::max(quantile(values_above(survey.depth, least), 0.998), least);
  if (!has_rivers()) return;
  // A line ends where its river widens into open water.
  const FloatPlane open = blurred(lakes_, 4);
  for (std::size_t i = 0; i < open.values.size(); ++i) {
    lines_.values[i] *= ease(0.75F, 0.3F, open.values[i]);
  }
}

Colour WaterCover::colour(int x, int y) const {
  const float share = depth_(x, y) / deepest_;
  const float in_line = line(x, y) / std::max(opacity(x, y), 1e-3F);
  return mix(lake_colour(share), lake_colour(std::max(share, river_share)), in_line);
}

Colour WaterCover::river_colour() {
  return lake_colour(river_share);
}

Colour WaterCover::lake_colour(float share_of_deepest) {
  return along(water_colours, std::pow(std::max(share_of_deepest, 0.0F), 0.6F));
}

}  // namespace corrie
