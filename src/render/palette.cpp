#include "render/palette.hpp"

namespace corrie::view {

TablePtr palette_of(const Materials& materials, const TablePtr& last) {
  static const Materials built_in;
  std::vector<Bytes4> texels(2 * materials.size());
  for (std::size_t id = 0; id < materials.size(); ++id) {
    const Material& material = materials[static_cast<MaterialId>(id)];
    const auto [red, green, blue] = material.colour;
    const std::uint8_t opacity = !material.clear ? 255 : (id == material::ice ? 150 : 50);
    const std::uint8_t roughness = !material.clear ? 225 : (id == material::ice ? 55 : 15);
    const auto glow = static_cast<std::uint8_t>(material.glow * 255 / full_light);
    // Soil that has been given a colour of its own is left that colour.
    const bool grassy = material.colour == built_in[material::soil].colour;
    texels[id] = {red, green, blue, opacity};
    texels[materials.size() + id] = {roughness, glow, static_cast<std::uint8_t>(grassy ? 255 : 0),
                                     0};
  }
  const TablePtr made =
      Table::of({gpu::Format::rgba8, static_cast<int>(materials.size()), 2}, texels);
  return last && last->bytes == made->bytes ? last : made;
}

}  // namespace corrie::view
