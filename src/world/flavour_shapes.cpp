#include "world/flavour_shapes.hpp"

#include <fmt/format.h>

#include "core/reader.hpp"
#include "core/text.hpp"
#include "corrie/error.hpp"
#include "flavour/catalogue.hpp"
#include "physics/shape.hpp"

namespace corrie {
namespace {

// Such as a radius with no shape, which would otherwise be a box a metre wide.
void refuse_stray_keys(const Value& given, ShapeKind shape) {
  const std::array<Names, 6> keys = {
      {{"size"}, {"radius"}, {"radius", "height"}, {"points"}, {"points", "triangles"}, {"parts"}}};
  const auto kind = static_cast<std::size_t>(shape);
  const auto is_given = [&](std::string_view key) { return given.find(key) != nullptr; };
  if (std::ranges::any_of(keys.at(kind), is_given)) return;
  for (const Names& others : keys) {
    if (const auto stray = std::ranges::find_if(others, is_given); stray != others.end()) {
      throw Error(fmt::format("a collider whose shape is {} takes {}, not {}",
                              quote(choices(shape)[kind]), quote(keys[kind][0]), quote(*stray)));
    }
  }
}

}  // namespace

void FlavourShapes::renew(const Flavours& flavours) {
  if (&catalogue_of(flavours) == &catalogue_of(flavours_)) return;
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
    const Value* const given = flavours.definition(id).find("collider");
    try {
      if (given != nullptr) refuse_stray_keys(*given, collider->shape);
      if (!shapes[id.number][0])
        shapes[id.number][0] = std::make_shared<const Shape>(*collider, false);
    } catch (const Error& error) {
      fail_at(given != nullptr ? given->place() : SourcePlace(),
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
