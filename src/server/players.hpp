// All that a player can do to a world. Whatever is not let through here is refused.
#pragma once

#include "corrie/server.hpp"

namespace corrie::serve {

// Refuses a command by its op alone, before any file that it names is read, and fills in the entity
// where it is left out.
void screen_for_player(Value& command, const std::string& entity);

// Applies it for the player of that entity. No Error names anything that the player cannot see.
Outcome play(Command& command, const std::string& entity, const ServerOptions& options,
             World& world);

}  // namespace corrie::serve
