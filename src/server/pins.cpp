#include "server/pins.hpp"

#include "server/batch.hpp"
#include "world/realm_keys.hpp"
#include "world/realms.hpp"

namespace corrie::serve {
namespace {

constexpr std::string_view pins_note = "session_pins";
constexpr std::uint64_t grace = 20;  // ticks, so that one who comes and goes does not fill the log

}  // namespace

Pins::Pins(const World& world) {
  const Value* const note = world.notes().find(pins_note);
  if (note == nullptr) return;
  for (const Reader& item : Reader(*note, "the pins of sessions").items()) {
    if (const auto id = realm_id_in(read_realm_name(item))) held_[number_of(*id)] = {*id};
  }
}

// A realm that has a pin of its own gets no other, so to watch it leaves the hash as it is.
void Pins::keep(const std::vector<RealmId>& wanted, World& world) {
  bool pinned = false;
  for (const RealmId id : wanted) {
    if (!world.has_realm(id)) continue;
    const bool needed = world.realm(id).pins() == 0;
    if (needed) world.apply(id, Pin{});
    if (needed || held_.contains(number_of(id))) held_[number_of(id)] = {id, world.tick()};
    pinned = pinned || needed;
  }
  if (pinned) note(world);
  release(world, grace);
}

// A pin that an admin has taken away is forgotten.
void Pins::release(World& world, std::uint64_t unwanted_for) {
  const std::size_t released = std::erase_if(held_, [&](const auto& entry) {
    const auto [realm, wanted_at] = entry.second;
    if (!world.has_realm(realm) || world.realm(realm).pins() == 0) return true;
    if (world.tick() - wanted_at < unwanted_for) return false;
    world.apply(realm, Unpin{});
    return true;
  });
  if (released > 0) note(world);
}

void Pins::note(World& world) const {
  Value::Array numbers;
  for (const auto& [number, held] : held_) numbers.emplace_back(number);
  world.set_note(pins_note, std::move(numbers));
}

}  // namespace corrie::serve
