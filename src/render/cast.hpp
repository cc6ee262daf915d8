// Turns rows of entities into instances.
#pragma once

#include "render/relief.hpp"
#include "render/rows.hpp"
#include "render/troupe.hpp"

namespace corrie::view {

// Where an entity is shown, in the world.
struct Stance {
  dvec3 position;
  vec4 rotation{0, 0, 0, 1};
  vec3 velocity{0}, spin{0};
};

class Cast {
 public:
  Cast(const Viewing& viewing, const Relief& relief, Wardrobe& wardrobe, draw::Frame& frame,
       std::uint32_t chunk);

  [[nodiscard]] const Rows& rows() const { return rows_; }
  // What the batches would depend on, besides the pages of the rows; 0 if that is the moment.
  [[nodiscard]] Hash setting();
  std::vector<BatchPtr> batches();
  void add_fountains();

 private:
  [[nodiscard]] bool is_between_ticks() const;
  [[nodiscard]] bool is_on_the_grid() const;
  [[nodiscard]] const Figure& figure_of(std::size_t row);
  [[nodiscard]] Stance stance_of(std::size_t row) const;
  [[nodiscard]] double ground_under(dvec3 at) const;
  template <class T>
  [[nodiscard]] const T* earlier(std::size_t row) const;

  void add(std::size_t row);
  void add_piece(std::size_t row);
  void add_flames(std::size_t row, const Stance& stance, const Instance& instance);
  void add_plant(std::size_t row, const Figure& figure, Stance stance, Instance instance);
  void add_creature(std::size_t row, const Figure& figure, Stance stance, Instance instance);
  void add_robot(std::size_t row, const Figure& look, const mat4& base, Instance instance);
  void add_wheels(const Vehicle& vehicle, const mat4& body, Instance instance);
  [[nodiscard]] mat4 frame_at(const Stance& stance, vec3 scale = vec3(1)) const;

  const Viewing& viewing_;
  const Relief& relief_;
  Wardrobe& wardrobe_;
  draw::Frame& frame_;
  Rows rows_;
  std::optional<Rows> earlier_rows_;  // if the earlier world has the same entities in that chunk
  Troupe troupe_;
};

}  // namespace corrie::view
