// A collider, made ready: convex pieces under a tree of boxes, and its mass properties. Its frame
// has the centre of mass for its origin. It never changes, so any number of bodies share one.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/hash.hpp"
#include "corrie/physics.hpp"
#include "physics/convex.hpp"
#include "physics/voxel_solid.hpp"

namespace corrie {

class Shape {
 public:
  // A mesh that is to move is split into convex parts, and one that is not keeps its triangles.
  // Throws Error for a collider that makes no sense.
  Shape(const Collider& collider, bool moving);
  // Of the collider it takes all but the geometry.
  Shape(VoxelSolid solid, const Collider& surface);
  Shape(const Shape&) = delete;
  Shape& operator=(const Shape&) = delete;

  // Calls visit(index) for each piece whose box passes the test, and perhaps for others.
  template <class Test, class Visit>
  void for_each_piece(const Test& test, const Visit& visit) const {
    if (pieces.size() == 1) return visit(std::uint32_t{0});
    for (std::uint32_t at = 0; at < nodes_.size();) {
      const Node& node = nodes_[at];
      const bool passes = test(node.extent);
      if (passes && node.after == at + 1) visit(node.piece);
      at = passes ? at + 1 : node.after;
    }
  }

  // Whether a point of a triangle lies on none of its edges but those where the mesh is flat.
  [[nodiscard]] bool flat_at(std::uint32_t piece, Float3 at) const;

  // These two are for a shape of voxels.
  [[nodiscard]] bool meets(const Extent& region) const;
  // Whether one of its boxes has more solid against the face on that side, near the point.
  [[nodiscard]] bool covered(std::uint32_t piece, int axis, bool high, Float3 near) const;

  std::unique_ptr<const VoxelSolid> voxels;  // null for any other
  Collider source;
  bool split;  // whether it holds a mesh as convex parts
  Hash hash;   // of those two

  std::vector<Convex> pieces;
  Float3 centre;  // of mass, in the collider's frame
  Extent extent;
  float reach = 0;                // from the centre to the furthest point
  float sway = 0;                 // how far a turn of one radian can move its surface
  float thickness = 0;            // half the width of its thinnest piece
  Mat3 inertia, inverse_inertia;  // of a unit mass
  bool isotropic = false;

 private:
  // In depth-first order, so that no walk needs a stack.
  struct Node {
    Extent extent;
    std::uint32_t after = 0;  // the first node that is not under this one
    std::uint32_t piece = 0;
  };

  void add(const ColliderGeometry& geometry, const Frame& frame);
  void add_hull(Hull made, const Frame& frame);
  void add_mesh(const ColliderGeometry& mesh, const Frame& frame);
  void weigh();
  void measure();
  void grow_tree(std::span<Node> leaves);

  std::vector<std::unique_ptr<Hull>> hulls_;
  std::vector<std::uint8_t> flat_edges_;  // three bits for each piece
  std::vector<std::uint8_t> seams_;       // six bits for each box: the faces that touch another
  std::vector<Node> nodes_;
};

using ShapePtr = std::shared_ptr<const Shape>;

bool has_mesh(const Collider& collider);

}  // namespace corrie
