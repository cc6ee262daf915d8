// A plain description of one picture. It knows nothing of worlds.
//
// Lengths are in metres from an origin near the eye. What is held by a shared pointer never
// changes, and stays on the device for as long as anything holds it: to draw it again costs no
// upload.
#pragma once

#include <optional>

#include "corrie/render.hpp"
#include "gpu/device.hpp"
#include "mesh/model.hpp"

namespace corrie::draw {

using glm::dvec3, glm::ivec2, glm::ivec3, glm::mat3, glm::mat4, glm::vec2, glm::vec3, glm::vec4;
using mesh::Aabb, mesh::Bytes4, mesh::Surface;

struct Instance {
  std::array<vec4, 3> rows = {vec4(1, 0, 0, 0), vec4(0, 1, 0, 0), vec4(0, 0, 1, 0)};
  Bytes4 tint = {255, 255, 255, 255};  // sRGB, and opacity
  Bytes4 gloss = {255, 255, 0, 0};     // factors of metallic and roughness, and its glow
  std::array<std::uint32_t, 2> id{};   // the low half first
  std::uint32_t first_joint = 0;       // in Frame::joints
  vec3 velocity{0}, spin{0};

  void place(const mat4& frame) {
    for (int row = 0; row < 3; ++row) {
      rows[row] = {frame[0][row], frame[1][row], frame[2][row], frame[3][row]};
    }
  }
  void set_id(std::uint64_t number) {
    id = {static_cast<std::uint32_t>(number), static_cast<std::uint32_t>(number >> 32)};
  }
  [[nodiscard]] vec3 position() const { return {rows[0].w, rows[1].w, rows[2].w}; }
};

// The vertices of the first two are VoxelVertex, of water WaterVertex, and of the last two Vertex.
enum class Kind : std::uint8_t { ground, glass, water, solid, blended };

// One mesh, in any number of places.
struct Batch {
  static constexpr std::size_t cluster_size = 32;

  Kind kind = Kind::solid;
  mesh::GeometryPtr geometry;
  std::shared_ptr<const Surface> surface;  // may be null
  float unit = 1;                          // metres in one of the mesh's and the instances' units
  bool mirrored = false;
  std::optional<Aabb> skinned;  // what holds the mesh, as any instance's joints move it
  std::vector<Instance> instances;
  std::vector<Aabb> clusters;  // round each run of instances, which are culled together

  // What is seen through is drawn from back to front, and so one at a time.
  [[nodiscard]] std::size_t run() const { return kind == Kind::blended ? 1 : cluster_size; }
};

using BatchPtr = std::shared_ptr<const Batch>;

// Puts near instances together, and finds the clusters. It needs at least one instance.
BatchPtr finished(Batch batch);

// The contents of a texture.
struct Table {
  gpu::TextureSpec spec;
  std::vector<std::byte> bytes;

  template <class Texel>
  static std::shared_ptr<const Table> of(const gpu::TextureSpec& spec,
                                         const std::vector<Texel>& texels) {
    const std::span bytes = std::as_bytes(std::span(texels));
    return std::make_shared<const Table>(Table{spec, {bytes.begin(), bytes.end()}});
  }
};

using TablePtr = std::shared_ptr<const Table>;

// These two are laid out as in shaders/sprite.glsl and particles.comp.
struct Sprite {
  vec3 position;
  float radius;
  vec3 stretch;
  float glow;
  vec4 colour;
};

struct Fountain {
  vec3 position;
  float lifetime;
  vec3 velocity;
  float spread;
  vec4 colour;
  float radius, growth, gravity, drag;
  float glow;
  std::uint32_t seed, first, count;  // the pass sets `first`
};

struct Lens {
  vec3 eye{0};
  vec3 way{0, 0, -1};          // from there to what is in focus
  float field_of_view = 0.7F;  // from top to bottom
  float aperture = 0.008F;     // the blur of what is far, as a share of the picture's height
  float exposure = 1;          // a factor
  ivec2 size{640, 360};

  // Its columns are right, up and backward.
  [[nodiscard]] mat3 axes() const;
};

// What is known of the realm round the meshes. Any table may be absent.
struct Land {
  float voxel = 1;
  TablePtr palette;  // as shaders/voxel.vert reads it
  vec3 low{0};       // the corner of the next three

  TablePtr ground, streams;  // as shaders/ground_map.glsl and ground.frag read them
  vec3 ground_span{1};
  vec2 relief{0, 1};

  TablePtr cloud;  // as shaders/shade.glsl reads it, and the two of light
  vec3 cloud_span{1};
  vec2 cloud_layer{0};

  TablePtr light_pages, light_bricks;
  vec3 light_low{0};
};

struct Frame {
  Lens lens;
  Effects effects;
  dvec3 origin{0};
  double time = 0;       // seconds
  bool follows = false;  // it is the next frame of the same film as the last
  bool submerged = false;

  vec3 sun = {0.48F, 0.64F, 0.6F};  // the way to it
  std::optional<float> even_sky;    // the radiance of a studio that takes the sky's place
  vec3 studio_sun{0};               // and its one lamp
  vec2 wind{0};

  std::vector<BatchPtr> batches;
  std::vector<mat4> joints;
  std::vector<Sprite> sprites;
  std::vector<Fountain> fountains;
  std::vector<std::uint64_t> outlined;  // ids
  Land land;
};

}  // namespace corrie::draw
