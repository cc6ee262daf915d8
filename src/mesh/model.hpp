// A thing to draw, as glTF has it: meshes with metallic-roughness surfaces, on a tree of nodes that
// clips may move.
#pragma once

#include <optional>
#include <string>

#include "mesh/geometry.hpp"

namespace corrie::mesh {

struct Vertex {
  vec3 position{};
  std::array<std::int16_t, 3> normal{};
  std::int16_t unused = 0;
  vec2 uv{};
  std::array<std::uint16_t, 4> colour = {0xffff, 0xffff, 0xffff, 0xffff};  // linear
  Bytes4 joints{}, weights{};
};

using Mesh = TriangleMesh<Vertex>;

struct Texels {
  int width = 0, height = 0;
  bool srgb = false;
  std::vector<std::uint8_t> rgba;
};

struct Surface {
  enum class Alpha : std::uint8_t { opaque, mask, blend };
  enum class Wrap : std::uint8_t { clamp, repeat, mirror };
  enum Use : std::uint8_t { colours, finish, normals, occlusion, emission, uses };

  struct Map {
    std::shared_ptr<const Texels> texels;
    Wrap across = Wrap::repeat, down = Wrap::repeat;
    bool smooth = true;
  };

  vec4 colour{1};  // linear
  vec3 emissive{0};
  float metallic = 1, roughness = 1;
  float normal_scale = 1, occlusion_strength = 1;
  float cutoff = 0.5;
  float sway = 0;  // how far the wind bends it, as a share of its height
  Alpha alpha = Alpha::opaque;
  bool double_sided = false, unlit = false;
  std::array<Map, uses> maps;
};

struct Pose {
  vec3 translation{0};
  vec4 rotation{0, 0, 0, 1};
  vec3 scale{1};

  [[nodiscard]] mat4 matrix() const;
};

struct Clip {
  enum class Path : std::uint8_t { translation, rotation, scale };
  enum class Curve : std::uint8_t { step, linear, cubic };

  struct Channel {
    int node = 0;
    Path path = Path::translation;
    Curve curve = Curve::linear;
    std::vector<float> times;  // not empty, and never falling
    std::vector<vec4> values;  // for a cubic, three a time: tangent in, value, tangent out
  };

  std::string name;
  float seconds = 0;
  std::vector<Channel> channels;
};

struct Model {
  struct Node {
    int parent = -1;  // an earlier node
    Pose pose;
    std::optional<mat4> matrix;  // in place of the pose
  };
  struct Skin {
    std::vector<int> joints;  // nodes
    std::vector<mat4> inverse_binds;
  };
  struct Part {
    GeometryPtr geometry;  // of Vertex
    std::shared_ptr<const Surface> surface;
    int node = -1, skin = -1;  // with neither, it lies in the model's own frame
  };

  std::vector<Node> nodes;
  std::vector<Skin> skins;
  std::vector<Part> parts;
  std::vector<Clip> clips;
};

struct Playing {
  const Clip* clip = nullptr;
  float time = 0;  // seconds into it
  int priority = 0;
  float weight = 1;
};

// Where each node lies in the model. A clip moves only what it has channels for. Clips of one
// priority are averaged, and cover those below as far as their weights add up to 1.
std::vector<mat4> pose_nodes(const Model& model, std::vector<Playing> playing = {});

// What takes a part's vertices to the model's frame: one matrix, or one for each joint of its skin.
std::vector<mat4> matrices_of(const Model& model, const Model::Part& part,
                              std::span<const mat4> nodes);

// Of the vertices of its triangles, at rest.
Aabb bounds_of(const Model& model);
std::size_t triangles_in(const Model& model);

// The turn from one to the other, at a steady rate and by the shorter way.
vec4 slerp(vec4 a, vec4 b, float share);

}  // namespace corrie::mesh
