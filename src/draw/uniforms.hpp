#pragma once

#include "draw/daylight.hpp"

namespace corrie::draw {

using uint = std::uint32_t;
#include "draw/shaders/uniforms.h"

// All but the cascades and the last frame. `size` is what is drawn, and the jitter is in its
// pixels. `seen` holds all that there is to see.
Uniforms uniforms_of(const Frame& frame, const Daylight& day, const Aabb& seen, ivec2 size,
                     vec2 jitter);

// From the eye to clip space, with depth reversed and no far plane.
mat4 projection_of(const Lens& lens, float near, vec2 jitter = vec2(0));

}  // namespace corrie::draw
