// Where bodies meet the rest of a world: in its tick, and in its commands.
#pragma once

#include <span>

#include "world/state.hpp"

namespace corrie {

// Makes the bodies of those realms agree with their entities. Costs nothing in a world with none.
void follow_bodies(WorldState& state, std::span<const RealmIndex> realms);

// The same for one entity, which may have gone.
void follow_entity(WorldState& state, RealmIndex index, Entity entity);

// Moves them through the ticks that each realm is owed by that one.
void move_bodies(WorldState& state, std::span<const RealmIndex> realms, std::uint64_t tick);

// Carries out a command by `work`, and lets the bodies follow it. An Error changes nothing.
Outcome with_bodies(WorldState& state, const Schedule::Entry& entry, RealmIndex realm,
                    FunctionRef<Outcome()> work);

// A realm has been made a copy of another: its bodies now belong to the copies of the entities.
void copy_bodies(WorldState& state, RealmIndex from, RealmIndex to, std::span<const Entity> copies);

// Adds the impulse to the entity's velocity.
void push(Entities& entities, Entity entity, const Reader& impulse);

}  // namespace corrie
