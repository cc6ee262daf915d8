// The commands about realms as a scene writes them, in both directions.
#pragma once

#include "core/reader.hpp"
#include "corrie/commands.hpp"

namespace corrie {

// Without `op`, `realm` and `tick`. Reading them back gives a command of the same effect.
Value realm_keys(const Action& action);
Value grid_keys(const SpatialGrid& grid);
Value bounds_keys(const Bounds& bounds);

// Those that open_realm and a scene's [realms.NAME] share.
Names shared_realm_keys();
// These read what they know, and leave it to the caller to refuse other keys.
OpenRealm read_open_realm(const Reader& table);
SetRealm read_set_realm(const Reader& table);
// Both from the keys `bounds` and `grid` of a table.
void read_space(const Reader& table, std::optional<Bounds>& bounds,
                std::optional<SpatialGrid>& grid);

std::string_view name_of(Edges edges);
std::string_view name_of(RealmState state);
Edges read_edges(const Reader& key);
Int3 read_realm_size(const Reader& key);
// A name, or the number of an id.
std::string read_realm_name(const Reader& key);
// Those from 2^63 up are written as negative numbers.
std::uint64_t read_seed(const Reader& key);
// The keys of [climate], or of [constants].
Names tunable_keys(bool of_climate);
// Its "preset" is left to the caller.
Tune read_tuning(const Reader& table, bool of_climate);
bool is_temperate(const Reader& climate);

}  // namespace corrie
