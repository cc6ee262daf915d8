#include "draw/noise.hpp"

#include "core/random.hpp"

namespace corrie::draw {
namespace {

constexpr int noise_cells = 8, texels_a_cell = 8, noise_side = noise_cells * texels_a_cell;

// A point of the unit cube, which is the same for a cell and its repeats.
vec3 draw_for(ivec3 cell, int channel) {
  cell &= noise_cells - 1;
  const std::uint64_t bits = random_bits(purpose("noise"), channel, cell.x, cell.y, cell.z);
  return vec3(bits & 0xffff, bits >> 16 & 0xffff, bits >> 32 & 0xffff) / 65536.F;
}

ivec3 digits(int number, int base) {
  return {number % base, number / base % base, number / (base * base)};
}

// Perlin's noise, with some value noise to hide its zeros at the corners; and Worley's.
void fill_cell(ivec3 cell, std::vector<Bytes4>& texels) {
  std::array<mat3, 8> slopes{};
  std::array<vec3, 8> values{};
  for (int corner = 0; corner < 8; ++corner) {
    values[corner] = draw_for(cell + digits(corner, 2), 4) - 0.5F;
    for (int channel = 0; channel < 3; ++channel) {
      slopes[corner][channel] = draw_for(cell + digits(corner, 2), channel) * 2.F - 1.F;
    }
  }
  std::array<vec3, 27> seeds{};
  for (int near = 0; near < 27; ++near) {
    seeds[near] = vec3(digits(near, 3) - 1) + draw_for(cell + digits(near, 3) - 1, 3);
  }
  for (int number = 0; number < texels_a_cell * texels_a_cell * texels_a_cell; ++number) {
    const ivec3 own = digits(number, texels_a_cell);
    const vec3 at = vec3(own) / float{texels_a_cell}, eased = at * at * (3.F - 2.F * at);
    vec3 smooth(0);
    for (int corner = 0; corner < 8; ++corner) {
      const vec3 from = digits(corner, 2), weight = 1.F - glm::abs(from - eased);
      smooth +=
          ((at - from) * slopes[corner] + 0.7F * values[corner]) * (weight.x * weight.y * weight.z);
    }
    float nearest = 1;
    for (const vec3 seed : seeds) nearest = std::min(nearest, glm::dot(seed - at, seed - at));
    const vec4 all = {0.5F + 0.7F * smooth, 1 - std::sqrt(nearest)};
    const glm::vec<4, std::uint8_t> whole(glm::clamp(all, 0.F, 1.F) * 255.F + 0.5F);
    const ivec3 place = cell * texels_a_cell + own;
    texels[(place.z * noise_side + place.y) * noise_side + place.x] = {whole.r, whole.g, whole.b,
                                                                       whole.a};
  }
}

}  // namespace

TablePtr make_noise() {
  std::vector<Bytes4> texels(std::size_t{noise_side} * noise_side * noise_side);
  for (int cell = 0; cell < noise_cells * noise_cells * noise_cells; ++cell)
    fill_cell(digits(cell, noise_cells), texels);
  return Table::of({gpu::Format::rgba8, noise_side, noise_side, noise_side, gpu::Shape::volume},
                   texels);
}

}  // namespace corrie::draw
