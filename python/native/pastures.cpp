#include "pastures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/failures.hpp"
#include "corrie/error.hpp"
#include "life/senses.hpp"
#include "voxel/boxes.hpp"
#include "world/state.hpp"

namespace corrie::python {
namespace {

const std::array<Order, 8> orders = {{{Deed::none},
                                      {Deed::step, {compass[0]}},
                                      {Deed::step, {compass[2]}},
                                      {Deed::step, {compass[4]}},
                                      {Deed::step, {compass[6]}},
                                      {Deed::eat},
                                      {Deed::drink},
                                      {Deed::attack}}};

// To put a command into words costs much of a tick, so that is done only for a log.
void give_order(World& world, Entity agent, const Order& order) {
  if (!world.entities().alive(agent)) return;
  if (state_of(world).history.options.enabled) {
    world.apply(Act::from(agent, order));
  } else if (auto* const intent = world.entities().write<Intent>(agent)) {
    intent->order = order;
  }
}

float share_of(double part, double whole) {
  return whole > 0 ? static_cast<float>(std::clamp(part / whole, 0., 1.)) : 1;
}

class VoxelView {
 public:
  VoxelView(const Box& box, std::uint8_t* planes) : box_(box), size_(box.size()), planes_(planes) {}

  // What lies beyond the realm shows as solid.
  void draw_land(const Habitat& habitat) {
    const Box inside = box_.clipped(habitat.terrain().bounds());
    std::fill_n(&cell(Pastures::solid, box_.low), size_.x * size_.y * size_.z, 1);
    GridCursor matter(habitat.terrain().matter());
    for_each_cube(inside, block_side, [&](Int3 /*corner*/, const Box part) {
      const Block block = matter.block(part.low);
      for (Int3 at = part.low; at.x < part.high.x; ++at.x) {
        for (at.y = part.low.y; at.y < part.high.y; ++at.y) {
          std::uint8_t* next = &cell(Pastures::solid, {at.x, at.y, part.low.z});
          for (at.z = part.low.z; at.z < part.high.z; ++at.z) {
            *next++ = mostly_solid(block[word_index(at)]) ? 1 : 0;
          }
        }
      }
    });
    // As a creature finds it: in the voxels where one would stand to drink.
    const auto draw_pool = [&](int x, int z, const Wetness& pool) {
      const int low = std::max((pool.floor + full_voxel / 2 - 1) / full_voxel, box_.low.y);
      const int high = std::min((pool.level + full_voxel / 2) / full_voxel, box_.high.y - 1);
      for (int y = low; y <= high; ++y) cell(Pastures::water, {x, y, z}) = 1;
    };
    WaterCursor(habitat.water)
        .for_each_pool(inside, box_.low.y + size_.y / 2, shallowest_drink, draw_pool);
  }

  void draw_life(const Habitat& habitat, Entity self, const Creature& kind) {
    const Box inside = box_.clipped(habitat.terrain().bounds());
    habitat.flora().for_each_in(inside, [&](const Flora::Rooted& plant) {
      if (edible(habitat, kind, plant.entity) * 4 > kind.bite) cell(Pastures::food, plant.at) = 1;
    });
    habitat.crowd.for_each_in(inside, [&](const Occupant& other) {
      if (other.entity != self) cell(plane_of(habitat, self, kind, other), other.at) = 1;
    });
  }

 private:
  static Pastures::Plane plane_of(const Habitat& habitat, Entity self, const Creature& kind,
                                  const Occupant& other) {
    using Sort = Occupant::Sort;
    if (other.sort == Sort::hazard) return Pastures::threat;
    if (other.sort == Sort::remains && edible(habitat, kind, other.entity) > 0) {
      return Pastures::food;
    }
    const Creature* const theirs = habitat.creatures[other.flavour];
    if (other.sort != Sort::creature || theirs == nullptr) return Pastures::other;
    if (is_in_diet(habitat, *theirs, habitat.flavour_of(self))) return Pastures::threat;
    return is_in_diet(habitat, kind, other.flavour) ? Pastures::prey : Pastures::other;
  }

  std::uint8_t& cell(Pastures::Plane plane, Int3 at) {
    const Int3 offset = at - box_.low;
    return planes_[((plane * size_.x + offset.x) * size_.y + offset.y) * size_.z + offset.z];
  }

  Box box_;
  Int3 size_;
  std::uint8_t* planes_;
};

}  // namespace

Pastures::Pastures(std::vector<World> levels, std::vector<Command> arrivals, std::size_t count,
                   Int3 reach, int threads)
    : levels_(std::move(levels)),
      arrivals_(std::move(arrivals)),
      reach_(reach),
      jobs_(threads),
      episodes_(count) {
  constexpr int furthest = 32;
  if (!Box{{}, {furthest + 1, furthest + 1, furthest + 1}}.contains(reach)) {
    throw Error(fmt::format("a view reaches from 0 to {} voxels each way", furthest));
  }
  if (levels_.empty()) throw Error("an environment needs at least one level");
  agents_each_ = begin(0).agents.size();
}

std::size_t Pastures::view_bytes() const {
  const Int3 size = view_size();
  return std::size_t{plane_count} * size.x * size.y * size.z;
}

Pastures::Episode Pastures::begin(std::uint64_t seed) const {
  Episode episode = {levels_[seed % levels_.size()].fork()};
  episode.world.reseed(seed);
  for (const Command& arrival : arrivals_) {
    const Outcome outcome = episode.world.apply(arrival);
    episode.agents.insert(episode.agents.end(), outcome.entities.begin(), outcome.entities.end());
  }
  return episode;
}

const Pastures::Episode& Pastures::begun(std::size_t index) const {
  if (!episodes_.at(index)) throw Error("the environment has not begun; call reset() first");
  return *episodes_[index];
}

void Pastures::step(std::span<const std::int64_t> seeds, std::span<const std::int64_t> actions,
                    std::span<std::uint8_t> views, std::span<Gauges> gauges) {
  if (seeds.size() != count() || actions.size() != count() * agents_each_) {
    throw Error(
        fmt::format("a step takes {} actions, not {}", count() * agents_each_, actions.size()));
  }
  for (std::size_t index = 0; index < count(); ++index) {
    if (seeds[index] < 0) static_cast<void>(begun(index));
  }
  for (const std::int64_t action : actions) {
    if (action < 0 || action >= std::ssize(orders)) {
      throw Error(fmt::format("there is no action {}", action));
    }
  }
  constexpr std::size_t few = 16;
  const std::exception_ptr failure = first_failure(jobs_, count(), few, [&](std::size_t index) {
    const std::size_t first = index * agents_each_;
    if (seeds[index] >= 0) episodes_[index] = begin(static_cast<std::uint64_t>(seeds[index]));
    Episode& episode = *episodes_[index];
    if (episode.agents.size() != agents_each_) throw Error("every level must have as many agents");
    if (seeds[index] == go_on) {
      for (std::size_t agent = 0; agent < agents_each_; ++agent) {
        give_order(episode.world, episode.agents[agent], orders[actions[first + agent]]);
      }
      episode.world.step();
    }
    observe(episode, views.data() + first * view_bytes(), gauges.data() + first);
  });
  if (failure) std::rethrow_exception(failure);
}

void Pastures::observe(const Episode& episode, std::uint8_t* views, Gauges* gauges) const {
  const WorldState& state = state_of(episode.world);
  const Realm& realm = *state.realms[main_realm.index].realm;
  const Entities& entities = state.population.entities;
  std::optional<LifeBooks> made;  // a world that has just been loaded has yet to index its plants
  if (realm.life() == nullptr || !realm.life()->flora) {
    std::vector<Entity> crowded_out;
    made.emplace().flora =
        make_page<Flora>(LifeColumns(entities, main_realm.index), realm.terrain(), crowded_out);
  }
  const Habitat habitat(entities, main_realm.index, state.population.flavours,
                        realm.setting(state.jobs), realm.water().cycle(),
                        made ? *made : *realm.life());
  for (std::size_t index = 0; index < agents_each_; ++index) {
    const Entity agent = episode.agents[index];
    const std::optional<Int3> at = habitat.voxel_of(agent);
    const Creature* const kind = habitat.creatures[habitat.flavour_of(agent)];
    const auto* const health = habitat.get<Health>(agent);
    const auto* const tissue = habitat.get<Tissue>(agent);
    const auto* const vitals = habitat.get<Vitals>(agent);
    if (!at || kind == nullptr || health == nullptr || tissue == nullptr || vitals == nullptr) {
      continue;
    }
    gauges[index] = {
        .alive = 1,
        .health = share_of(health->current, health->max),
        .energy = share_of(static_cast<double>(energy_of(*kind, *tissue, *vitals)), kind->reserve),
        .stomach = share_of(vitals->stomach, kind->stomach),
        .water = share_of(static_cast<double>(tissue->water), kind->water),
        .light = share_of(habitat.light_at(*at), 1)};
    VoxelView view({*at - reach_, *at + reach_ + Int3{1, 1, 1}}, views + index * view_bytes());
    view.draw_land(habitat);
    view.draw_life(habitat, agent, *kind);
  }
}

}  // namespace corrie::python
