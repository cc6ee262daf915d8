#include "world/own_commands.hpp"

#include <fmt/format.h>

#include "core/reader.hpp"
#include "world/state.hpp"

namespace corrie {

void World::define_command(std::string name, OwnCommand run) {
  if (name.empty() || !run) throw Error("a command needs a name and a function");
  if (state_->own_commands.contains(name)) {
    throw Error(fmt::format("there is a command named {} already", quote(name)));
  }
  state_->own_commands.emplace(std::move(name), std::move(run));
}

void require_defined(const OwnCommands& defined, const Call& call, const SourcePlace& place) {
  if (defined.contains(call.name)) return;
  Names names;
  for (const auto& command : defined) names.emplace_back(command.first);
  fail_at(place, fmt::format("call names {}, and this program defines no such command{}",
                             quote(call.name), suggestion(call.name, names)));
}

void carry_out(World& world, const Call& call, const std::string& realm, const SourcePlace& place) {
  const World before = world;
  try {
    state_of(before).own_commands.at(call.name)(world, call.values, realm);
  } catch (const Error& error) {
    state_of(world) = state_of(before);
    fail_at(place, fmt::format("in {}, {}", call.name, error.what()));
  } catch (...) {
    state_of(world) = state_of(before);
    throw;
  }
}

}  // namespace corrie
