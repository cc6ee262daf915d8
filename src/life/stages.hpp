// The stages of a tick of life, and what they share. Plans and metabolism run side by side, from
// the old state. What is shared changes on one thread, in an order drawn by lot where that matters.
#pragma once

#include <unordered_set>

#include "life/claims.hpp"
#include "life/habitat.hpp"
#include "life/life.hpp"

namespace corrie {

struct Placed {
  Entity entity;
  Int3 at;
};

// Some of the rows of a chunk.
struct Slice {
  std::size_t begin, end;
};

// What the movers want.
struct Plans {
  struct Move {
    std::uint64_t lot;
    Placed who;
    Int3 to;
    Transit* transit;
    double rate;    // of progress
    double effort;  // zero unless it walks
    Int3 then;
    bool takes_room;
    double head_start;  // seconds by which its last step ended before this tick did
  };
  struct Act {
    std::uint64_t lot;
    Placed who;
    Order order;
  };
  struct Fall {
    Entity entity;
    double damage;
  };

  std::vector<Move> moves;
  std::vector<Move> swaps;  // into a voxel whose holder may change places with it
  std::vector<Act> acts;
  std::vector<Halted> halts;
  std::vector<Fall> falls;
  std::vector<Placed> displaced;  // in solid, or in another's voxel
  std::vector<Placed> carried, flying, settled;
};

class LifeTick : public Habitat {
 public:
  struct Death {
    Entity entity;
    DeathCause cause;
    Entity killer;
  };

  LifeTick(const LivingLand& living_land, Entities& entities, const Flavours& all_flavours,
           Deferred& deferred);

  template <class T>
  T* write(Entity entity) {
    return columns.of<T>().write(store, entity);
  }
  template <class T>
  T* write(ChunkNumber rows, std::size_t begin, std::size_t end) {
    return columns.of<T>().write(store, rows, begin, end);
  }

  // The rows whose turn it is, of a chunk that is gone through once in so many ticks.
  [[nodiscard]] Slice due(std::size_t rows, int ticks) const {
    const std::size_t turn = setting.tick % ticks;
    return {rows * turn / ticks, rows * (turn + 1) / ticks};
  }

  // The seconds that have passed for one whose turn it is. Rows move, so turns are not quite even.
  double reckon(std::int64_t& reckoned, int ticks) const {
    const auto now = static_cast<std::int64_t>(setting.tick) + 1;
    const std::int64_t last = std::exchange(reckoned, now);
    const bool known = last > 0 && last <= now && now - last <= 8 * ticks;
    return seconds * static_cast<double>(known ? now - last : ticks);
  }

  // Takes a voxel for a solid or a gas, unless one has it or has taken it in this tick.
  bool claim(Int3 at) {
    return crowd.holder(at) == nullptr && !claims.asked_for(at) && claims.bid(at, 0);
  }
  // False if it has been ended in this tick already.
  bool end(Entity entity) { return ended_.insert(entity.id()).second; }
  [[nodiscard]] bool ended(Entity entity) const {
    return !ended_.empty() && ended_.contains(entity.id());
  }

  // Transfers, each of which is booked. What a tissue loses is never more than it has.
  void synthesise(Tissue& tissue, std::int64_t biomass);
  void burn(Tissue& tissue, std::int64_t biomass);
  void absorb(Tissue& tissue, Int3 at, std::int64_t wanted, bool from_soil);
  void exhale(Tissue& tissue, Int3 at, std::int64_t amount);
  // Gives up all that is left of its tissue, if it has any, and destroys it.
  void dissolve(Placed what);
  void warm(Int3 at, Energy heat);
  // Books water that has left a tissue, and keeps it for air_breaths() to give to the air.
  void breathe(const Breath& breath);
  void air_breaths();
  // To be called before an edit that adds so much to the terrain's biomass.
  void shift_timber(std::int64_t gain);

  const LivingLand& land;
  detail::Store& store;
  Deferred& later;
  Claims claims;
  std::vector<Death> deaths;  // of movers, which are seen to last
  std::vector<Edit> edits;    // of the terrain, which have yet to be passed on
  bool timber_known = false;  // the accounts have the terrain's biomass right

 private:
  WaterTouch& touch();

  std::optional<WaterTouch> touch_;
  std::vector<Breath> breaths_;
  std::unordered_set<std::uint64_t> ended_;
};

// Moves some biomass, with its share of the water.
inline Tissue split(Tissue& from, std::int64_t biomass) {
  const auto water = static_cast<std::int64_t>(Total{from.water} * biomass /
                                               std::max<std::int64_t>(from.biomass, 1));
  from = {from.biomass - biomass, from.water - water};
  return {biomass, water};
}

// Spawns one of a flavour, with the components given, and tells of it. A plant takes its voxel.
template <class... T>
void give_birth(LifeTick& tick, const Born& born, T... components) {
  tick.later.call([=, &flavours = tick.flavours, &books = tick.land.books,
                   at = voxel_under(tick.terrain(), born.position),
                   realm = tick.later.realm()](Entities& entities) {
    Born event = born;
    const Position position = {born.position};
    const std::array<Entities::Part, sizeof...(T) + 1> parts = {
        {{type_of<Position>().get(), &position}, {type_of<T>().get(), &components}...}};
    flavours.spawn_into(entities, {&event.entity, 1}, realm, born.flavour, parts);
    if (at && entities.get<Growth>(event.entity) != nullptr) {
      books.flora.write().set(*at, event.entity);
    }
    entities.send(event, realm);
  });
}

// In the order in which they run.
void apply_effects(LifeTick& tick);
Plans plan_moves(LifeTick& tick);
void do_deeds(LifeTick& tick, Plans& plans);
void make_moves(LifeTick& tick, Plans& plans);
void metabolise(LifeTick& tick);
void tend_plants(LifeTick& tick, int ticks = 64);  // each is seen to once in so many
void bury_the_dead(LifeTick& tick);
void spread_fire(LifeTick& tick);
void shift_terrain(LifeTick& tick, Plans& plans);

// Readies a mover for a deed, and settles its target, from the old state. Returns whether anything
// is left for do_deeds().
bool aim(const Habitat& habitat, Footing& footing, Placed who, Transit& transit, Order& order);
// Takes health, less what armour stops if it is of a kind.
void wound(LifeTick& tick, const LifeTick::Death& victim, double damage,
           std::optional<Harm> kind = {});
void strike(LifeTick& tick, Entity attacker, const Weapon& weapon, Entity victim);
// Charges a creature for so many voxels of level walking.
void exert(LifeTick& tick, Placed who, double effort);
double load_of(const Habitat& habitat, Placed who);
void breed(LifeTick& tick, Placed mother, Entity mate);
void kill_plant(LifeTick& tick, Placed plant, DeathCause cause);

}  // namespace corrie
