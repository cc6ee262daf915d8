#include "render/troupe.hpp"

#include <fmt/core.h>

#include "core/text.hpp"
#include "corrie/error.hpp"

namespace corrie::view {
namespace {

const mesh::Clip& clip_called(const mesh::Model& model, const std::string& name) {
  if (name.empty()) return model.clips.front();
  Names names;
  for (const mesh::Clip& clip : model.clips) {
    if (clip.name == name) return clip;
    names.push_back(clip.name);
  }
  for (std::size_t number = 0; number < model.clips.size(); ++number) {
    if (name == std::to_string(number)) return model.clips[number];
  }
  throw Error(fmt::format("a model has no animation {}{}", quote(name), suggestion(name, names)));
}

std::vector<mesh::Playing> playing(const mesh::Model& model, std::span<const Animation> animations,
                                   double seconds) {
  std::vector<mesh::Playing> all;
  for (const Animation& animation : animations) {
    if (animation.clip.empty() && model.clips.empty()) continue;
    const mesh::Clip& clip = clip_called(model, animation.clip);
    if (seconds < animation.start) continue;
    double time =
        (seconds - animation.start) * animation.speed + (animation.speed < 0 ? clip.seconds : 0);
    if (animation.loop && clip.seconds > 0) time = glm::mod(time, double{clip.seconds});
    all.push_back({&clip, static_cast<float>(time), animation.priority,
                   static_cast<float>(animation.weight)});
  }
  return all;
}

}  // namespace

Batch& Troupe::batch_for(const mesh::GeometryPtr& geometry,
                         const std::shared_ptr<const draw::Surface>& surface, draw::Kind kind,
                         bool mirrored, bool skinned) {
  const Key key = {geometry.get(), surface.get(), kind, mirrored, skinned};
  if (key == last_key_) return batches_[last_];
  const auto [place, is_new] = places_.try_emplace(key, batches_.size());
  if (is_new) {
    batches_.push_back(
        {.kind = kind, .geometry = geometry, .surface = surface, .mirrored = mirrored});
    if (skinned) batches_.back().skinned.emplace();
    if (batches_.size() == 1) batches_.back().instances.reserve(expected_);
  }
  last_key_ = key;
  return batches_[last_ = place->second];
}

Batch& Troupe::place(const Figure::Part& part, const mat4& frame, Instance instance, bool skinned) {
  const bool blended = instance.tint[3] < 255 ||
                       (part.surface && part.surface->alpha == draw::Surface::Alpha::blend);
  const bool mirrored = glm::dot(glm::cross(vec3(frame[0]), vec3(frame[1])), vec3(frame[2])) < 0;
  if (part.tint) std::copy_n(part.tint->begin(), 3, instance.tint.begin());
  instance.place(frame);
  Batch& batch = batch_for(part.geometry, part.surface,
                           blended ? draw::Kind::blended : draw::Kind::solid, mirrored, skinned);
  batch.instances.push_back(instance);
  return batch;
}

void Troupe::add(const Figure& figure, const mat4& frame, Instance instance, bool with_fruit) {
  instance.gloss = figure.gloss;
  for (const Figure::Part& part : figure.parts) {
    if (with_fruit || !part.is_fruit) place(part, frame * part.frame, instance, false);
  }
}

void Troupe::add_posed(const Figure& figure, const mat4& frame, Instance instance,
                       std::span<const Animation> animations, double seconds) {
  const mesh::Model& model = *figure.model;
  const std::vector<mat4> nodes = mesh::pose_nodes(model, playing(model, animations, seconds));
  instance.gloss = figure.gloss;
  for (std::size_t at = 0; at < model.parts.size(); ++at) {
    const mesh::Model::Part& part = model.parts[at];
    const std::vector<mat4> matrices = mesh::matrices_of(model, part, nodes);
    if (part.skin < 0) {
      place(figure.parts[at], frame * figure.frame * matrices[0], instance, false);
      continue;
    }
    instance.first_joint = static_cast<std::uint32_t>(joints_->size());
    joints_->insert(joints_->end(), matrices.begin(), matrices.end());
    Aabb& bounds = *place(figure.parts[at], frame * figure.frame, instance, true).skinned;
    for (const mat4& joint : matrices) bounds.include(part.geometry->bounds.in(joint));
  }
}

void Troupe::add_voxels(const mesh::GeometryPtr& geometry, draw::Kind kind, const mat4& frame,
                        float voxel, Instance instance) {
  if (!geometry) return;
  instance.place(frame);
  Batch& batch = batch_for(geometry, nullptr, kind, false, false);
  batch.unit = voxel;
  batch.instances.push_back(instance);
}

std::vector<BatchPtr> Troupe::finish() {
  std::vector<BatchPtr> all;
  all.reserve(batches_.size());
  for (Batch& batch : batches_) all.push_back(draw::finished(std::move(batch)));
  return all;
}

}  // namespace corrie::view
