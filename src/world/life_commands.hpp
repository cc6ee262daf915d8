// The commands about movers, life, effects and fire. To the schedule they are commands about
// entities, which it holds as their keys.
#pragma once

#include "core/reader.hpp"
#include "world/state.hpp"

namespace corrie {

// Each reads the keys of the op of its name. A move in a direction, and an attack, are acts.
Action read_move(const Reader& table);
Action read_act(const Reader& table);
Action read_attack(const Reader& table);
Action read_effect(const Reader& table);
Action read_ignite(const Reader& table);
Action read_scatter(const Reader& table);
Action read_fling(const Reader& table);

// The keys that read back as the same action.
Value life_keys(const Action& action);

Outcome carry_out_life(const Schedule::Entry& entry, RealmIndex realm, WorldState& state);

}  // namespace corrie
