// Sunlight scattered once by air and dust, and absorbed by ozone, with the coefficients of
// Hillaire's "A scalable and production ready sky and atmosphere rendering technique". An even
// term stands for all later scatterings. Lengths are in kilometres.
#include "draw/daylight.hpp"

#include <glm/exponential.hpp>
#include <glm/packing.hpp>

namespace corrie::draw {
namespace {

using mesh::pi;

constexpr int bearings = 32, elevations = 64;
constexpr float planet = 6360, top_of_air = 6440, viewer = 0.8F;
constexpr float sunset = -0.02F;    // the height of the sun when its last light goes
constexpr float solar = 3.9F;       // so that white ground at noon has a radiance near 1
constexpr float fill_light = 1.3F;  // stands for what the scene gives back to itself
constexpr float sky_gain = 1.9F;    // a camera's sky is brighter than a photometer's

constexpr vec3 air_scattering = {5.8e-3F, 13.6e-3F, 33.1e-3F};
constexpr float dust_scattering = 5e-3F;
constexpr vec3 ozone_absorption = {0.65e-3F, 1.88e-3F, 0.085e-3F};
constexpr vec3 moonlight = {0.1F, 0.13F, 0.19F};
constexpr vec3 night_sky = {0.005F, 0.008F, 0.017F};
constexpr vec3 land_colour = {0.17F, 0.17F, 0.12F};

struct Medium {
  vec3 air;
  float dust;
  vec3 loss;

  explicit Medium(vec3 at) {
    const float height = std::max(glm::length(at) - planet, 0.F);
    air = air_scattering * std::exp(-height / 8);
    dust = dust_scattering * std::exp(-height / 1.2F);
    loss = air + 1.1F * dust + ozone_absorption * std::max(1 - std::abs(height - 25) / 15, 0.F);
  }
};

// Calls visit(point, length) for steps to the top of the air, the nearest of which are shortest.
template <class Visit>
void march(vec3 from, vec3 way, int steps, const Visit& visit) {
  const float along = glm::dot(from, way);
  const float reach =
      std::sqrt(along * along + top_of_air * top_of_air - glm::dot(from, from)) - along;
  for (int step = 0; step < steps; ++step) {
    const float share = (static_cast<float>(step) + 0.5F) / static_cast<float>(steps);
    visit(from + way * (reach * share * share), 2 * reach * share / static_cast<float>(steps));
  }
}

vec3 sun_reaching(vec3 at, vec3 sun) {
  const float along = std::min(glm::dot(at, sun), 0.F);
  const float clearance = std::sqrt(glm::dot(at, at) - along * along) - planet;
  vec3 lost(0);
  march(at, sun, 6, [&](vec3 point, float length) { lost += Medium(point).loss * length; });
  return solar * glm::exp(-lost) * glm::smoothstep(-4.F, 0.F, clearance);
}

vec3 sky_toward(vec3 way, vec3 sun) {
  const float cosine = glm::dot(way, sun);
  constexpr float g = 0.72F;
  const float air_phase = 3 * (1 + cosine * cosine) / (16 * pi);
  const float dust_phase = (1 - g * g) / (4 * pi * std::pow(1 + g * g - 2 * g * cosine, 1.5F));
  const vec3 again = vec3(0.62F, 0.8F, 1) * (0.11F * glm::smoothstep(-0.2F, 0.75F, sun.y));
  vec3 sum(0), kept(1);
  march({0, planet + viewer, 0}, way, 14, [&](vec3 at, float length) {
    const Medium medium(at);
    const vec3 glow = sun_reaching(at, sun) * (medium.air * air_phase + medium.dust * dust_phase) +
                      again * (medium.air + medium.dust);
    const vec3 through = glm::exp(-medium.loss * length);
    sum += kept * glow * (1.F - through) / medium.loss;
    kept *= through;
  });
  // A soft limit on the glare round a low sun.
  sum *= sky_gain;
  return sum / (1 + 0.45F * std::max(sum.r, sum.b)) + night_sky * (2 - std::sqrt(way.y));
}

TablePtr table_of(std::span<const vec3> colours, int width) {
  std::vector<std::array<std::uint32_t, 2>> texels;
  for (const vec3 colour : colours) {
    texels.push_back({glm::packHalf2x16(vec2(colour)), glm::packHalf2x16({colour.b, 1})});
  }
  return Table::of({gpu::Format::rgba16_float, width, static_cast<int>(colours.size()) / width},
                   texels);
}

float luminance(vec3 colour) {
  return glm::dot(colour, {0.2126F, 0.7152F, 0.0722F});
}

}  // namespace

vec3 way_to_light(vec3 sun) {
  return sun.y >= sunset ? sun
                         : glm::normalize(vec3(-sun.x, 0.45F - 0.5F * sun.y, std::abs(sun.z)));
}

Daylight daylight_of(vec3 sun) {
  Daylight day = {.light = way_to_light(sun)};
  day.sunlight =
      sun_reaching({0, planet + viewer / 2, 0}, sun) * glm::smoothstep(sunset, 0.03F, sun.y) +
      moonlight * glm::smoothstep(sunset, -0.16F, sun.y);
  day.stars = 0.9F * glm::smoothstep(-0.06F, -0.25F, sun.y);

  // In the table's own axes the sun lies toward +x.
  const vec3 own_sun = {glm::length(vec2(sun.x, sun.z)), sun.y, 0};
  std::vector<vec3> colours(std::size_t{bearings} * elevations);
  vec3 mean(0), upward(0), sunward(0);  // over the upper half, of light times 1, y and x
  float total = 0;
  const float lift =
      0.01F + 0.05F * glm::smoothstep(0.1F, 0.45F, sun.y);  // spares the day a dun horizon
  for (int row = elevations / 2; row < elevations; ++row) {
    const float root = (2 * static_cast<float>(row) + 1) / elevations - 1, y = root * root;
    for (int column = 0; column < bearings; ++column) {
      const float u = (static_cast<float>(column) + 0.5F) / bearings;
      const float cosine = 1 - 2 * u * u, sine = std::sqrt(1 - cosine * cosine);
      const float level = std::sqrt(1 - y * y), weight = root * u / sine;
      vec3 colour =
          sky_toward(glm::normalize(vec3(level * cosine, y + lift, level * sine)), own_sun);
      const float pallor = 12 * (lift - 0.01F) * glm::smoothstep(0.22F, 0.F, y);
      colour = glm::mix(colour, vec3(1.05F, 1.25F, 1.55F) * luminance(colour), pallor);
      colours[row * bearings + column] = colour;
      mean += colour * weight;
      upward += colour * (weight * y);
      sunward += colour * (weight * level * cosine);
      total += weight;
    }
  }
  mean /= total;
  upward /= total;
  sunward /= total;

  // Under the horizon lies a backdrop: far land, lost in haze that deepens downward.
  const vec3 overhead = 2.F * upward + day.sunlight * (std::max(day.light.y, 0.F) / pi);
  const vec3 depths = overhead * vec3(0.13F, 0.16F, 0.19F) + mean * 0.16F;
  for (int row = 0; row < elevations / 2; ++row) {
    const float root = 1 - (2 * static_cast<float>(row) + 1) / elevations;
    for (int column = 0; column < bearings; ++column) {
      const vec3 horizon = colours[elevations / 2 * bearings + column];
      const vec3 haze = glm::mix(horizon, mean, glm::smoothstep(0.F, 0.5F, root));
      colours[row * bearings + column] =
          glm::mix(haze, depths, glm::smoothstep(0.05F, 0.95F, root));
    }
  }
  day.sky = table_of(colours, bearings);

  // The first two bands of spherical harmonics, with sunlit land below.
  const vec3 bounce = overhead * land_colour;
  const vec2 bearing = vec2(sun.x, sun.z) / std::max(own_sun.x, 1e-6F);
  for (int colour = 0; colour < 3; ++colour) {
    day.ambient[colour] = {sunward[colour] * bearing.x, upward[colour] - bounce[colour] / 2,
                           sunward[colour] * bearing.y, (mean[colour] + bounce[colour]) / 2};
    day.ambient[colour] *= fill_light;
  }
  // The eye adapts, though not so far that night looks like day.
  day.exposure = 0.98F * std::pow(luminance(mean + day.sunlight * 0.2F) + 0.02F, -0.55F);
  return day;
}

Daylight studio_light(vec3 way, vec3 lamp, float even_sky) {
  const vec4 even = {0, 0, 0, even_sky};
  return {table_of(std::array{vec3(even_sky)}, 1), way, lamp, {even, even, even}};
}

}  // namespace corrie::draw
