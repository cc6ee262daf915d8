// The passes, each in a file of passes/, and what they hand to one another. painter.cpp has their
// order. One whose effect is off does nothing.
#pragma once

#include "core/hash.hpp"
#include "draw/pieces.hpp"
#include "draw/uniforms.hpp"

namespace corrie::draw {

// What passes keep from one frame for the next.
struct Memory {
  std::array<Hash, 3> shadows{};  // of what each cascade shows
  TablePtr prefiltered;           // the sky that was
  bool has_brdf = false;
  int frames = 0;  // since the last cut
  Lens lens;
  dvec3 origin{0};
  double time = 0;
};

// One frame, while it is being drawn.
struct Drawing {
  Workshop& shop;
  const Frame& frame;
  const Daylight& day;
  Memory& memory;
  FrameCosts& costs;
  ivec2 size;             // as it is drawn, which upscaling makes less than the lens's
  bool is_still = false;  // it repeats the last frame, but for the jitter

  Uniforms uniforms{};
  std::uint32_t lighting = 0;  // the variant of the shaders that light things
  Pieces all, visible;
  bool is_occluded = false;  // `visible` has lost what is hidden

  // What each pixel's middle sees.
  const Texture *depth = nullptr, *normals = nullptr, *motions = nullptr, *reflectances = nullptr;
  // Where meshes are drawn, perhaps with several samples a pixel.
  const Texture *canvas = nullptr, *canvas_depth = nullptr;
  const Texture* scene = nullptr;    // radiance, so far
  const Texture* bloom = nullptr;    // or null
  const Texture* picture = nullptr;  // for a screen

  [[nodiscard]] const Effects& effects() const { return frame.effects; }
  void draw(const Pieces& pieces, const Manner& manner) {
    draw_pieces(shop, pieces, manner, costs);
  }
  void lap(std::string_view pass) { shop.device->lap(pass); }
  // Runs a filter whose result takes the scene's place.
  void refine_scene(const std::string& pass, const Filter& filter) {
    scene = &shop.run(filter, shop.target(pass, Format::rgba16_float, size_of(*scene)));
    lap(pass);
  }
};

// It comes before the uniforms are sent.
void fit_cascades(Drawing& drawing);

// Draws the nearest ground, waits for its depths, and drops what lies behind them. It returns the
// time that the device took.
std::vector<gpu::Lap> cull_hidden(Drawing& drawing);
void prepare_environment(Drawing& drawing);
void draw_shadows(Drawing& drawing);
void draw_velocity(Drawing& drawing);
void find_ambient_occlusion(Drawing& drawing);
void draw_opaque(Drawing& drawing);
void draw_water(Drawing& drawing);
void draw_transparent(Drawing& drawing);
void draw_particles(Drawing& drawing);
void trace_reflections(Drawing& drawing);
void draw_weather(Drawing& drawing);
void gather_history(Drawing& drawing);
void blur_out_of_focus(Drawing& drawing);
void blur_motion(Drawing& drawing);
void spread_bloom(Drawing& drawing);
void map_tones(Drawing& drawing);
void smooth_edges(Drawing& drawing);
void draw_outlines(Drawing& drawing);

Manner lit_manner(const Drawing& drawing);
// Adds more to what draw_velocity() drew.
void add_velocity(Drawing& drawing, const Pieces& pieces);
// The canvas as it is now, with one sample a pixel.
const Texture& resolve_canvas(Drawing& drawing, const std::string& name);
// Within a pass on the canvas.
void draw_sprites(Drawing& drawing, const gpu::Buffer& sprites, std::size_t count);

// The flat colours, the depths and the ids.
std::array<const Texture*, 3> draw_capture(Drawing& drawing);

}  // namespace corrie::draw
