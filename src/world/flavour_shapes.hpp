// A cache of the shapes of a world's flavours.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "corrie/flavours.hpp"

namespace corrie {

class Shape;
using ShapePtr = std::shared_ptr<const Shape>;

class FlavourShapes {
 public:
  // Null for a flavour with no collider. Throws Error if its collider makes no sense.
  const ShapePtr& of(const Flavours& flavours, FlavourId flavour, bool moving);
  // Whether any flavour has a collider or a robot. It throws likewise.
  bool any_in(const Flavours& flavours);

 private:
  void renew(const Flavours& flavours);

  Flavours flavours_;
  std::vector<std::array<ShapePtr, 2>> shapes_;  // by flavour: fixed, and moving if that differs
  bool any_ = false;
};

}  // namespace corrie
