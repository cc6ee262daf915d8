// What cannot be seen, painted over a picture. Each pixel takes the value of the place that it
// shows.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "corrie/window.hpp"
#include "corrie/world.hpp"

namespace corrie::editor {

enum class Overlay : std::uint8_t { none, heat, vapour, flow, light, contacts, awake };
inline constexpr std::array overlay_names = {"No overlay", "Heat",     "Vapour",       "Flow",
                                             "Light",      "Contacts", "Awake regions"};

struct Legend {
  std::vector<Ink> ramp;  // evenly spaced, from `low` to `high`
  std::string low, high;
  std::vector<std::pair<Ink, std::string>> keys;
};

struct Arrow {
  Vec3 from, to;
  Ink ink;
  bool pinned = false;  // it has a dot at its tail, and no head
};

struct Annotation {
  Legend legend;
  std::vector<Arrow> arrows;
};

// The capture is of the same shot as the image, at any size. `intact` is the world before a cut.
// With `by_day`, the light is that of noon, whatever the hour and the climate.
Annotation paint_overlay(Overlay overlay, const World& intact, RealmId realm, bool by_day,
                         const Capture& truth, Image& image);

}  // namespace corrie::editor
