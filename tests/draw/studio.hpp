// A small frame with every effect off, and a painter under the validation layers.
#pragma once

#include <gtest/gtest.h>

#include "draw/painter.hpp"
#include "mesh/shapes.hpp"

namespace corrie::draw {

inline mat4 placed(vec3 at, vec3 size = vec3(1), float roll = 0) {
  return mesh::Pose{at, {0, 0, std::sin(roll / 2), std::cos(roll / 2)}, size}.matrix();
}

inline Surface matte(vec3 colour) {
  return {.colour = {colour, 1}, .metallic = 0};
}
inline Surface unlit(vec3 colour) {
  return {.colour = {colour, 1}, .unlit = true};
}

class Studio : public testing::Test {
 protected:
  Studio() {
    for (const std::string_view name : Effects::names()) frame.effects.set(name, false);
    frame.effects.transparent = frame.effects.outline = true;
  }

  void add(const mesh::GeometryPtr& geometry, const Surface& surface, const mat4& place,
           Instance instance = {}) {
    instance.place(place);
    frame.batches.push_back(
        finished({.kind = surface.alpha == Surface::Alpha::blend ? Kind::blended : Kind::solid,
                  .geometry = geometry,
                  .surface = std::make_shared<const Surface>(surface),
                  .instances = {instance}}));
  }
  void look(vec3 from, vec3 at) {
    frame.lens.eye = from;
    frame.lens.way = at - from;
  }

  std::vector<vec3> radiance() {
    painter.paint(frame);
    return painter.radiance();
  }
  // Which pixel sees a point.
  [[nodiscard]] std::size_t pixel(vec3 point) const {
    const vec3 own = (point - frame.lens.eye) * frame.lens.axes();
    const vec2 size = frame.lens.size;
    const ivec2 at = size / 2.F + vec2(own.x, -own.y) / -own.z *
                                      (size.y / 2 / std::tan(frame.lens.field_of_view / 2));
    return static_cast<std::size_t>(at.y) * frame.lens.size.x + at.x;
  }

  Painter painter{{.validate = true}};
  Frame frame = {.lens = {.eye = {0, 0, 10}, .way = {0, 0, -10}, .size = {96, 96}}, .even_sky = 0};
  mesh::GeometryPtr cube = mesh::share(mesh::box(vec3(1)));
  mesh::GeometryPtr ball = mesh::share(mesh::capsule(1, 2, 48));
};

}  // namespace corrie::draw
