#include "formats/demos.hpp"

namespace corrie {

Value pyramid_scene() {
  constexpr int levels = 15;
  constexpr double middle = 32;
  Value::Array commands;
  commands.push_back(
      {{"op", "fill"}, {"box", Box{{0, 0, 0}, {64, 1, 64}}}, {"material", "bedrock"}});
  for (int level = 0; level < levels; ++level) {
    const int side = levels - level;
    const double corner = middle - (side - 1) / 2.;
    for (int x = 0; x < side; ++x) {
      for (int z = 0; z < side; ++z) {
        commands.push_back({{"op", "spawn"},
                            {"flavour", "crate"},
                            {"position", Vec3{corner + x, 1.5 + level, corner + z}}});
      }
    }
  }
  commands.back()["name"] = "peak";
  const Value crate = {{"collider", {{"shape", "box"}}}, {"rigid_body", {{"mass", 20}}}};
  return {{"world", {{"size", Int3{64, 32, 64}}, {"ticks", 1200}}},
          {"flavours", {{"crate", crate}}},
          {"do", std::move(commands)}};
}

}  // namespace corrie
