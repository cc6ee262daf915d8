#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "corrie/error.hpp"
#include "corrie/realm_view.hpp"
#include "corrie/system.hpp"
#include "ecs/sharing.hpp"
#include "ecs/turn.hpp"

namespace corrie {

using detail::Access;
using detail::Sharing;
using detail::Turn;

void Turn::refuse(const Definition& used, Access access) const {
  throw Error(fmt::format("system {0} {1} {2}, which is not among its `{1}`",
                          quote(declared->system.name),
                          access == Access::write ? "writes" : "reads", quote(used.name())));
}

void Sharing::refuse(std::string_view deed, std::string_view remedy) {
  throw Error(fmt::format("system {} {} inside a parallel query; {}",
                          quote(current()->declared->system.name), deed, remedy));
}

std::uint64_t Tick::number() const {
  return turn_->number;
}

std::uint64_t Tick::ticks() const {
  return turn_->ticks;
}

double Tick::seconds() const {
  return turn_->visit->seconds * static_cast<double>(turn_->ticks);
}

RealmIndex Tick::realm() const {
  return turn_->visit->realm.index;
}

Dice& Tick::dice() {
  return turn_->dice;
}

const Flavours& Tick::flavours() const {
  return *turn_->visit->flavours;
}

RealmView Tick::here() const {
  return {world(), turn_->visit->realm};
}

const World& Tick::world() const {
  return *turn_->visit->world;
}

Query Tick::query() {
  return {*turn_->entities, turn_->entities, turn_};
}

bool Tick::alive(Entity entity) const {
  return turn_->entities->holds(realm(), entity);
}

const Space& Tick::space() const {
  if (turn_->space) return *turn_->space;
  throw Error(fmt::format("system {} searches the space, so it must be `spatial`",
                          quote(turn_->declared->system.name)));
}

Deferred& Tick::later() {
  Sharing::forbid(*turn_, "calls later()", "take a corrie::Deferred& as a parameter");
  return turn_->later;
}

void Tick::teleport(Deferred& later, Entity entity, RealmId to,
                    std::optional<Vec3> position) const {
  detail::Host* const host = turn_->visit->host;
  if (!alive(entity)) {
    throw Error(fmt::format("system {} teleports entity {}, which is not in its realm",
                            quote(turn_->declared->system.name), entity.id()));
  }
  host->check_entry(to, position);
  later.call([=](Entities& entities) {
    if (entities.alive(entity)) host->teleport(entity, to.index, position);
  });
}

const Entities& Tick::reading(const Type& type) const {
  if (turn_->declared->system.guarded) {
    turn_->require(store_of(*turn_->entities).component(type), Access::read);
  }
  return *turn_->entities;
}

// A directory covers every realm, and the columns of the others may be changing.
detail::Directory Tick::directory(const Type& type) const {
  const Entities& entities = reading(type);
  if (entities.size(realm()) == entities.size()) return entities.directory(type);
  return {.entities = &entities,
          .type = store_of(entities).component(type).type.get(),
          .realm = realm()};
}

const void* Tick::get(Entity entity, const Type& type) const {
  const Entities& entities = reading(type);
  return alive(entity) ? entities.get(entity, type) : nullptr;
}

void* Tick::write(Entity entity, const Type& type) {
  Sharing::forbid(*turn_, "calls write()", "it can write only through its own parameters");
  detail::Store& store = store_of(*turn_->entities);
  const Definition& component = store.component(type);
  turn_->require(component, Access::write);
  return alive(entity) ? store.write(entity, component, turn_->now) : nullptr;
}

void Tick::send(const Type& type, const void* event) {
  Sharing::forbid(*turn_, "sends an event", "take a corrie::Deferred& and send it there");
  const Definition& kind = store_of(*turn_->entities).event(type);
  turn_->require(kind, Access::write);
  std::vector<Turn::Outbox>& outboxes = turn_->outboxes;
  auto outbox = std::ranges::find(outboxes, &kind, &Turn::Outbox::kind);
  if (outbox == outboxes.end()) outbox = outboxes.insert(outbox, {&kind, AnyVector(kind.type)});
  outbox->events.append(event);
}

void Tick::announce(const Type& type, const void* event) {
  send(type, event);
  const Definition* const kind = &store_of(*turn_->entities).event(type);
  later().call([kind, copy = make_boxed(kind->type, event), from = realm(),
                host = turn_->visit->host](Entities& entities) {
    for (const RealmIndex to : host->listeners(from)) entities.send(*kind->type, copy.get(), to);
  });
}

std::pair<const void*, std::size_t> Tick::events(const Type& type) const {
  const detail::Store& store = store_of(*turn_->entities);
  const Definition& kind = store.event(type);
  turn_->require(kind, Access::read);
  return store.realms[realm()].events.between(kind, turn_->since, turn_->now);
}

}  // namespace corrie
