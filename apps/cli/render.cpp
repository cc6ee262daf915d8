#include "render.hpp"

#include <fmt/core.h>

#include <cmath>

#include "commands.hpp"
#include "core/text.hpp"
#include "corrie/error.hpp"
#include "corrie/world.hpp"
#include "formats/output_file.hpp"
#include "formats/strings.hpp"
#include "progress.hpp"
#include "render/image_files.hpp"
#include "render/reach.hpp"
#include "render/still.hpp"
#include "world/entity_commands.hpp"

namespace corrie::cli {
namespace {

namespace fs = std::filesystem;
using Channel = RenderRequest::Channel;

// Any of them may have no name.
struct FrameFiles {
  fs::path picture, array, camera;
};

FrameFiles files_of(const RenderRequest& request, std::uint64_t frame) {
  fs::path name = request.out;
  const std::string kind = extension_of(name);
  if (request.frames > 1 && kind != ".webp") {
    name.replace_filename(
        fmt::format("{}-{:04}{}", name.stem().string(), frame, name.extension().string()));
  }
  const auto beside = [&](const char* extension) {
    return fs::path(name).replace_extension(extension);
  };
  if (request.channel == Channel::colour || kind == ".webp" || kind.empty()) return {name};
  if (kind == ".npy") return {{}, name, beside(".camera.json")};
  return {name, request.channel == Channel::flat ? "" : beside(".npy"), beside(".camera.json")};
}

Entity to_outline(const World& world, const std::string& name) {
  if (const Entity entity = entity_called(world.entities(), name)) return entity;
  throw Error(fmt::format("--outline: no entity has the name or id {}", quote(name)));
}

void warn_of_blind_spots(const RealmView& realm, Vec3 eye) {
  const Int3 size = realm.size();
  if (std::max(size.x, size.z) > 2 * view::drawn_reach) {
    tell("warning", fmt::format("only the resident land within {} columns of --look is drawn",
                                view::drawn_reach));
  }
  const Vec3 at = eye * (1 / realm.voxel_size());
  const auto inside = [](double along, int length) { return along >= 0 && along < length; };
  if (!inside(at.x, size.x) || !inside(at.y, size.y) || !inside(at.z, size.z)) return;
  const Int3 voxel = {static_cast<int>(at.x), static_cast<int>(at.y), static_cast<int>(at.z)};
  if (realm.streams() || realm.voxel(voxel).solid <= (at.y - voxel.y) * full_voxel) return;
  const float top = realm.map(MapLayer::ground, {voxel, voxel + Int3{1, 1, 1}}).values.front();
  tell("warning", fmt::format("the eye is inside the ground, whose top there is at y = {:.6g}",
                              top - realm.datum()));
}

// Returns the picture, having written what goes beside it.
Image take_frame(Renderer& renderer, const World& world, const Shot& shot, Channel channel,
                 const FrameFiles& files) {
  if (channel == Channel::colour) return renderer.render(world, shot);
  Capture capture = renderer.capture(world, shot);
  if (!files.camera.empty())
    write_text_file(files.camera, to_json(to_value(capture.camera)) + '\n');
  if (channel == Channel::flat) return std::move(capture.colour);
  const bool is_depth = channel == Channel::depth;
  if (!files.array.empty()) (is_depth ? write_depth : write_segments)(files.array, capture);
  return is_depth ? depth_picture(capture) : segment_picture(capture);
}

}  // namespace

std::vector<fs::path> files_of(const RenderRequest& request) {
  const FrameFiles files = files_of(request, 0);
  return {files.picture, files.array, files.camera};
}

Value render(Renderer& renderer, World& world, const RunRequest& run, FunctionRef<void()> step) {
  const RenderRequest& request = run.render;
  Shot shot = request.shot;
  shot.realm = run.realm.value_or("main");
  for (const std::string& name : request.outlined) shot.outlined.push_back(to_outline(world, name));
  if (request.frames == 1) view::light_still(shot, world);
  const Camera camera = renderer.camera(world, shot);
  warn_of_blind_spots(world.realm(shot.realm), camera.eye);
  shot.eye = camera.eye;
  shot.look = camera.look;

  std::optional<Film> film;
  if (extension_of(request.out) == ".webp")
    film.emplace(shot.width, shot.height, request.frames_a_second);
  const double ticks_a_frame = request.every.value_or(world.tick_rate() / request.frames_a_second);
  const std::uint64_t first_tick = world.tick();
  std::optional<World> earlier;
  Progress progress(request.frames, false, "frame");
  for (std::uint64_t frame = 0; frame < request.frames; ++frame) {
    const double moment = static_cast<double>(frame) * ticks_a_frame;
    const auto ticks = static_cast<std::uint64_t>(std::ceil(moment - 1e-9));
    while (world.tick() < first_tick + ticks) {
      if (world.tick() + 1 == first_tick + ticks) earlier = world;
      step();
    }
    shot.earlier = earlier ? &*earlier : nullptr;
    shot.blend = std::min(1 + moment - static_cast<double>(ticks), 1.);
    shot.follows = frame > 0;

    const FrameFiles files = files_of(request, frame);
    const Image picture = take_frame(renderer, world, shot, request.channel, files);
    if (film) {
      film->add(picture);
    } else if (!files.picture.empty()) {
      write_image(files.picture, picture);
    }
    if (request.frames > 1) progress.show(frame + 1);
  }
  if (film) film->write(request.out);
  if (renderer.costs().triangles == 0 && world.realm(shot.realm).water_ledger().vapour == 0) {
    tell("warning",
         fmt::format("nothing that can be drawn is in view in realm {}", quote(shot.realm)));
  }
  return {{"camera", to_value(camera)}, {"device", renderer.device()}};
}

}  // namespace corrie::cli
