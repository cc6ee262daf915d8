// Active terrain: a voxel that is flung or has lost its support leaves storage as an entity, moves
// as any solid mover does, and goes back when it is at rest.
#include <map>
#include <tuple>

#include "life/stages.hpp"

namespace corrie {
namespace {

void find_in_block(const Terrain& terrain, GridCursor& matter, const Box& part,
                   std::vector<Int3>& found) {
  const auto is_loose = [&](Word word) { return terrain.materials()[material_in(word)].loose; };
  const Block block = matter.block(part.low);
  if (block.uniform() && !is_loose(block.tile)) return;
  for_each_cube(part, 1, [&](Int3 at, const Box& /*voxel*/) {
    if (is_loose(block[word_index(at)]) && at.y > 0 && matter[at - upward] == 0) {
      found.push_back(at);
    }
  });
}

// It waits while a mover is in its voxel, as one can be in a voxel that is partly solid.
void lift(LifeTick& tick, const Loosened& voxel) {
  const Int3 at = voxel.at;
  if (!tick.claim(at)) return tick.land.books.loosened.push_back(voxel);
  Terrain& terrain = tick.land.terrain;
  const auto whole = [&](Layer layer) { return static_cast<std::int32_t>(terrain.get(layer, at)); };
  constexpr double least_mass = 1e-9;
  const Mover mover = {.mass = std::max(terrain.get(Layer::mass, at), least_mass),
                       .speed = 0,
                       .min_speed = terrain.get(Layer::min_speed, at),
                       .max_speed = terrain.get(Layer::max_speed, at),
                       .swim = 0};
  const Grain grain = {static_cast<MaterialId>(whole(Layer::material)), whole(Layer::solid),
                       whole(Layer::flags),
                       static_cast<float>(terrain.get(Layer::load_capacity, at)),
                       std::clamp(WaterCursor(tick.water).kelvin(at), 0., 1000.)};
  const auto spawn = [&](auto... more) {
    tick.later.spawn(middle_of(terrain, at), Velocity{voxel.velocity}, Transit(), mover, grain,
                     more...);
  };
  const Tissue tissue = {whole(Layer::biomass)};
  tissue.biomass > 0 ? spawn(tissue) : spawn();
  tick.shift_timber(-tissue.biomass);
  tick.edits.push_back(terrain.fill(box_of(at), material::air));
}

// What is loose above it goes with it.
void lift_loosened(LifeTick& tick, const Loosened& voxel) {
  const Terrain& terrain = tick.terrain();
  if (!is_resident(terrain, voxel.at)) return tick.land.books.loosened.push_back(voxel);
  const auto falls = [&](Int3 at) {
    return terrain.bounds().contains(at) && at.y > 0 && terrain.matter().get(at - upward) == 0 &&
           terrain.materials()[material_in(terrain.matter().get(at))].loose;
  };
  if (voxel.flung != 0 ? terrain.matter().get(voxel.at) == 0 : !falls(voxel.at)) return;
  lift(tick, voxel);
  if (voxel.flung != 0) return;
  for (Int3 at = voxel.at + upward; falls(at); ++at.y) lift(tick, {at});
}

void lay_down(LifeTick& tick, Placed placed) {
  Terrain& terrain = tick.land.terrain;
  const Grain& grain = *tick.get<Grain>(placed.entity);
  const Mover& mover = *tick.get<Mover>(placed.entity);
  const VoxelFlags flags = VoxelFlags::unpack(grain.flags);
  Units biomass = 0;
  if (auto* const tissue = tick.write<Tissue>(placed.entity)) {
    biomass = static_cast<Units>(std::min<std::int64_t>(tissue->biomass, full_voxel));
    tissue->biomass -= biomass;
  }
  const auto covered = static_cast<Units>(terrain.get(Layer::biomass, placed.at));
  tick.shift_timber(biomass - covered);
  tick.land.books.accounts.biomass_removed += covered;
  const bool known = grain.material < terrain.materials().size();
  tick.edits.push_back(
      terrain.fill(box_of(placed.at), known ? grain.material : material::sand, grain.solid));
  terrain.set({.region = box_of(placed.at),
               .biomass = biomass,
               .mass = static_cast<float>(mover.mass),
               .min_speed = static_cast<float>(mover.min_speed),
               .max_speed = static_cast<float>(mover.max_speed),
               .load_capacity = grain.load_capacity,
               .direction = std::min(flags.direction, Direction::north),
               .stackable = flags.stackable,
               .state = std::min(flags.state, MatterState::solid),
               .gradient = std::min(flags.gradient, Direction::north)});
  tick.dissolve(placed);
}

// The water refits whole tiles, so it is told once of each.
void pass_edits_on(LifeTick& tick) {
  std::map<StackKey, Edit> merged;
  for (const Edit& edit : tick.edits) {
    if (edit.changed > 0) merged[StackKey::of(edit.bounds.low)].include(edit);
  }
  for (const auto& [key, edit] : merged) tick.land.pass_on(edit);
}

}  // namespace

// Stacks that share a page give the same answer, so a vast, even edit is looked at once.
std::vector<Loosened> find_loosened(const Terrain& terrain, const Box& edited) {
  const Box box = terrain.bounds().clipped({edited.low, edited.high + upward});
  std::map<std::tuple<const Stack*, Int3, Int3>, bool> is_firm;
  std::vector<Int3> found;
  GridCursor matter(terrain.matter());
  for (const StackKey key : terrain.matter().stacks_in(box)) {
    const Stack* const stack = terrain.matter().stack(key);
    Box part = key.clip(box);
    part.high.y = std::min(part.high.y, stack->height());
    bool& firm = is_firm[{stack, part.low - key.corner(), part.high - key.corner()}];
    if (firm) continue;
    const std::size_t before = found.size();
    for_each_cube(part, block_side, [&](Int3 /*corner*/, const Box& within) {
      find_in_block(terrain, matter, within, found);
    });
    firm = found.size() == before;
  }
  std::vector<Loosened> loosened;
  loosened.reserve(found.size());
  for (const Int3 at : found) loosened.push_back({at});
  return loosened;
}

void shift_terrain(LifeTick& tick, Plans& plans) {
  std::erase_if(plans.settled, [&](Placed grain) { return tick.ended(grain.entity); });
  for (const Placed grain : plans.settled) lay_down(tick, grain);
  for (const Loosened& voxel : std::exchange(tick.land.books.loosened, {})) {
    lift_loosened(tick, voxel);
  }
  if (tick.timber_known) tick.land.books.accounts.timber_hash = tick.terrain().biomass_hash();
  pass_edits_on(tick);
  // Solid that is laid down takes the temperature that it finds, so it brings the difference.
  for (const auto [entity, at] : plans.settled) {
    const Grain& grain = *tick.get<Grain>(entity);
    const double excess = grain.heat - WaterCursor(tick.water).kelvin(at);
    tick.warm(at,
              round_energy(excess * warmth_per_kelvin * solid_capacity * grain.solid / full_voxel));
  }
}

}  // namespace corrie
