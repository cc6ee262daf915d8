// Three cascades of shadow. Each is fitted round a sphere and moves by whole texels, so that edges
// do not crawl as the eye moves, and is drawn again only when what it shows has changed.
#include <glm/matrix.hpp>

#include <utility>

#include "draw/passes.hpp"

namespace corrie::draw {
namespace {

constexpr int cascades = 3, map_side = 2048;

// Its rows are two ways across the light, and the way to it.
mat4 light_axes(vec3 light) {
  const vec3 across =
      glm::normalize(glm::cross(std::abs(light.y) < 0.99F ? vec3(0, 1, 0) : vec3(1, 0, 0), light));
  return glm::transpose(mat3(across, glm::cross(across, light), light));
}

// The least and greatest distance of a box along the view axis.
vec2 depths_of(const Aabb& box, vec3 forward) {
  const float reach = glm::dot(box.half(), glm::abs(forward));
  return glm::dot(box.centre(), forward) + vec2(-reach, reach);
}

bool meets(vec2 depths, const Uniforms& uniforms, int cascade) {
  return depths.x <= uniforms.cascade_ends[cascade] &&
         (cascade == 0 || depths.y >= uniforms.cascade_ends[cascade - 1]);
}

// The next of some sizes that are a quarter apart.
float rounded_up(float size) {
  return std::pow(1.25F, std::ceil(std::log(size) / std::log(1.25F)));
}

// What can shade something that is seen. Fog is shaded too, and is everywhere.
Pieces casters_for(const Drawing& drawing, const Pieces& opaque, int cascade) {
  const mat4& to_shadow = drawing.uniforms.to_shadow[cascade];
  Pieces casters = in_view(opaque, to_shadow);
  if (!drawing.is_occluded || drawing.effects().fog || drawing.effects().particles ||
      !drawing.frame.sprites.empty()) {
    return casters;
  }
  Aabb shaded;
  for (const Piece& piece : drawing.visible) {
    if (meets(depths_of(piece.bounds, drawing.uniforms.forward), drawing.uniforms, cascade)) {
      shaded.include(piece.bounds.in(to_shadow));
    }
  }
  constexpr float filter = 16.F / map_side;
  return those(casters, [&](const Piece& piece) {
    const Aabb box = piece.bounds.in(to_shadow);
    const vec3 apart = glm::max(box.low - shaded.high, shaded.low - box.high);
    return std::max(apart.x, apart.y) <= filter && box.high.z >= shaded.low.z;
  });
}

Hash hash_of(const Drawing& drawing, const Pieces& casters, int cascade) {
  Hasher hasher;
  hasher.add_bytes(&drawing.uniforms.to_shadow[cascade], sizeof(mat4));
  hasher.add_bytes(&drawing.uniforms.eye, sizeof(vec3));
  std::vector<std::uint64_t> shown;
  bool moves = false;
  for (const Piece& piece : casters) {
    shown.insert(shown.end(), {piece.serial, piece.first});
    moves =
        moves || piece.batch->skinned || (piece.batch->surface && piece.batch->surface->sway > 0);
  }
  return hasher.add_all(shown)
      .add(moves ? drawing.frame.time : 0., drawing.uniforms.pixel)
      .result();
}

}  // namespace

void fit_cascades(Drawing& drawing) {
  Uniforms& uniforms = drawing.uniforms;
  const mat4 axes = light_axes(uniforms.light);
  Aabb everything;
  for (const Piece& piece : drawing.all) everything.include(piece.bounds.in(axes));
  float near = std::numeric_limits<float>::max(), far = 100 * uniforms.near;
  const float most = std::max(8 * uniforms.focus, 200.F);
  for (const Piece& piece : drawing.visible) {
    const vec2 depths = depths_of(piece.bounds, uniforms.forward);
    near = std::min(near, depths.x);
    // A body that has fallen off the world must not stretch the cascades after it.
    far = std::max(far, piece.batch->kind == Kind::ground ? depths.y : std::min(depths.y, most));
  }
  if (drawing.visible.empty()) everything = {vec3(-far), vec3(far)};
  far = rounded_up(far);
  near = std::clamp(near, 0.F, 0.9F * far);
  const float ratio = far / rounded_up(std::max(near, far / 150));
  const float spread = glm::length(uniforms.right + uniforms.up);

  float from = near > 0 ? rounded_up(near) / 1.25F : 0;
  for (int cascade = 0; cascade < cascades; ++cascade) {
    const float to = far * std::pow(ratio, static_cast<float>(cascade + 1) / cascades - 1);
    const float middle = std::min((from + to) / 2 * (1 + spread * spread), to);
    vec2 radius(glm::length(vec2(to - middle, to * spread)) * 1.02F);
    vec2 centre(axes * vec4(uniforms.forward * middle, 1));
    if (const float whole = std::max(everything.half().x, everything.half().y); whole < radius.x) {
      radius = vec2(rounded_up(whole * 1.02F + uniforms.near));
      centre = everything.centre();
    }
    const vec2 texel = 2.F * radius / float{map_side}, eye = axes * vec4(uniforms.eye, 1);
    centre = glm::round((centre + eye) / texel) * texel - eye;
    const float deep = 2 * everything.half().z + 32 * texel.x;
    mat4 to_map(1);
    to_map[0][0] = to_map[1][1] = 1 / radius.x;
    to_map[2][2] = 1 / deep;
    to_map[3] = {-centre / radius, 0.5F - everything.centre().z / deep, 1};
    uniforms.to_shadow[cascade] = to_map * axes;
    uniforms.cascade_ends[cascade] = from = to;
    uniforms.shadow_texels[cascade] = texel.x;
  }
}

void draw_shadows(Drawing& drawing) {
  Workshop& shop = drawing.shop;
  const int size = drawing.effects().shadows ? map_side : 1;
  const Texture& maps =
      shop.target("shadows", {Format::depth, size, size, cascades, gpu::Shape::layers});
  shop.device->bind(shadow_slot, maps, {.compare = true});
  if (!drawing.effects().shadows) {
    drawing.memory.shadows = {};
    return;
  }
  const Pieces opaque = those(drawing.all, &Piece::is_opaque);
  for (int cascade = 0; cascade < cascades; ++cascade) {
    const Pieces casters = casters_for(drawing, opaque, cascade);
    const Hash shows = hash_of(drawing, casters, cascade);
    if (std::exchange(drawing.memory.shadows[cascade], shows) == shows) continue;
    shop.begin({}, {.texture = &maps, .clear = blank, .layer = cascade});
    drawing.draw(casters, {.to_clip = drawing.uniforms.to_shadow[cascade]});
    shop.end();
  }
  drawing.lap("shadows");
}

}  // namespace corrie::draw
