// Gathers instances into batches, one for each mesh and surface.
#pragma once

#include "corrie/appearance.hpp"
#include "render/wardrobe.hpp"

namespace corrie::view {

class Troupe {
 public:
  // The joints of skins are added to that list. `expected` is about how many instances will come.
  Troupe(std::vector<mat4>& joints, std::size_t expected) : joints_(&joints), expected_(expected) {}

  // The instance gives all but the place and the gloss. Fruit is left out unless it is wanted.
  void add(const Figure& figure, const mat4& frame, Instance instance, bool with_fruit = true);
  // Throws Error for a clip that the figure's model lacks.
  void add_posed(const Figure& figure, const mat4& frame, Instance instance,
                 std::span<const Animation> animations, double seconds);
  // Of VoxelVertex. The frame is in voxels too.
  void add_voxels(const mesh::GeometryPtr& geometry, draw::Kind kind, const mat4& frame,
                  float voxel, Instance instance);

  std::vector<BatchPtr> finish();

 private:
  Batch& batch_for(const mesh::GeometryPtr& geometry,
                   const std::shared_ptr<const draw::Surface>& surface, draw::Kind kind,
                   bool mirrored, bool skinned);
  Batch& place(const Figure::Part& part, const mat4& frame, Instance instance, bool skinned);

  std::vector<mat4>* joints_;
  std::size_t expected_;
  std::vector<Batch> batches_;
  using Key = std::tuple<const void*, const void*, draw::Kind, bool, bool>;
  std::map<Key, std::size_t> places_;
  Key last_key_{};
  std::size_t last_ = 0;
};

}  // namespace corrie::view
