#include "corrie/render.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "core/text.hpp"
#include "corrie/error.hpp"

namespace corrie {
namespace {

struct Switch {
  std::string_view name;
  bool Effects::*member;
  std::string_view in_full{};
};

constexpr auto switches = std::to_array<Switch>({
    {"shadows", &Effects::shadows},
    {"msaa", &Effects::msaa},
    {"fxaa", &Effects::fxaa},
    {"ssao", &Effects::ssao},
    {"bloom", &Effects::bloom},
    {"aces", &Effects::aces},
    {"grading", &Effects::grading, "colour_grading"},
    {"vignette", &Effects::vignette},
    {"water", &Effects::water},
    {"transparent", &Effects::transparent},
    {"outline", &Effects::outline},
    {"clouds", &Effects::clouds},
    {"rain", &Effects::rain},
    {"haze", &Effects::haze},
    {"lod", &Effects::lod},
    {"taa", &Effects::taa},
    {"motion_blur", &Effects::motion_blur},
    {"dof", &Effects::dof, "depth_of_field"},
    {"ssr", &Effects::ssr, "reflections"},
    {"fog", &Effects::fog, "volumetric_fog"},
    {"ibl", &Effects::ibl, "image_based_lighting"},
    {"occlusion", &Effects::occlusion, "occlusion_culling"},
    {"particles", &Effects::particles},
    {"upscale", &Effects::upscale, "upscaling"},
});

}  // namespace

std::vector<std::string_view> Effects::names() {
  Names all(switches.size());
  std::ranges::transform(switches, all.begin(), &Switch::name);
  return all;
}

void Effects::set(std::string_view name, bool on) {
  std::string plain;
  for (const unsigned char letter : name) {
    if (letter != ' ') plain += letter == '-' ? '_' : static_cast<char>(std::tolower(letter));
  }
  for (const Switch& one : switches) {
    if (plain.empty() || (plain != one.name && plain != one.in_full)) continue;
    this->*one.member = on;
    return;
  }
  throw Error(fmt::format("unknown effect {}{}", quote(name), suggestion(plain, names())));
}

}  // namespace corrie
