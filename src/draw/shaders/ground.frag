#version 460
// Voxels. A material gives one colour; grain, plants, bare rock, snow and streams are added here.
#include "frame.glsl"
#include "ground_map.glsl"
#include "lighting.glsl"
#define FLOW in
#include "piece.glsl"

layout(binding = stream_slot) uniform sampler2D streams;
layout(location = 0) out vec4 result;

// What the painting of one point has to go on.
struct Site {
  vec3 voxel;    // where it is, for patterns
  float pixel;   // in voxels
  float steep;   // 0 on the level, and 1 on a wall
  float alpine;  // from 0, in lowlands and on small hills, to 1 on the highest peak of a range
  vec4 broad, middle, fine, finest, streaks;  // noise
};

// Noise with bumps of that many voxels, which fades before it is finer than a pixel.
vec4 grain(vec3 at, float size, float pixel) {
  return noise(at / size) * fade_out(0.35, 1, pixel / size);
}

Site site_of(vec3 at, vec3 face, bool is_terrain) {
  Site site;
  site.voxel = detail.xyz + (is_terrain ? frame.noise_origin / frame.voxel : vec3(0));
  site.pixel = length(from_eye) * frame.pixel / frame.voxel;
  site.steep = 1 - face.y;
  const float relief = frame.relief.y - frame.relief.x;
  site.alpine = (at.y - frame.relief.x) / clamp(relief, 2400, 3100);
  site.broad = noise(site.voxel / 16);
  site.middle = grain(site.voxel, 4, site.pixel);
  site.fine = grain(site.voxel + site.middle.xyz * 0.3, 1, site.pixel);
  site.finest = grain(site.voxel, 0.25, site.pixel);
  // Gullies run down a slope, and beds of rock run along a cut.
  const vec3 stretch = mix(vec3(0.02, 0.2, 0.02), vec3(1, 0.3, 1), gloss.x);
  site.streaks = grain(site.voxel * stretch + site.fine.xyz * (0.2 * gloss.x), 0.5, site.pixel * mix(0.2, 1, gloss.x));
  return site;
}

// Woods are painted only where a voxel is too large for a tree to be built or grown.
float woods(Site site) {
  const float thicket = 0.5 * site.broad.z + 0.36 * site.middle.z + 0.24 * site.fine.z + 0.16 * site.finest.a +
                        1.3 * min(site.steep, 0.16) - 2.4 * max(site.alpine - 0.3, 0);
  return smoothstep(0.07, 0.15, thicket) * smoothstep(4, 12, frame.voxel);
}

// Meadow, which gives way to heath with height.
vec3 greenery(Site site, float wooded) {
  const float dry = saturate(0.35 + 0.7 * site.broad.y + 0.45 * site.middle.x + 0.25 * site.fine.y);
  const float high = smoothstep(0.25, 0.62, site.alpine + 0.07 * site.broad.x + 0.04 * site.middle.y);
  const vec3 sward = mix(mix(grass_colour, vec3(0.17, 0.21, 0.055), dry), vec3(0.21, 0.19, 0.075), high);
  const vec3 crowns = mix(vec3(0.02, 0.055, 0.022), vec3(0.05, 0.095, 0.025), saturate(0.5 + site.middle.x + site.fine.y));
  return mix(sward * (1 + 0.14 * site.fine.x + 0.18 * site.finest.y), crowns * (1 + 0.9 * site.finest.a), wooded);
}

float bare_rock(Site site, float wooded) {
  const float ragged = 0.05 * site.middle.y + 0.06 * site.fine.z + 0.07 * site.streaks.z + 0.05 * site.finest.z;
  return smoothstep(0.35, 0.39, site.steep + ragged + 0.3 * smoothstep(0.35, 0.8, site.alpine) - 0.07 * wooded);
}

vec3 crag(Site site) {
  const float pale = saturate(0.5 + 0.6 * site.broad.z + 0.3 * site.middle.x + 0.5 * site.streaks.x);
  return mix(vec3(0.125, 0.125, 0.12), vec3(0.27, 0.24, 0.185), pale) * (1 + 0.15 * site.fine.y + 0.3 * site.finest.x);
}

// From 0 in the middle of a block's face to a half at its edge.
float toward_edge(Site site) {
  const vec3 within = abs(fract(site.voxel) - 0.5) * step(0.002, fwidth(site.voxel) / site.pixel);
  return max(within.x, max(within.y, within.z));
}

// What glows is a lantern, whose panes are brightest and whitest in the middle.
vec3 lantern(Site site, vec3 glow) {
  const float edge = mix(0.25, toward_edge(site), fade_out(0.1, 0.3, site.pixel));
  const vec3 pane = glow * mix(vec3(1), vec3(0.55, 0.3, 0.12), smoothstep(0.05, 0.42, edge));
  return pane * lamp_gain() * fade_out(0.41, 0.43, edge);
}

// Blocks differ a little from each other, and their edges are worn.
float masonry(Site site) {
  const float seam = smoothstep(0.44, 0.5, toward_edge(site));
  const float unlike = random3(uvec3(ivec3(floor(site.voxel)))).x - 0.5;
  const float beds = site.streaks.x * smoothstep(4, 12, frame.voxel);
  return 1 + 0.16 * unlike * fade_out(0.3, 0.7, site.pixel) - 0.13 * seam * fade_out(0.03, 0.12, site.pixel) + 0.55 * beds;
}

// Thin snow is patchy, and slides off what is steep.
float snow_cover(Site site, float depth) {
  const float drifts = 0.16 * site.middle.z + 0.14 * site.fine.x + 0.16 * site.streaks.y + 0.1 * site.finest.y;
  const float slide = max(site.steep - 0.22 + 0.08 * site.fine.y + 0.14 * site.streaks.y, 0);
  return smoothstep(0.32, 0.4, depth + drifts * min(4 * depth, 1) - 1.7 * slide);
}

void main() {
  const vec3 face = normalize(normal), at = frame.eye + from_eye;
  const vec2 levels = levels_before(from_eye, face);
  Finish finish = Finish(colour.rgb, 0, face, gloss.y, colour.rgb * (6 * square(gloss.z)), 1, 1);
  if (has(is_blended)) {
    result = shaded(finish, colour.a, from_eye, face, levels);
    return;
  }
  const bool is_terrain = segment.y == 0xffffffffu;
  const float is_smooth = saturate(gloss.x);
  const Site site = site_of(at, face, is_terrain);

  vec4 ground = vec4(0);
  float outdoors = 0, stream = 0;
  if (has(with_ground_map)) {
    // A block has its own column's weather, and none of its neighbours'.
    ground = ground_under(mix((floor(detail.xyz) + 0.5) * frame.voxel, at, is_smooth));
    const float on_top = step(height_of(ground) - 0.1 * frame.voxel, at.y) * step(0.5, face.y);
    // Turf and snow hang a little way over a block's edge.
    const float hem = 0.24 + 0.12 * site.finest.x + 0.14 * site.fine.y;
    const float over_edge = step(height_of(ground) - hem * frame.voxel, at.y) * step(abs(face.y), 0.5);
    outdoors = is_terrain ? max(max(on_top, over_edge), is_smooth) : 0;
    // The world's snow line is as level as its temperature, so it is read from a little way off.
    const vec3 drift = 5 * site.broad.xyz + 3 * site.middle.zyx + site.streaks.xyz;
    ground.g = mix(ground.g, ground_under(at + drift * frame.voxel).g, 0.6 * is_smooth * saturate(site.alpine * 4));
    stream = textureLod(streams, ground_uv(at + site.fine.xyz * (0.18 * frame.voxel)), 0).r;
  }

  // Grass grows under a tree or an arch too, as far as the daylight reaches.
  const float daylit = smoothstep(0.55, 0.75, levels.x + 0.1 * site.fine.x);
  const float sheltered = has(with_light_layer) && is_terrain ? daylit * step(0.5, face.y) : 0;
  const float grown = saturate(detail.w) * max(outdoors, sheltered), wooded = woods(site) * grown;
  // Rock that is open ground weathers as crags do.
  const float bare = mix(smoothstep(0.05, 0.2, site.steep), bare_rock(site, wooded), grown) * is_smooth;
  finish.colour *= 1 + 0.07 * site.middle.x + 0.07 * site.fine.x + 0.1 * site.finest.x;
  finish.colour = mix(finish.colour, finish.colour * crag(site) * 3.6, bare);
  finish.colour = mix(finish.colour, mix(greenery(site, wooded), crag(site), bare), grown);
  finish.colour *= mix(masonry(site), 1, is_smooth);
  finish.emissive = mix(lantern(site, finish.emissive), finish.emissive, is_smooth);
  finish.colour *= 1 - 0.93 * gloss.z * (1 - is_smooth);

  // Noise that is cut off has creases, and so looks like broken rock.
  const vec3 rolling = 0.5 * site.middle.xyz * is_smooth + 0.7 * site.fine.xyz + 0.7 * site.finest.xyz;
  const vec3 broken = 0.1 * clamp(6 * site.middle.xyz, -1, 1) + 0.13 * clamp(6 * site.fine.xyz, -1, 1) +
                      0.17 * clamp(5 * site.streaks.xyz, -1, 1) + 0.3 * site.finest.xyz;
  vec3 bump = mix(rolling * 0.14 + site.finest.xyz * (0.8 * wooded), broken, bare);

  const float snow = outdoors * snow_cover(site, ground.g);
  finish.colour = mix(finish.colour, snow_colour, snow);
  finish.roughness = mix(finish.roughness, 0.65, snow);
  bump *= 1 - 0.65 * snow;

  // Water too thin to have a surface of its own darkens the ground, or lies in it as a stream.
  // That is a hundredth of a voxel, which hides the ground only where voxels are large.
  const float puddle = (ground.b - 0.62) * 2.6 * fade_out(0.005, 0.03, site.steep) * smoothstep(2, 12, frame.voxel);
  const float water = is_smooth * smoothstep(0.3, 0.6, max(stream * (1 - 0.8 * snow), puddle));
  const float rapids = smoothstep(0.03, 0.3, site.steep + 0.12 * site.fine.y + 0.12 * site.finest.x);
  finish.colour *= 1 - 0.25 * outdoors * smoothstep(0.15, 0.6, ground.b) * (1 - snow);
  finish.colour = mix(finish.colour, mix(vec3(0.03, 0.12, 0.16), vec3(0.3, 0.44, 0.5), rapids), water);
  finish.roughness = mix(finish.roughness, 0.25, water);
  bump *= 1 - 0.8 * water;

  finish.sheen = fade_out(0.4, 1.1, finish.roughness);
  finish.normal = normalize(face + bump - face * dot(face, bump));
  result = shaded(finish, 1, from_eye, face, levels);
}
