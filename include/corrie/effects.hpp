// What a renderer may do to a frame, and what it hands back.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace corrie {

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

struct Image {
  int width = 0, height = 0;
  std::vector<std::uint8_t> rgb;  // sRGB, row by row from the top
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

}  // namespace corrie
