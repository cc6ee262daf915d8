// The options of the commands that draw: `corrie render` and `corrie view`.
#include <fmt/format.h>

#include <cmath>

#include "core/text.hpp"
#include "corrie/error.hpp"
#include "formats/strings.hpp"
#include "options.hpp"

namespace corrie::cli {
namespace {

// So many numbers, each within a range, with any of the `between` letters between them.
std::vector<double> numbers_in(std::string_view option, const std::string& text, std::size_t count,
                               std::string_view between, Range range, std::string_view form) {
  std::vector<double> numbers;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find_first_of(between, start), text.size());
    numbers.push_back(parse_number(text.substr(start, end - start)).value_or(NAN));
    start = end + 1;
  }
  const auto fits = [&](double number) { return number >= range.min && number <= range.max; };
  if (numbers.size() == count && std::ranges::all_of(numbers, fits)) return numbers;
  throw UsageError(fmt::format("{} must be {}, not {}", option, form, quote(text)));
}

template <class Target>
void add_real(CLI::App& command, const char* option, Target& target, Range range,
              const char* help) {
  const auto store = [&target, option, range](const std::string& text) {
    const std::string form = fmt::format("a number from {} to {}", range.min, range.max);
    target = numbers_in(option, text, 1, "", range, form).front();
  };
  command.add_option_function<std::string>(option, store, help)->type_name("X");
}

std::size_t choice_of(std::string_view option, const std::string& text, const Names& choices) {
  const auto found = std::ranges::find(choices, lower_case(text));
  if (found != choices.end()) return found - choices.begin();
  throw UsageError(
      fmt::format("{} must be {}, not {}", option, alternatives(choices), quote(text)));
}

void add_framing(CLI::App& command, Shot& shot) {
  const auto add = [&](const char* option, const char* type, const std::string& help, auto store) {
    return command.add_option_function<std::string>(option, store, help)->type_name(type);
  };
  const std::string size_help = fmt::format("In pixels (default: {}x{})", shot.width, shot.height);
  add("--size", "WxH", size_help, [&](const std::string& text) {
    const char* const form = "a width and a height from 1 to 16384, such as 1280x720";
    const std::vector size = numbers_in("--size", text, 2, "xX", {1, 1 << 14}, form);
    shot.width = static_cast<int>(size[0]);
    shot.height = static_cast<int>(size[1]);
    if (shot.width != size[0] || shot.height != size[1]) throw UsageError("--size must be whole");
  });
  const auto add_point = [&](const char* option, std::optional<Vec3>& point, const char* help) {
    add(option, "X,Y,Z", help, [&point, option](const std::string& text) {
      const std::vector at = numbers_in(option, text, 3, ",", {-1e12, 1e12}, "X,Y,Z in metres");
      point = {at[0], at[1], at[2]};
    });
  };
  add_point("--eye", shot.eye, "Where the camera is, in metres (default: where it sees all)");
  add_point("--look", shot.look, "What it looks at (default: the middle)");
}

void add_shot(CLI::App& command, Shot& shot) {
  add_framing(command, shot);
  add_real(command, "--fov", shot.field_of_view, {0.001, 3},
           "The view from top to bottom, in radians (default: 0.6)");
  add_real(command, "--hour", shot.hour, {0, 24},
           "The sun rises at 6 and sets at 18 (default: the realm's own time)");
  add_real(command, "--exposure", shot.exposure, {1e-4, 1e4}, "A factor (default: 1)");
  add_real(command, "--aperture", shot.aperture, {0, 0.1},
           "With dof: the far blur, as a share of the height (default: 0.008)");
  const auto store_style = [&](const std::string& text) {
    shot.terrain = static_cast<TerrainStyle>(choice_of("--terrain", text, {"blocks", "smooth"}));
  };
  command
      .add_option_function<std::string>(
          "--terrain", store_style, "blocks or smooth (default: smooth if it came from heights)")
      ->type_name("STYLE");
  for (const bool on : {true, false}) {
    const auto store = [&shot, on](const std::vector<std::string>& names) {
      try {
        for (const std::string& name : names) shot.effects.set(name, on);
      } catch (const Error& error) {
        throw UsageError(error.what());
      }
    };
    command
        .add_option_function<std::vector<std::string>>(
            on ? "--enable" : "--disable", store,
            on ? "taa, motion_blur, dof, ssr, fog, ibl, occlusion, particles, upscale"
               : "shadows, msaa, fxaa, ssao, bloom, aces, grading, vignette, water,\n"
                 "transparent, outline, clouds, rain, haze, lod")
        ->type_name("EFFECT,...")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->take_all();
  }
}

}  // namespace

void add_render(CLI::App& program, RunRequest& run) {
  CLI::App& command = add_run_command(program, "render", "Draw a picture, a sequence or a film",
                                      run, RunRequest::Verb::render);
  RenderRequest& request = run.render;
  command
      .add_option("--out", request.out,
                  ".png or .jpg; .webp for a film; .npy for depth or segments alone")
      ->type_name("FILE")
      ->required();
  const auto store_channel = [&](const std::string& text) {
    request.channel = static_cast<RenderRequest::Channel>(choice_of(
        "--channel", text == "color" ? "colour" : text, {"colour", "flat", "depth", "segment"}));
  };
  command
      .add_option_function<std::string>("--channel", store_channel,
                                        "colour, flat, or depth or segment, which also write .npy")
      ->type_name("NAME");
  add_shot(command, request.shot);
  command.add_option("--outline", request.outlined, "Draw a line round these entities")
      ->type_name("NAME,...")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->take_all();
  add_whole_number(command, "--frames", request.frames,
                   "Run on, and draw so many: to FILE-0000.png and so on, or one film", 1'000'000);
  add_real(command, "--every", request.every, {0, 1e9},
           "Ticks between frames, whole or not (default: real time)");
  add_real(command, "--fps", request.frames_a_second, {0.1, 240}, "Frames a second (default: 25)");
}

void add_view(CLI::App& program, RunRequest& request) {
  CLI::App& command =
      add_run_command(program, "view", "Open the editor, on a world or a ws:// server", request,
                      RunRequest::Verb::view);
  add_framing(command, request.view.shot);
  add_real(command, "--scale", request.view.scale, {0.75, 4},
           "Of the interface (default: what suits the screen)");
  command.add_option("--token", request.view.token, "For a server (default: $CORRIE_TOKEN)")
      ->type_name("TOKEN");
}

void check_render(const RenderRequest& request) {
  using Channel = RenderRequest::Channel;
  const std::string kind = extension_of(request.out);
  const bool is_array = request.channel == Channel::depth || request.channel == Channel::segment;
  const Names kinds = {".png", ".jpg", ".jpeg", ".webp", is_array ? ".npy" : ".png", ""};
  if (request.out.empty() || std::ranges::count(kinds, kind) == 0) {
    throw UsageError(fmt::format("--out: {} must end in .png, .jpg or .webp{}", quote(request.out),
                                 is_array ? ", or .npy" : ""));
  }
  if (request.frames == 0) throw UsageError("--frames must be at least 1");
  if (request.shot.eye && request.shot.eye == request.shot.look) {
    throw UsageError("--eye and --look must differ");
  }
}

}  // namespace corrie::cli
