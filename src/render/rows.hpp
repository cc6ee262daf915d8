// The components of one chunk of entities that bear on how they look.
#pragma once

#include "corrie/appearance.hpp"
#include "corrie/life.hpp"
#include "corrie/physics.hpp"
#include "corrie/pieces.hpp"
#include "ecs/store.hpp"

namespace corrie::view {

template <class... Components>
class RowsOf {
 public:
  RowsOf(const Entities& entities, std::uint32_t number)
      : chunk_(&store_of(entities).tables.chunk(number)) {
    (find<Components>(*store_of(entities).schema), ...);
  }

  [[nodiscard]] std::size_t size() const { return chunk_->rows; }
  [[nodiscard]] const Page<detail::Chunk::Ids>& ids() const { return chunk_->ids; }
  [[nodiscard]] Entity id(std::size_t row) const { return chunk_->ids->at[row]; }
  // Null if these entities have none.
  template <class T>
  [[nodiscard]] const T* get(std::size_t row = 0) const {
    const T* const first = std::get<const T*>(firsts_);
    return first != nullptr ? first + row : nullptr;
  }
  // Of those that they have.
  [[nodiscard]] const std::vector<Page<detail::Column>>& pages() const { return pages_; }

 private:
  template <class T>
  void find(const Schema& schema) {
    const std::uint16_t column = chunk_->archetype->column_of(schema[*type_of<T>()].id);
    if (column == detail::Archetype::absent) return;
    pages_.push_back(chunk_->columns[column]);
    std::get<const T*>(firsts_) = static_cast<const T*>(pages_.back()->values.at(0));
  }

  const detail::Chunk* chunk_;
  std::tuple<const Components*...> firsts_{};
  std::vector<Page<detail::Column>> pages_;
};

using Rows = RowsOf<Position, Rotation, Velocity, AngularVelocity, FlavourId, Transit, Grain,
                    Tissue, Growth, Remains, TileEffect, Robot, RobotJoints, Vehicle, Animations,
                    Emitter, Piece, PieceVoxels>;

}  // namespace corrie::view
