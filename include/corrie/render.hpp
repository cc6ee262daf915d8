// Pictures of a world, with no need of a display or a GPU.
//
//   corrie::Renderer renderer;
//   corrie::write_image("valley.png", renderer.render(world, {.width = 1920, .height = 1080}));
//
// A renderer only reads a world. It keeps meshes between calls, and makes again only those of what
// has changed. It belongs to one thread at a time.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "corrie/describe.hpp"
#include "corrie/meshes.hpp"

namespace corrie {

class World;

// What a renderer may do to a frame.
struct Effects {
  bool shadows = true;
  bool msaa = true, fxaa = true;
  bool ssao = true;
  bool bloom = true, aces = true, grading = true, vignette = true;
  bool water = true, transparent = true, outline = true;
  bool clouds = true, rain = true, haze = true;
  bool lod = true;  // less detail in far terrain

  bool taa = false;
  bool motion_blur = false;
  bool dof = false;        // depth of field
  bool ssr = false;        // screen-space reflections
  bool fog = false;        // volumetric
  bool ibl = false;        // image-based lighting, with probes
  bool occlusion = false;  // culling
  bool particles = false;
  bool upscale = false;  // draws a quarter of the pixels, and gathers the rest over time

  static std::vector<std::string_view> names();
  // Throws Error, suggesting the nearest name, if there is no such effect.
  void set(std::string_view name, bool on);
};

struct Shot {
  int width = 1280, height = 720;
  std::string realm = "main";
  // In metres. What is left out is chosen so that all of the realm is in view.
  std::optional<Vec3> eye, look;
  double field_of_view = 0.6;  // from top to bottom
  double aperture = 0.008;     // with `dof`: the blur of what is far, as a share of the height
  double exposure = 1;         // a factor

  Effects effects;
  // By default, ground that came from heights is smooth in a picture. A capture has blocks.
  std::optional<TerrainStyle> terrain;
  std::optional<double> hour;  // the sun rises at 6 and sets at 18; by default, the realm's
  std::vector<Entity> outlined;

  // For a moment between ticks: a fork from an earlier tick, and how far on from it to draw.
  const World* earlier = nullptr;
  double blend = 1;
  // It is the next frame of the same film as the last, which the temporal effects may then use.
  // Otherwise a picture depends on the world and the shot alone.
  bool follows = false;
};

struct Image {
  int width = 0, height = 0;
  std::vector<std::uint8_t> rgb;  // sRGB, row by row from the top
};

// Matrices are in rows. The camera's own axes are x right, y down and z forward, as in OpenCV.
struct Camera {
  Vec3 eye, look;
  std::array<std::array<double, 4>, 4> world_to_camera{};
  // The middle of the top left pixel is at (0.5, 0.5).
  std::array<std::array<double, 3>, 3> intrinsics{};

  // Through a point of the picture, and one metre long along the view axis.
  [[nodiscard]] Vec3 ray(double x, double y) const;
};

// A segment is an entity's id, or minus the MaterialId of terrain, or one of these.
namespace segment {
inline constexpr std::int64_t sky = 0, water = -4096, ice = -4097;
}

// What the middle of each pixel sees, row by row from the top, at full detail.
struct Capture {
  Image colour;              // flat-shaded
  std::vector<float> depth;  // metres along the view axis; infinite for the sky
  std::vector<std::int64_t> segments;
  Camera camera;
};

// What one frame took.
struct FrameCosts {
  struct Pass {
    std::string name;
    double seconds = 0;
  };

  double preparing = 0;  // seconds of the CPU: reading the world, meshing, culling and recording
  std::vector<Pass> passes;  // on the device
  // Of meshes, over all passes. One call draws any number of ranges of instances.
  std::size_t draw_calls = 0, ranges = 0, triangles = 0;
  std::size_t chunks_meshed = 0;
};

struct RendererOptions {
  // Part of the name of the one to use. By default, CORRIE_DEVICE or else the best that there is.
  std::string device;
  // Turns on Vulkan's validation layers, as CORRIE_VALIDATE=1 does. Any message is then an Error.
  bool validate = false;
};

class Renderer {
 public:
  // Throws Error, saying what to install, if there is no driver.
  explicit Renderer(const RendererOptions& options = {});
  Renderer(Renderer&& other) noexcept;
  Renderer& operator=(Renderer&& other) noexcept;
  ~Renderer();

  // These throw Error for a shot that makes no sense.
  Image render(const World& world, const Shot& shot = {});
  Capture capture(const World& world, const Shot& shot = {});
  // Draws nothing.
  Camera camera(const World& world, const Shot& shot = {});

  [[nodiscard]] const FrameCosts& costs() const;  // of the last picture
  [[nodiscard]] const std::string& device() const;
  [[nodiscard]] bool is_software() const;

 private:
  class Parts;

  std::unique_ptr<Parts> parts_;
};

// As PNG or JPEG, by its extension. The file appears whole or not at all.
void write_image(const std::filesystem::path& file, const Image& image);

}  // namespace corrie
