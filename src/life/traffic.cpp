// Grants the movers' plans. No one gets a voxel that another held as the tick began, and of those
// who want the same free one, it goes to the lowest lot.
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
  transit.progress = 0;
  transit.rate = move.rate;
  transit.walking = move.effort > 0;
  transit.then = {move.then};
  if (heading_along(step) != Int3{}) transit.facing = {heading_along(step)};
  if (transit.drift != Vec3{}) {
    transit.drift = transit.drift - Vec3{1. * step.x, 1. * step.y, 1. * step.z};
  }
  if (transit.walking) exert(tick, move.who, move.effort);
}

// Beside it if it can, else above it, else in the nearest column with room. With none, it stays.
void find_room(LifeTick& tick, Footing& footing, Placed who) {
  const MoverKind kind = tick.get<Mover>(who.entity)->kind;
  const bool takes_room = kind == MoverKind::solid || kind == MoverKind::gas;
  const bool is_grain = tick.get<Grain>(who.entity) != nullptr;
  const auto try_column = [&](Int3 at) {
    for (; footing.inside(at); ++at.y) {
      const bool passable = is_grain ? footing.empty(at) : footing.open(at);
      if (!passable && footing.open(who.at)) return false;  // never through a roof
      if (!passable || (takes_room && !tick.claim(at))) continue;
      *tick.write<Position>(who.entity) = middle_of(tick.terrain(), at);
      return true;
    }
    return false;
  };
  const std::uint64_t first = tick.lot(purpose("room"), who.at) % compass.size();
  for (std::size_t point = 0; footing.open(who.at) && point < compass.size(); ++point) {
    const Int3 beside = who.at + compass[(first + point) % compass.size()];
    if (!footing.empty(beside) || !tick.claim(beside)) continue;
    *tick.write<Position>(who.entity) = middle_of(tick.terrain(), beside);
    return;
  }
  if (try_column(who.at)) return;
  constexpr int furthest = 16;
  for (int reach = 1; reach <= furthest; ++reach) {
    for (std::size_t point = 0; point < compass.size(); ++point) {
      const Int3 heading = compass[(first + point) % compass.size()];
      if (try_column(who.at + Int3{heading.x * reach, 0, heading.z * reach})) return;
    }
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

// It may strike in the voxel that it is about to leave, so that it passes through no one.
void strike_in_flight(LifeTick& tick, Placed missile) {
  const Weapon* const weapon = tick.weapons[tick.flavour_of(missile.entity)];
  const Occupant* const victim = tick.crowd.holder(missile.at);
  const bool launched = tick.get<Transit>(missile.entity)->step != Int3{};
  if (weapon == nullptr || victim == nullptr || !victim->is_solid() || !launched) return;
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
    wound(tick, {entity, Cause::fall}, damage, Harm::blunt);
  }
  const std::vector<bool> won = draw_lots(tick, plans.moves);
  for (std::size_t index = 0; index < won.size(); ++index) {
    const Plans::Move& move = plans.moves[index];
    if (won[index] && !move.transit->carrier) make(tick, move);
  }
  Footing footing = tick.footing();
  for (const Placed who : plans.displaced) find_room(tick, footing, who);
  for (const Placed item : plans.carried) follow_carrier(tick, item.entity);
}

}  // namespace corrie
