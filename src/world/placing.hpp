// The command place: its keys, its checks and its solid.
#pragma once

#include "core/reader.hpp"
#include "corrie/commands.hpp"
#include "voxel/terrain.hpp"

namespace corrie {

Action read_place(const Reader& table);
Value keys_of(const PlaceModel& place);
Hash hash_of(const PlaceModel& place);

// Throws Error if it could not be carried out whole.
void check_place(const PlaceModel& place, const Terrain& terrain);

// A model as it lies in a realm.
class ModelPlacement {
 public:
  explicit ModelPlacement(const PlaceModel& place);

  // Some of it may lie outside the realm.
  [[nodiscard]] Box bounds() const { return {place_->at, place_->at + model_->size}; }
  // Defines the materials that the terrain lacks.
  Edit stamp_solid(Terrain& terrain) const;
  // The commands that give the other layers their values, once the solid is there.
  void for_each_command(const Terrain& terrain, FunctionRef<void(const Action&)> visit) const;

 private:
  void for_each_run(Layer layer, const Terrain& terrain,
                    FunctionRef<void(const Box&, float)> visit) const;

  const PlaceModel* place_;
  std::shared_ptr<const Model> model_;  // turned
};

}  // namespace corrie
