// The colours of the sky and the light that they give, for one place of the sun.
#pragma once

#include "draw/frame.hpp"

namespace corrie::draw {

// Each field is as in shaders/uniforms.h.
struct Daylight {
  TablePtr sky;  // as shaders/sky.glsl reads it
  vec3 light, sunlight;
  std::array<vec4, 3> ambient;
  float stars = 0, exposure = 1;
};

// The sun, or the moon once that has set.
vec3 way_to_light(vec3 sun);

// It takes a few milliseconds.
Daylight daylight_of(vec3 sun);
Daylight studio_light(vec3 way, vec3 lamp, float even_sky);

}  // namespace corrie::draw
