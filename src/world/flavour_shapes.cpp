#include "world/flavour_shapes.hpp"

#include <fmt/format.h>

#include "core/reader.hpp"
#include "core/text.hpp"
#include "corrie/error.hpp"
#include "physics/shape.hpp"

namespace corrie {

void FlavourShapes::renew(const Flavours& flavours) {
  if (&flavours.catalogue() == &flavours_.catalogue()) return;
  std::vector<std::array<ShapePtr, 2>> shapes(flavours.size() + 1);
  bool any = false;
  for (FlavourId id = {1}; id.number <= flavours.size(); ++id.number) {
    const auto* collider = flavours.get<Collider>(id);
    any = any || collider != nullptr || flavours.get<Robot>(id) != nullptr;
    if (collider == nullptr) continue;
    // Flavours that inherit a collider share it, as does one that an edit left alone.
    const auto reuse = [&](const Flavours& from, const std::vector<std::array<ShapePtr, 2>>& made) {
      for (FlavourId other = {1}; other.number < made.size(); ++other.number) {
        if (made[other.number][0] && from.get<Collider>(other) == collider)
          shapes[id.number] = made[other.number];
      }
    };
    reuse(flavours_, shapes_);
    reuse(flavours, shapes);
    try {
      if (!shapes[id.number][0])
        shapes[id.number][0] = std::make_shared<const Shape>(*collider, false);
    } catch (const Error& error) {
      const Value* given = flavours.definition(id).find("collider");
      fail_at(given != nullptr ? given->place() : Place(),
              fmt::format("in flavour {}, {}", quote(flavours.name(id)), error.what()));
    }
  }
  flavours_ = flavours;
  shapes_ = std::move(shapes);
  any_ = any;
}

bool FlavourShapes::any_in(const Flavours& flavours) {
  renew(flavours);
  return any_;
}

const ShapePtr& FlavourShapes::of(const Flavours& flavours, FlavourId flavour, bool moving) {
  static const ShapePtr none;
  if (!any_in(flavours) || flavour.number >= shapes_.size()) return none;
  auto& [whole, split] = shapes_[flavour.number];
  if (!whole || !moving || !has_mesh(whole->source)) return whole;
  if (!split) split = std::make_shared<const Shape>(whole->source, true);
  return split;
}

}  // namespace corrie
