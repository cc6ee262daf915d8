#include <stb/stb_image.h>

#include "bindings.hpp"
#include "core/reader.hpp"
#include "corrie/render.hpp"
#include "formats/picture.hpp"
#include "render/image_files.hpp"
#include "render/still.hpp"
#include "world/entity_commands.hpp"

namespace corrie::python {
namespace {

using SharedRenderer = Guarded<Renderer>;
using Pixels = nb::ndarray<const std::uint8_t, nb::shape<-1, -1, 3>, nb::c_contig, nb::device::cpu>;

Shot read_shot(const Value& table, const World& world) {
  const Reader keys(table, "a picture");
  keys.allow({"size", "realm", "eye", "look", "fov", "hour", "exposure", "aperture", "terrain",
              "enable", "disable", "outline"});
  Shot shot;
  if (const auto key = keys.find("size")) {
    constexpr int most = 1 << 14;
    const std::vector<Reader> sides = key->items(2);
    shot.width = static_cast<int>(sides[0].integer(1, most));
    shot.height = static_cast<int>(sides[1].integer(1, most));
  }
  if (const auto key = keys.find("realm")) shot.realm = key->string();
  if (const auto key = keys.find("eye")) shot.eye = key->vec3();
  if (const auto key = keys.find("look")) shot.look = key->vec3();
  if (const auto key = keys.find("fov")) shot.field_of_view = key->number(0.001, 3);
  if (const auto key = keys.find("hour")) shot.hour = key->number(0, 24);
  view::light_still(shot, world);
  if (const auto key = keys.find("exposure")) shot.exposure = key->number(1e-4, 1e4);
  if (const auto key = keys.find("aperture")) shot.aperture = key->number(0, 0.1);
  if (const auto key = keys.find("terrain")) {
    shot.terrain = static_cast<TerrainStyle>(key->choice({"blocks", "smooth"}));
  }
  const auto items = [&](std::string_view name) {
    const auto key = keys.find(name);
    return key ? key->items() : std::vector<Reader>();
  };
  for (const Reader& effect : items("enable")) shot.effects.set(effect.string(), true);
  for (const Reader& effect : items("disable")) shot.effects.set(effect.string(), false);
  for (const Reader& entity : items("outline")) {
    shot.outlined.push_back(find_entity(world.entities(), entity));
  }
  return shot;
}

// A fork is drawn, so that the world need not wait for the picture.
template <class Draw>
auto draw_fork(SharedRenderer& shared, SharedScene& scene, nb::handle request, const Draw& draw) {
  const Value keys = from_python(request);
  const World world = scene.use([](const BuiltScene& built) { return built.world; });
  return shared.use(
      [&](Renderer& renderer) { return draw(renderer, world, read_shot(keys, world)); });
}

// The map is painted straight into a PNG.
Image read_back(const std::filesystem::path& file) {
  Image image;
  const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> pixels(
      stbi_load(file.c_str(), &image.width, &image.height, nullptr, 3), stbi_image_free);
  if (!pixels) throw Error(file.string() + ": cannot be read");
  image.rgb.assign(pixels.get(), pixels.get() + std::size_t{3} * image.width * image.height);
  return image;
}

nb::object pixels_of(Image image) {
  return to_numpy(std::move(image.rgb), {std::size_t(image.height), std::size_t(image.width), 3});
}

nb::object render_shot(SharedRenderer& self, SharedScene& scene, nb::handle request) {
  return pixels_of(draw_fork(self, scene, request, std::mem_fn(&Renderer::render)));
}

nb::object capture_shot(SharedRenderer& self, SharedScene& scene, nb::handle request) {
  Capture taken = draw_fork(self, scene, request, std::mem_fn(&Renderer::capture));
  const auto rows = static_cast<std::size_t>(taken.colour.height);
  const auto columns = static_cast<std::size_t>(taken.colour.width);
  return nb::make_tuple(
      pixels_of(std::move(taken.colour)), to_numpy(std::move(taken.depth), {rows, columns}),
      to_numpy(std::move(taken.segments), {rows, columns}), to_python(to_value(taken.camera)));
}

nb::object draw_map(SharedScene& self, const std::string& name,
                    const std::filesystem::path& scratch, const std::string& title) {
  return pixels_of(self.use([&](const BuiltScene& scene) {
    const RealmView realm = scene.world.realm(name);
    if (realm.size() == Int3{}) throw Error("realm " + quote(name) + " has no voxels to draw");
    const auto known = scene.provenances.find(realm.name());
    write_picture(realm, scratch,
                  {title, known != scene.provenances.end() ? known->second.credit : ""});
    return read_back(scratch);
  }));
}

}  // namespace

void bind_pictures(nb::module_& module, nb::class_<SharedScene>& world) {
  world.def("map", draw_map);
  nb::class_<SharedRenderer>(module, "Renderer")
      .def("__init__", [](SharedRenderer* self) { new (self) SharedRenderer(Renderer()); })
      .def("render", render_shot)
      .def("capture", capture_shot);
  module.def("write_image", [](const std::filesystem::path& file, const Pixels& pixels) {
    if (pixels.size() == 0) throw Error(file.string() + ": the picture has no pixels");
    write_image(file, {static_cast<int>(pixels.shape(1)),
                       static_cast<int>(pixels.shape(0)),
                       {pixels.data(), pixels.data() + pixels.size()}});
  });
}

}  // namespace corrie::python
