#include "draw/uniforms.hpp"

#include <glm/matrix.hpp>

namespace corrie::draw {
namespace {

constexpr float visibility = 60'000;  // metres, through clear air
constexpr float shutter_seconds = 1.F / 25;
constexpr double noise_period = 8 * 16 * 13;  // voxels, after which the large patterns repeat

vec2 half_view(const Lens& lens) {
  return vec2(lens.size) / static_cast<float>(lens.size.y) * std::tan(lens.field_of_view / 2);
}

}  // namespace

mat3 Lens::axes() const {
  const vec3 back = -glm::normalize(way);
  // Looking straight down, a map's rows run down the picture.
  const bool plumb = glm::length(vec2(back.x, back.z)) < 1e-6F;
  const vec3 right = plumb ? vec3(1, 0, 0) : glm::normalize(glm::cross({0, 1, 0}, back));
  return {right, glm::cross(back, right), back};
}

mat4 projection_of(const Lens& lens, float near, vec2 jitter) {
  const mat3 axes = lens.axes();
  const vec2 half = half_view(lens);
  return glm::transpose(mat4(vec4(axes[0] / half.x - axes[2] * jitter.x, 0),
                             vec4(-axes[1] / half.y - axes[2] * jitter.y, 0), vec4(0, 0, 0, near),
                             vec4(-axes[2], 0)));
}

Uniforms uniforms_of(const Frame& frame, const Daylight& day, const Aabb& seen, ivec2 size,
                     vec2 jitter) {
  const Lens& lens = frame.lens;
  const Land& land = frame.land;
  const mat3 axes = lens.axes();
  const vec2 half = half_view(lens);
  const float across = seen.empty() ? 1 : std::max(2 * glm::length(seen.half()), 1e-9F);
  const float near = std::min(0.02F, across / 1000);
  const vec2 relief = land.ground || seen.empty() ? land.relief : vec2(seen.low.y, seen.high.y);
  jitter *= 2.F / vec2(size);
  return {
      .to_clip = projection_of(lens, near, jitter),
      .to_earlier_clip = projection_of(lens, near),
      .eye = lens.eye,
      .near = near,
      .right = axes[0] * half.x,
      .pixel = 2 * half.y / static_cast<float>(size.y),
      .up = axes[1] * half.y,
      .focus = glm::length(lens.way),
      .forward = -axes[2],
      .aperture = lens.aperture,
      .size = size,
      .jitter = jitter,
      .sun = frame.sun,
      .stars = day.stars,
      .light = day.light,
      .exposure = day.exposure * lens.exposure,
      .sunlight = day.sunlight,
      .haze = frame.effects.haze ? 1 / std::max(visibility, 2.5F * across) : 0,
      .ambient = {day.ambient[0], day.ambient[1], day.ambient[2]},
      .realm_low = land.low,
      .voxel = land.voxel,
      .ground_span = land.ground_span,
      .haze_start = seen.empty() ? 0 : seen.distance_to(lens.eye),
      .cloud_span = land.cloud_span,
      .fog = 1.1F / across,
      .light_low = land.light_low,
      .fog_height = std::max((relief.y - relief.x) / 5, across / 40),
      .relief = relief,
      .cloud_layer = land.cloud_layer,
      .wind = frame.wind,
      .time = static_cast<float>(std::fmod(frame.time, 4096)),
      .noise_origin = glm::mod(frame.origin, noise_period * land.voxel),
      .shutter = shutter_seconds,
  };
}

}  // namespace corrie::draw
