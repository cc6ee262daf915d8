#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "corrie/error.hpp"
#include "corrie/system.hpp"
#include "ecs/turn.hpp"

namespace corrie {

using detail::Access;
using detail::Turn;

void Turn::refuse(const Definition& used, Access access) const {
  throw Error(fmt::format("system {0} {1} {2}, which is not among its `{1}`",
                          quote(declared->system.name),
                          access == Access::write ? "writes" : "reads", quote(used.name())));
}

std::uint64_t Tick::number() const {
  return turn_->now >> detail::step_bits;
}

double Tick::seconds() const {
  return turn_->visit->seconds;
}

RealmIndex Tick::realm() const {
  return turn_->visit->realm;
}

Dice& Tick::dice() {
  return turn_->dice;
}

const Flavours& Tick::flavours() const {
  return *turn_->visit->flavours;
}

const World& Tick::world() const {
  return *turn_->visit->world;
}

Query Tick::query() {
  return {*turn_->entities, turn_->entities, turn_};
}

bool Tick::alive(Entity entity) const {
  return turn_->entities->alive(entity);
}

Deferred& Tick::later() {
  return turn_->later;
}

const Entities& Tick::reading(const Type& type) const {
  if (turn_->declared->system.guarded) {
    turn_->require(turn_->entities->store().component(type), Access::read);
  }
  return *turn_->entities;
}

void* Tick::write(Entity entity, const Type& type) {
  detail::Store& store = turn_->entities->store();
  const Definition& component = store.component(type);
  turn_->require(component, Access::write);
  return store.write(entity, component, turn_->now);
}

void Tick::send(const Type& type, const void* event) {
  const Definition& kind = turn_->entities->store().event(type);
  turn_->require(kind, Access::write);
  std::vector<Turn::Outbox>& outboxes = turn_->outboxes;
  auto outbox = std::ranges::find(outboxes, &kind, &Turn::Outbox::kind);
  if (outbox == outboxes.end()) outbox = outboxes.insert(outbox, {&kind, AnyVector(kind.type)});
  outbox->events.append(event);
}

std::pair<const void*, std::size_t> Tick::events(const Type& type) const {
  const detail::Store& store = turn_->entities->store();
  const Definition& kind = store.event(type);
  turn_->require(kind, Access::read);
  return store.realms[realm()].events.between(kind, turn_->since, turn_->now);
}

}  // namespace corrie
