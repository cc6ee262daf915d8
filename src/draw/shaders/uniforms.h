// What every shader knows of a frame. C++ and GLSL both read this file, so each vec3 is followed by
// a float, and the layout is the same in both.
//
// Lengths are in metres from the frame's origin, unless they are "from the eye". Light is radiance.

struct Uniforms {
  mat4 to_clip;         // from the eye, with this frame's jitter
  mat4 to_earlier_clip; // from the eye, as the last frame saw it, with none
  mat4 to_shadow[3];    // from the eye
  vec4 cascade_ends;    // along the view axis
  vec4 shadow_texels;   // the width of one, in each cascade

  vec3 eye;
  float near;
  vec3 right;   // as long as half the picture is wide, a metre away
  float pixel;  // its width, a metre away
  vec3 up;      // likewise
  float focus;
  vec3 forward;
  float aperture;
  vec2 size;    // in pixels, as it is drawn
  vec2 jitter;  // in clip space

  vec3 sun;  // the way to it, though it may have set
  float stars;
  vec3 light;  // the way to the sun or the moon, whichever lights the world
  float exposure;
  vec3 sunlight;  // on a surface that faces it
  float haze;     // the share of light lost in a metre
  vec4 ambient[3];  // by colour: what a white surface gives back is dot(this, vec4(normal, 1))

  vec3 realm_low;  // the corner of the maps of ground and cloud
  float voxel;
  vec3 ground_span;
  float haze_start;
  vec3 cloud_span;
  float fog;  // as `haze`, at the lowest ground
  vec3 light_low;  // the corner of the pages of light
  float fog_height;
  vec2 relief;       // the heights of the lowest and highest ground
  vec2 cloud_layer;  // and of the cloud
  vec2 wind;
  float time;
  float elapsed;  // since the last frame
  vec3 noise_origin;  // what to add to a place before it is used for noise
  float shutter;
};

// The bits of a shader's variant.
const uint with_shadows = 1u << 0;
const uint with_ssao = 1u << 1;
const uint with_ibl = 1u << 2;
const uint with_light_layer = 1u << 3;
const uint with_clouds = 1u << 4;
const uint with_ground_map = 1u << 5;
const uint with_bloom = 1u << 6;
const uint with_aces = 1u << 7;
const uint with_grading = 1u << 8;
const uint with_vignette = 1u << 9;
const uint with_rain = 1u << 10;
const uint is_textured = 1u << 11;
const uint is_masked = 1u << 12;
const uint is_skinned = 1u << 13;
const uint is_unlit = 1u << 14;
const uint is_blended = 1u << 15;
const uint is_water = 1u << 16;
const uint is_ground = 1u << 17;

const int sky_slot = 1;
const int shadow_slot = 2;
const int ground_slot = 3;
const int stream_slot = 4;
const int light_page_slot = 5;
const int light_brick_slot = 6;
const int cloud_slot = 7;
const int noise_slot = 8;
const int palette_slot = 9;
const int ssao_slot = 10;
const int reflection_slot = 11;
const int brdf_slot = 12;
const int probe_slot = 13;
const int input_slot = 14;  // and the four after it: a pass's own, or the maps of a surface
const int joint_slot = 19;
const int fountain_slot = 20;
const int particle_slot = 21;

const int reflection_layers = 6;  // of rising roughness
const int brick_side = 34;        // a chunk of light, with a rim
const int bricks_a_row = 7;
