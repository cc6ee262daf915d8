// Finds entities by where they are, in one realm.
//
//   const corrie::Space wolves = world.realm("forest").space().with<Wolf>();
//   for (const corrie::FoundEntity& wolf : wolves.within(camp, 30)) ...
//
// A Space holds the positions as they were when it was taken, and any number of threads may search
// it. Answers are exact, in three dimensions and whatever the grid; the grid decides only the cost.
// Their order depends on the realm's rows alone, and never on an id.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "corrie/describe.hpp"
#include "corrie/detail/inside.hpp"
#include "corrie/geometry.hpp"

namespace corrie {

// In metres, with both ends included.
struct Bounds {
  Vec3 low, high;

  [[nodiscard]] constexpr bool contains(Vec3 at) const {
    return at.x >= low.x && at.x <= high.x && at.y >= low.y && at.y <= high.y && at.z >= low.z &&
           at.z <= high.z;
  }
  friend constexpr bool operator==(const Bounds&, const Bounds&) = default;
};

// The cells into which a realm sorts its entities. Lengths are in metres.
struct SpatialGrid {
  static constexpr int max_tiers = 8;

  double cell_size = 8;   // best near the radius of a usual search
  bool flat = false;      // each cell is a column of any height
  double hysteresis = 0;  // how far an entity may stray from its cell and still belong to it
  // Ascending distances. A cell's tier is how many of them its nearest Viewpoint is beyond.
  std::vector<double> tiers;

  friend bool operator==(const SpatialGrid&, const SpatialGrid&) = default;
};

struct FoundEntity {
  Entity entity;
  Vec3 position;
  double distance = 0;  // from the centre of the search, or along the ray

  friend bool operator==(const FoundEntity&, const FoundEntity&) = default;
};

struct Ray {
  Vec3 origin;
  Vec3 direction;  // of any length but zero
  double length = std::numeric_limits<double>::infinity();
  double radius = 0.5;  // entities are points, so it is the ray that has a thickness
};

// How entities that have a position are spread over a realm's cells.
struct Occupancy {
  std::size_t entities = 0;
  std::size_t cells = 0;    // that hold any
  std::size_t fullest = 0;  // entities in one cell
  std::size_t strays = 0;   // outside the bounds
  Bounds extent;            // the least round them all
};

struct ArchetypeOccupancy : Occupancy {
  std::vector<std::string> components;  // in order of name
};

namespace detail {
struct SpatialIndex;
}

// Each search throws Error for a point that is not finite, or a length that is negative or NaN.
class Space {
 public:
  // Only the entities that have these components, or lack them. None of them may be sparse.
  template <class... T>
  [[nodiscard]] Space with() const {
    Space some = *this;
    (some.narrow(*type_of<T>(), true), ...);
    return some;
  }
  template <class... T>
  [[nodiscard]] Space without() const {
    Space some = *this;
    (some.narrow(*type_of<T>(), false), ...);
    return some;
  }

  [[nodiscard]] std::vector<FoundEntity> within(Vec3 centre, double radius) const;
  [[nodiscard]] std::vector<FoundEntity> inside(const Bounds& box) const;
  // The nearest first.
  [[nodiscard]] std::vector<FoundEntity> nearest(
      Vec3 centre, std::size_t count = 1,
      double radius = std::numeric_limits<double>::infinity()) const;
  // Those in the cylinder round the ray, from its origin onward.
  [[nodiscard]] std::vector<FoundEntity> along(const Ray& ray) const;

 private:
  friend struct detail::Inside;

  explicit Space(std::shared_ptr<const detail::SpatialIndex> index);
  void narrow(const Type& type, bool wanted);

  std::shared_ptr<const detail::SpatialIndex> index_;
};

}  // namespace corrie
