// Carries out the orders that change something other than the mover itself.
#include "life/senses.hpp"
#include "life/stages.hpp"

namespace corrie {
namespace {

constexpr double effort_of_leap = 3;  // for each voxel of height

// Whether the target is another that is so near and in view. If so, the mover turns to face it.
bool faces(const Habitat& habitat, Footing& footing, Placed who, Transit& transit, Entity target,
           double range) {
  const std::optional<Int3> at = habitat.voxel_of(target);
  if (!at || target == who.entity || length_of(*at - who.at) > range ||
      !footing.in_view(who.at, *at)) {
    return false;
  }
  const Int3 heading = heading_along(*at - who.at);
  if (heading != Int3{}) transit.facing = {heading};
  return true;
}

class Doer {
 public:
  Doer(LifeTick& tick, Footing& footing, const Plans::Act& act, Plans& plans)
      : tick_(tick), footing_(footing), plans_(plans), who_(act.who), order_(act.order) {}

  void run() {
    if (tick_.ended(who_.entity) || tick_.ended(order_.target)) return;
    switch (order_.deed) {
      case Deed::jump:
        return exert(tick_, who_, effort_of_leap * tick_.get<Mover>(who_.entity)->jump);
      case Deed::take:
        return take();
      case Deed::drop:
        return drop();
      case Deed::attack:
        return strike(tick_, who_.entity, *tick_.weapons[tick_.flavour_of(who_.entity)],
                      order_.target);
      case Deed::eat:
        return eat();
      case Deed::drink:
        return drink();
      case Deed::breed:
        return breed(tick_, who_, order_.target);
      default:
        return;
    }
  }

 private:
  bool can_lift(Entity item) {
    const auto* const mover = tick_.get<Mover>(item);
    const auto* const transit = tick_.get<Transit>(item);
    return mover != nullptr && transit != nullptr && mover->kind >= MoverKind::item &&
           !transit->carrier &&
           load_of(tick_, who_) + mover->mass <= tick_.get<Mover>(who_.entity)->carry;
  }

  void take() {
    Entity item = order_.target;
    std::pair<std::int64_t, std::uint64_t> nearest = {4, 0};
    tick_.crowd.for_each_in(box_round(who_.at, order_.target ? -1 : 1), [&](const Occupant& each) {
      const std::pair distance = {length_squared(each.at - who_.at),
                                  tick_.lot(purpose("take"), each.at)};
      if (distance >= nearest || each.entity == who_.entity || !can_lift(each.entity)) return;
      nearest = distance;
      item = each.entity;
    });
    Transit& own = *tick_.write<Transit>(who_.entity);
    if (!faces(tick_, footing_, who_, own, item, next_to) || !can_lift(item)) return;
    *tick_.write<Transit>(item) = {.carrier = who_.entity};
    if (auto* const velocity = tick_.write<Velocity>(item)) *velocity = {};
    plans_.carried.push_back({item, who_.at});
  }

  void drop() {
    tick_.crowd.for_each_at(who_.at, [&](const Occupant& each) {
      const auto* const transit = tick_.get<Transit>(each.entity);
      if (transit == nullptr || transit->carrier != who_.entity) return;
      if (!order_.target || order_.target == each.entity) *tick_.write<Transit>(each.entity) = {};
    });
  }

  void eat() {
    const Entity food = order_.target;
    const Creature* const kind = tick_.creatures[tick_.flavour_of(who_.entity)];
    auto* const vitals = tick_.write<Vitals>(who_.entity);
    auto* const tissue = tick_.write<Tissue>(who_.entity);
    if (kind == nullptr || vitals == nullptr || tissue == nullptr) return;
    const auto bite = static_cast<Units>(std::min<std::int64_t>(
        {kind->bite, kind->stomach - vitals->stomach, edible(tick_, *kind, food)}));
    if (bite <= 0) return;
    const Tissue mouthful = split(*tick_.write<Tissue>(food), bite);
    *tissue = {tissue->biomass + mouthful.biomass, tissue->water + mouthful.water};
    vitals->stomach += bite;
    if (auto* const growth = tick_.write<Growth>(food)) {
      growth->fruit = std::max(growth->fruit - bite, 0);
    }
    if (tick_.get<Tissue>(food)->biomass > 0) return;
    const Placed eaten = {food, tick_.voxel_of(food).value_or(who_.at)};
    kill_plant(tick_, eaten, DeathCause::attack);
    tick_.dissolve(eaten);
  }

  void drink() {
    const std::optional<Int3> at = water_at_hand(tick_, footing_, who_.at);
    const Creature* const kind = tick_.creatures[tick_.flavour_of(who_.entity)];
    auto* const vitals = tick_.write<Vitals>(who_.entity);
    auto* const tissue = tick_.write<Tissue>(who_.entity);
    if (!at || kind == nullptr || vitals == nullptr || tissue == nullptr) return;
    tick_.absorb(*tissue, *at, kind->water - tissue->water, false);
    vitals->well = {*at};
  }

  LifeTick& tick_;
  Footing& footing_;
  Plans& plans_;
  Placed who_;
  Order order_;
};

}  // namespace

bool aim(const Habitat& habitat, Footing& footing, Placed who, Transit& transit, Order& order) {
  const auto finds = [&](std::optional<Sighting> Perception::*nearest, double range) {
    if (!order.target) {
      const std::optional<Perception> seen =
          perceive(habitat, footing, who.entity, Attention::aiming);
      if (seen) order.target = ((*seen).*nearest).value_or(Sighting()).entity;
    }
    return faces(habitat, footing, who, transit, order.target, range);
  };
  transit.pause = deed_seconds;
  if (order.deed == Deed::eat) return finds(&Perception::food, next_to);
  if (order.deed == Deed::breed && !finds(&Perception::mate, next_to)) order.target = {};
  if (order.deed != Deed::attack) return true;

  const Weapon* const weapon = habitat.weapons[habitat.flavour_of(who.entity)];
  if (weapon == nullptr) return false;
  const bool cooling = transit.cooldown > instant;
  transit.pause = std::min(deed_seconds, cooling ? transit.cooldown : weapon->cooldown);
  if (cooling || !finds(&Perception::prey, weapon->range)) return false;
  transit.cooldown = weapon->cooldown;
  return true;
}

void do_deeds(LifeTick& tick, Plans& plans) {
  std::vector<std::pair<std::uint64_t, std::size_t>> turns;
  turns.reserve(plans.acts.size());
  for (const Plans::Act& act : plans.acts) turns.emplace_back(act.lot, turns.size());
  std::ranges::sort(turns);
  Footing footing = tick.footing();
  for (const auto& [lot, index] : turns) Doer(tick, footing, plans.acts[index], plans).run();
}

}  // namespace corrie
