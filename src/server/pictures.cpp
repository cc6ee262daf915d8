#include "server/pictures.hpp"

#include <fmt/core.h>
#include <stb/stb_image_write.h>

#include <cmath>

#include "formats/map_sheet.hpp"
#include "render/still.hpp"
#include "server/refusal.hpp"
#include "server/work.hpp"

namespace corrie::serve {
namespace {

constexpr double longest_side = 4096;

Shot shot_in(const Question& question) {
  const Parameters& given = question.parameters;
  Shot shot = {.realm = question.realm().name()};
  if (const std::vector size = given.numbers("size", 2); !size.empty()) {
    for (const double side : size) {
      if (side >= 1 && side <= longest_side && side == std::floor(side)) continue;
      throw Error(fmt::format("size must be two whole numbers from 1 to {}", longest_side));
    }
    Allowance(question.options.limits.work).spend(work_of_reading * size[0] * size[1]);
    shot.width = static_cast<int>(size[0]);
    shot.height = static_cast<int>(size[1]);
  }
  if (const std::vector at = given.numbers("eye", 3); !at.empty()) shot.eye = {at[0], at[1], at[2]};
  if (const std::vector at = given.numbers("look", 3); !at.empty())
    shot.look = {at[0], at[1], at[2]};
  if (const std::vector fov = given.numbers("fov", 1); !fov.empty()) shot.field_of_view = fov[0];
  if (const std::vector hour = given.numbers("hour", 1); !hour.empty()) shot.hour = hour[0];
  view::light_still(shot, question.world);
  return shot;
}

Image map_of(const RealmView& realm) {
  if (realm.size() == Int3{}) throw Error("that realm has no voxels to map");
  const Canvas sheet =
      draw_sheet(paint_map(survey_of(realm)), {realm.name(), fmt::format("Tick {}", realm.tick())});
  Image image = {sheet.width(), sheet.height()};
  for (int at = 0; at < image.width * image.height; ++at) {
    const Colour colour = sheet.at(at % image.width, at / image.width);
    for (const float part : {colour.red, colour.green, colour.blue}) {
      image.rgb.push_back(static_cast<std::uint8_t>(part));
    }
  }
  return image;
}

net::Response png_response(const Image& image) {
  net::Response response = {.type = "image/png"};
  const auto keep = [](void* to, void* from, int count) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(from), count);
  };
  if (stbi_write_png_to_func(keep, &response.body, image.width, image.height, 3, image.rgb.data(),
                             3 * image.width) == 0) {
    throw std::bad_alloc();
  }
  return response;
}

}  // namespace

net::Response Pictures::draw(const Question& question) {
  const Shot shot = shot_in(question);
  if (question.parameters.choice("view", {"scene", "map"}) == 0) {
    if (renderer() != nullptr) return png_response(renderer()->render(question.world, shot));
    if (question.parameters.find("view")) throw Refusal(501, *no_renderer_);
  }
  return png_response(map_of(question.realm()));
}

Renderer* Pictures::renderer() {
  try {
    if (!renderer_ && !no_renderer_) renderer_.emplace();
  } catch (const Error& error) {
    no_renderer_ = error.what();
  }
  return renderer_ ? &*renderer_ : nullptr;
}

}  // namespace corrie::serve
