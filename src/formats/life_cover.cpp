#include "formats/life_cover.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/random.hpp"
#include "corrie/flavours.hpp"
#include "corrie/life.hpp"
#include "corrie/realm_view.hpp"
#include "formats/strings.hpp"

namespace corrie {
namespace {

using Sort = Wildlife::Sort;

constexpr Colour straw = {196, 170, 104}, outline = {44, 36, 30}, bone = {120, 104, 92};
constexpr Colour flame_edge = {226, 74, 28}, flame_core = {255, 214, 92};
constexpr Colour miasma = {150, 96, 190};

Colour colour_of(std::array<std::uint8_t, 3> bytes) {
  return {1.0F * bytes[0], 1.0F * bytes[1], 1.0F * bytes[2]};
}

// By flavour. Movers that were given no colour of their own each get another.
std::vector<Colour> coats_of(const Flavours& flavours) {
  const std::array<Colour, 6> spare = {colour_of(Creature().colour),
                                       {196, 70, 60},
                                       {70, 110, 190},
                                       {232, 184, 60},
                                       {140, 92, 160},
                                       {96, 100, 108}};
  std::vector<Colour> coats = {spare.back()};
  std::size_t used = 0;
  for (FlavourId id = {1}; id.number <= flavours.size(); ++id.number) {
    const auto* const plant = flavours.get<Plant>(id);
    const auto* const creature = flavours.get<Creature>(id);
    if (plant != nullptr || (creature != nullptr && creature->colour != Creature().colour)) {
      coats.push_back(colour_of(plant != nullptr ? plant->colour : creature->colour));
    } else {
      const bool moves = creature != nullptr || flavours.get<Mover>(id) != nullptr;
      coats.push_back(spare.at(moves ? used++ % spare.size() : 0));
    }
  }
  return coats;
}

// One that is smaller than a pixel tints that pixel by its area.
void disc(Canvas& image, double x, double y, double radius, Colour colour, double opacity = 1) {
  if (radius < 0.5) {
    return image.blend(static_cast<int>(x), static_cast<int>(y), colour,
                       static_cast<float>(opacity * std::numbers::pi * radius * radius));
  }
  for (int row = static_cast<int>(y - radius - 1); row <= y + radius; ++row) {
    for (int column = static_cast<int>(x - radius - 1); column <= x + radius; ++column) {
      const double cover = radius + 0.5 - std::hypot(column + 0.5 - x, row + 0.5 - y);
      if (cover <= 0) continue;
      image.blend(column, row, colour, static_cast<float>(opacity * std::min(cover, 1.)));
    }
  }
}

// A tuft of leaves, set a little off its voxel's middle so that a field does not look sown.
void paint_plant(Canvas& image, const Wildlife::Mark& plant, double x, double y, double voxel) {
  const auto draw = [&](int which) {
    return random_fraction(purpose("tuft"), std::llround(x), std::llround(y), which);
  };
  const double size = voxel * (0.1 + 0.2 * std::sqrt(plant.vigour));
  const double middle_x = x + (draw(0) - 0.5) * voxel * 0.5;
  const double middle_y = y + (draw(1) - 0.5) * voxel * 0.5;
  constexpr int leaves = 5;
  for (int leaf = 0; leaf < leaves; ++leaf) {
    const double angle = 2 * std::numbers::pi * (draw(2) + 1. * leaf / leaves);
    const Colour shade = mix(plant.colour, paper, static_cast<float>(0.22 * draw(3 + leaf)));
    disc(image, middle_x + size * std::cos(angle), middle_y + size * std::sin(angle), size * 0.8,
         shade, 0.75);
  }
}

// A body, and a head on the side that it faces.
void paint_creature(Canvas& image, const Wildlife::Mark& beast, double x, double y, double voxel) {
  const double size = std::max(voxel * 0.36, 2.5);
  const double reach = size / std::max(std::hypot(beast.facing.x, beast.facing.z), 1.);
  for (const double rim : {std::max(size / 6, 0.8), 0.}) {
    const Colour colour = rim > 0 ? outline : beast.colour;
    disc(image, x, y, size + rim, colour);
    disc(image, x + beast.facing.x * reach, y + beast.facing.z * reach, size * 0.58 + rim, colour);
  }
}

}  // namespace

Wildlife survey_life(const RealmView& realm) {
  Wildlife life;
  const Flavours& flavours = realm.flavours();
  const auto add = [&](Sort sort, Vec3 at, Colour colour, double vigour = 1, Int3 facing = {}) {
    const Vec3 voxel = at * (1 / realm.voxel_size());
    if (voxel.x < 0 || voxel.z < 0 || voxel.x >= realm.size().x || voxel.z >= realm.size().z)
      return;
    life.marks.push_back({sort, at, colour, std::min(vigour, 1.), facing});
  };
  realm.query().each([&](FlavourId id, const Position& at, const Growth& growth,
                         const Tissue& tissue) {
    const auto* const plant = flavours.get<Plant>(id);
    if (plant == nullptr) return;
    const double vigour =
        tissue.biomass > 0 ? static_cast<double>(tissue.biomass) / plant->size : 1;
    const double parched = growth.dead ? 1 : growth.stress / std::max(plant->endurance, 1.);
    add(Sort::plant, at, mix(colour_of(plant->colour), straw, std::min<float>(parched, 1)), vigour);
  });
  const std::vector<Colour> coats = coats_of(flavours);
  std::vector<std::int64_t> others(coats.size());  // movers that are of no species
  realm.query().each([&](const Position& at, const Mover& mover, const Transit& transit,
                         const FlavourId* id, const Remains* remains, const Grain* grain) {
    const Vec3 shown = transit.shown_at(at, realm.voxel_size());
    if (remains != nullptr) return add(Sort::item, shown, bone);
    if (grain != nullptr && grain->material < realm.materials().size()) {
      return add(Sort::item, shown, colour_of(realm.materials()[grain->material].colour));
    }
    const FlavourId flavour = id != nullptr ? *id : FlavourId();
    if (flavours.get<Creature>(flavour) == nullptr) ++others.at(flavour.number);
    constexpr std::array sorts = {Sort::walker, Sort::haze, Sort::item, Sort::item};
    add(sorts.at(static_cast<std::size_t>(mover.kind)), shown, coats.at(flavour.number), 1,
        transit.facing);
  });
  realm.query().each([&](const Position& at, const TileEffect& effect) {
    add(effect.burns ? Sort::fire : Sort::haze, at, effect.burns ? flame_edge : miasma);
  });
  std::ranges::stable_sort(life.marks, {}, &Wildlife::Mark::sort);

  for (const Headcount& species : realm.populations()) {
    life.species.push_back({species.name, species.count, coats.at(species.flavour.number)});
  }
  for (FlavourId id = {1}; id.number < others.size(); ++id.number) {
    if (others[id.number] == 0) continue;
    life.species.push_back({flavours.name(id), others[id.number], coats[id.number]});
  }
  return life;
}

void paint_life(const Wildlife& life, double voxel_size, PaintedMap& map) {
  const double voxel = voxel_size / map.pixel_size;
  for (const Wildlife::Mark& mark : life.marks) {
    const double x = mark.at.x / map.pixel_size;
    const double y = mark.at.z / map.pixel_size;
    if (mark.sort == Sort::plant) paint_plant(map.image, mark, x, y, voxel);
    if (mark.sort == Sort::item) disc(map.image, x, y, voxel * 0.22, mark.colour);
    if (mark.sort == Sort::haze) disc(map.image, x, y, voxel * 0.6, mark.colour, 0.35);
    if (mark.sort == Sort::walker) paint_creature(map.image, mark, x, y, voxel);
    if (mark.sort == Sort::fire) {
      disc(map.image, x, y, std::max(voxel * 0.6, 1.), flame_edge, 0.85);
      disc(map.image, x, y, voxel * 0.3, flame_core);
    }
  }

  constexpr int most_keys = 8;
  for (int keys = 0; const Wildlife::Species& species : life.species) {
    if (species.count == 0 || ++keys > most_keys) continue;
    std::string name = species.name;
    if (name[0] >= 'a' && name[0] <= 'z') name[0] += 'A' - 'a';
    map.keys.push_back({name, {species.colour}, readable(static_cast<double>(species.count))});
  }
  if (std::ranges::count(life.marks, Sort::fire, &Wildlife::Mark::sort) > 0) {
    map.keys.push_back({"Fire", {flame_edge}});
  }
}

}  // namespace corrie
