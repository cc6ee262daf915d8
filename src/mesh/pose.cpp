// Playing clips, as the glTF 2.0 specification has it in its appendix on interpolation.
#include <algorithm>
#include <map>

#include "mesh/model.hpp"

namespace corrie::mesh {
namespace {

vec4 unit_turn(vec4 turn) {
  const float size = glm::length(turn);
  return size > 0 ? turn / size : vec4(0, 0, 0, 1);
}

vec4 between(Clip::Path path, vec4 a, vec4 b, float share) {
  return path == Clip::Path::rotation ? slerp(a, b, share) : glm::mix(a, b, share);
}

vec4 sample(const Clip::Channel& channel, float time) {
  const bool cubic = channel.curve == Clip::Curve::cubic;
  const auto value = [&](std::size_t key) { return channel.values[cubic ? 3 * key + 1 : key]; };
  const std::size_t next = std::ranges::upper_bound(channel.times, time) - channel.times.begin();
  if (next == 0) return value(0);
  if (next == channel.times.size() || channel.curve == Clip::Curve::step) return value(next - 1);

  const float span = channel.times[next] - channel.times[next - 1];
  const float t = (time - channel.times[next - 1]) / span;
  if (!cubic) return between(channel.path, value(next - 1), value(next), t);
  const vec4 leaving = channel.values[3 * next - 1] * span;
  const vec4 arriving = channel.values[3 * next] * span;
  return glm::mix(value(next - 1), value(next), t * t * (3 - 2 * t)) +
         (leaving * (1 - t) - arriving * t) * (t * (1 - t));
}

struct Mean {
  vec4 value{};
  float weight = 0;
};

void cover(Pose& pose, Clip::Path path, const Mean& mean) {
  const float share = std::min(mean.weight, 1.F);
  if (path == Clip::Path::rotation) {
    pose.rotation = slerp(pose.rotation, mean.value, share);
  } else {
    vec3& own = path == Clip::Path::scale ? pose.scale : pose.translation;
    own = glm::mix(own, vec3(mean.value), share);
  }
}

}  // namespace

vec4 slerp(vec4 a, vec4 b, float share) {
  a = unit_turn(a);
  b = unit_turn(glm::dot(a, b) < 0 ? -b : b);
  const float cosine = glm::dot(a, b);
  if (cosine > 0.9995F) return unit_turn(glm::mix(a, b, share));
  const float angle = std::acos(cosine);
  return (a * std::sin((1 - share) * angle) + b * std::sin(share * angle)) / std::sin(angle);
}

mat4 Pose::matrix() const {
  const float x = rotation.x, y = rotation.y, z = rotation.z, w = rotation.w;
  return {vec4(1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w), 0) * scale.x,
          vec4(2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w), 0) * scale.y,
          vec4(2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y), 0) * scale.z,
          vec4(translation, 1)};
}

std::vector<mat4> pose_nodes(const Model& model, std::vector<Playing> playing) {
  std::vector<Pose> poses(model.nodes.size());
  std::ranges::transform(model.nodes, poses.begin(), &Model::Node::pose);
  std::erase_if(playing, [](const Playing& one) { return !(one.weight > 0); });
  std::ranges::stable_sort(playing, {}, &Playing::priority);

  std::map<std::pair<int, Clip::Path>, Mean> means;
  for (std::size_t at = 0; at < playing.size(); ++at) {
    const Playing& one = playing[at];
    for (const Clip::Channel& channel : one.clip->channels) {
      Mean& mean = means[{channel.node, channel.path}];
      mean.weight += one.weight;
      mean.value =
          between(channel.path, mean.value, sample(channel, one.time), one.weight / mean.weight);
    }
    if (at + 1 < playing.size() && playing[at + 1].priority == one.priority) continue;
    for (const auto& [target, mean] : means) cover(poses[target.first], target.second, mean);
    means.clear();
  }

  std::vector<mat4> placed(poses.size());
  for (std::size_t at = 0; at < poses.size(); ++at) {
    const Model::Node& node = model.nodes[at];
    const mat4 own = node.matrix.value_or(poses[at].matrix());
    placed[at] = node.parent < 0 ? own : placed[node.parent] * own;
  }
  return placed;
}

std::vector<mat4> matrices_of(const Model& model, const Model::Part& part,
                              std::span<const mat4> nodes) {
  if (part.skin < 0) return {part.node < 0 ? mat4(1) : nodes[part.node]};
  const Model::Skin& skin = model.skins[part.skin];
  std::vector<mat4> joints(skin.joints.size());
  for (std::size_t at = 0; at < joints.size(); ++at) {
    joints[at] = nodes[skin.joints[at]] * skin.inverse_binds[at];
  }
  return joints;
}

Aabb bounds_of(const Model& model) {
  const std::vector<mat4> nodes = pose_nodes(model);
  Aabb bounds;
  for (const Model::Part& part : model.parts) {
    const std::vector<mat4> matrices = matrices_of(model, part, nodes);
    const std::span vertices = part.geometry->as<Vertex>();
    for (const std::uint32_t index : part.geometry->indices) {
      const Vertex& vertex = vertices[index];
      const vec4 own = {vertex.position, 1};
      vec4 at = part.skin < 0 ? matrices[0] * own : vec4(0);
      for (int bone = 0; part.skin >= 0 && bone < 4; ++bone) {
        at += matrices[vertex.joints[bone]] * own * static_cast<float>(vertex.weights[bone]);
      }
      bounds.include(vec3(at) / at.w);
    }
  }
  return bounds;
}

std::size_t triangles_in(const Model& model) {
  std::size_t count = 0;
  for (const Model::Part& part : model.parts) count += part.geometry->indices.size() / 3;
  return count;
}

}  // namespace corrie::mesh
