// Grants the movers' plans. No one gets a voxel that another held as the tick began, unless the two
// change places, and of those who want the same free one, it goes to the lowest lot.
#include "life/senses.hpp"
#include "life/stages.hpp"

namespace corrie {
namespace {

// The winners are found first, so that the moves can be made in the order of their rows.
std::vector<bool> draw_lots(LifeTick& tick, const std::vector<Plans::Move>& moves) {
  std::vector<bool> won(moves.size());
  for (std::size_t index = 0; index < moves.size(); ++index) {
    const Plans::Move& move = moves[index];
    if (!move.takes_room) won[index] = true;
    if (move.takes_room && !tick.ended(move.who.entity)) tick.claims.bid(move.to, move.lot);
  }
  for (std::size_t index = 0; index < moves.size(); ++index) {
    if (!won[index]) won[index] = tick.claims.won(moves[index].to, moves[index].lot);
  }
  return won;
}

void make(LifeTick& tick, const Plans::Move& move) {
  const Int3 step = move.to - move.who.at;
  *tick.write<Position>(move.who.entity) = middle_of(tick.terrain(), move.to);
  Transit& transit = *move.transit;
  transit.step = {step};
  transit.progress = std::min(move.head_start * move.rate, 1.);
  transit.rate = move.rate;
  transit.walking = move.effort > 0;
  transit.then = {move.then};
  if (heading_along(step) != Int3{}) transit.facing = {heading_along(step)};
  if (transit.drift != Vec3{}) {
    transit.drift = transit.drift - Vec3{1. * step.x, 1. * step.y, 1. * step.z};
  }
  if (transit.walking) exert(tick, move.who, move.effort);
}

// Whether it is still where it was as the tick began.
bool stays(const LifeTick& tick, Placed who) {
  return !tick.ended(who.entity) && tick.voxel_of(who.entity) == who.at;
}

bool is_bound_for(const LifeTick& tick, Placed who, Int3 to) {
  const auto* const intent = tick.get<Intent>(who.entity);
  if (intent == nullptr || tick.get<Transit>(who.entity)->walking) return false;
  std::span<const Spot> route = intent->route;
  if (!route.empty() && route.back() == who.at) route = route.first(route.size() - 1);
  return !route.empty() && route.back() == to;
}

// Two whose routes meet head on squeeze past each other, and a gas gives way to what falls.
void change_places(LifeTick& tick, const Plans::Move& move) {
  const Occupant& holder = *tick.crowd.holder(move.to);
  const Placed other = {holder.entity, holder.at};
  auto* const transit = tick.write<Transit>(other.entity);
  if (transit == nullptr || !stays(tick, move.who) || !stays(tick, other)) return;
  if (move.effort > 0 && !is_bound_for(tick, other, move.who.at)) return;
  move.transit->pause = transit->pause = 0;
  make(tick, move);
  make(tick, {.who = other,
              .to = move.who.at,
              .transit = transit,
              .rate = move.rate,
              .effort = move.effort});
}

// The nearest voxel, by steps through faces, that it can have. It then has it.
std::optional<Int3> claim_nearest(LifeTick& tick, Footing& footing, Placed who,
                                  bool through_solid) {
  const bool takes_room = tick.get<Mover>(who.entity)->kind <= MoverKind::gas;
  const bool is_grain = tick.get<Grain>(who.entity) != nullptr;
  const auto takes = [&](Int3 at) {
    return (is_grain ? footing.empty(at) : footing.open(at)) && (!takes_room || tick.claim(at));
  };
  std::array<Int3, 6> faces = {compass[0], compass[2], compass[4], compass[6], upward, {0, -1, 0}};
  std::rotate(faces.begin(), faces.begin() + tick.lot(purpose("room"), who.at) % 4,
              faces.begin() + 4);

  constexpr std::size_t most_searched = 4096;
  std::vector<Int3> queue = {who.at};
  std::unordered_set<std::uint64_t> seen = {key_of(who.at)};
  for (std::size_t next = 0; next < queue.size() && queue.size() < most_searched; ++next) {
    for (const Int3 face : faces) {
      const Int3 at = queue[next] + face;
      if (!(through_solid ? footing.inside(at) : footing.open(at))) continue;
      if (!seen.insert(key_of(at)).second) continue;
      if (takes(at)) return at;
      queue.push_back(at);
    }
  }
  for (Int3 at = who.at + upward; through_solid && footing.inside(at); ++at.y) {
    if (takes(at)) return at;
  }
  return std::nullopt;
}

// Empties a voxel of those that cannot be in it. If one can stay, it is chosen by lot.
void clear_voxel(LifeTick& tick, Footing& footing, Int3 at, std::span<const Placed> displaced) {
  std::vector<Placed> leaving;
  std::vector<Placed> rivals;
  tick.crowd.for_each_at(at, [&](const Occupant& each) {
    const Placed who = {each.entity, at};
    if (each.is_tile() || !stays(tick, who)) return;
    const bool fits =
        tick.get<Grain>(each.entity) != nullptr ? footing.empty(at) : footing.open(at);
    if (fits && each.takes_room()) rivals.push_back(who);
    if (!fits && std::ranges::count(displaced, each.entity, &Placed::entity) > 0) {
      leaving.push_back(who);
    }
  });
  if (!rivals.empty()) {
    const std::uint64_t keeper = tick.lot(purpose("keep"), at) % rivals.size();
    std::rotate(rivals.begin(), rivals.begin() + keeper, rivals.end());
    leaving.insert(leaving.end(), rivals.begin() + 1, rivals.end());
  }
  for (const Placed who : leaving) {
    std::optional<Int3> room = claim_nearest(tick, footing, who, false);
    if (!room) room = claim_nearest(tick, footing, who, true);
    if (room) *tick.write<Position>(who.entity) = middle_of(tick.terrain(), *room);
  }
}

void find_room(LifeTick& tick, std::vector<Placed>& displaced) {
  Footing footing = tick.footing();
  std::ranges::stable_sort(displaced, {}, [&](Placed who) {
    return std::pair(tick.lot(purpose("room"), who.at), who.at);
  });
  for (auto first = displaced.begin(); first != displaced.end();) {
    const auto last =
        std::find_if(first, displaced.end(), [&](Placed who) { return who.at != first->at; });
    clear_voxel(tick, footing, first->at, {first, last});
    first = last;
  }
}

void follow_carrier(LifeTick& tick, Entity item) {
  Transit& transit = *tick.write<Transit>(item);
  const auto* const position = tick.get<Position>(transit.carrier);
  const auto* const carrier = tick.get<Transit>(transit.carrier);
  if (position == nullptr || carrier == nullptr || tick.get<Mover>(item)->kind < MoverKind::item) {
    transit.carrier = {};
    return;
  }
  transit.step = carrier->step;
  transit.progress = carrier->progress;
  transit.rate = carrier->rate;
  if (const Position there = *position; there != *tick.get<Position>(item)) {
    *tick.write<Position>(item) = there;
  }
}

// It strikes in the voxel that it has and in the one that it enters, so it passes through no one.
void strike_in_flight(LifeTick& tick, Placed missile) {
  const Weapon* const weapon = tick.weapons[tick.flavour_of(missile.entity)];
  const Occupant* const victim = tick.crowd.holder(missile.at);
  if (weapon == nullptr || victim == nullptr || !victim->is_solid() || tick.ended(missile.entity))
    return;
  strike(tick, missile.entity, *weapon, victim->entity);
  tick.dissolve(missile);
}

}  // namespace

void exert(LifeTick& tick, Placed who, double effort) {
  auto* const vitals = tick.write<Vitals>(who.entity);
  if (vitals == nullptr) return;
  const Mover& mover = *tick.get<Mover>(who.entity);
  const double mass = mover.mass + (mover.carry > 0 ? load_of(tick, who) : 0);
  vitals->exertion +=
      tick.setting.constants.movement_cost * full_voxel * mass * effort * tick.setting.voxel_size;
}

double load_of(const Habitat& habitat, Placed who) {
  double mass = 0;
  habitat.crowd.for_each_at(who.at, [&](const Occupant& each) {
    const auto* const transit = habitat.get<Transit>(each.entity);
    if (each.is_tile() || transit == nullptr || transit->carrier != who.entity) return;
    mass += habitat.get<Mover>(each.entity)->mass;
  });
  return mass;
}

void make_moves(LifeTick& tick, Plans& plans) {
  for (const Placed missile : plans.flying) strike_in_flight(tick, missile);
  for (const auto [entity, damage] : plans.falls) {
    wound(tick, {entity, DeathCause::fall}, damage, Harm::blunt);
  }
  const std::vector<bool> won = draw_lots(tick, plans.moves);
  for (std::size_t index = 0; index < won.size(); ++index) {
    const Plans::Move& move = plans.moves[index];
    if (won[index] && !move.transit->carrier) make(tick, move);
  }
  std::ranges::stable_sort(plans.swaps, {}, &Plans::Move::lot);
  for (const Plans::Move& move : plans.swaps) change_places(tick, move);
  find_room(tick, plans.displaced);
  for (const Halted& halt : plans.halts) tick.later.send(halt);
  for (const Placed item : plans.carried) follow_carrier(tick, item.entity);
}

}  // namespace corrie
