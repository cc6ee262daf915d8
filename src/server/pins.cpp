#include "server/pins.hpp"

#include "server/batch.hpp"
#include "world/realm_keys.hpp"
#include "world/realms.hpp"

namespace corrie::serve {
namespace {

constexpr std::string_view pins_note = "session_pins";

}  // namespace

Pins::Pins(const World& world) {
  const Value* const note = world.notes().find(pins_note);
  if (note == nullptr) return;
  for (const Reader& item : Reader(*note, "the pins of sessions").items()) {
    if (const auto id = realm_id_in(read_realm_name(item))) held_.push_back(*id);
  }
}

// A realm that has a pin of its own gets no other, so to watch it leaves the hash as it is.
bool Pins::keep(const std::vector<RealmId>& wanted, World& world) {
  const auto pins = [&](RealmId id) { return world.has_realm(id) ? world.realm(id).pins() : 0; };
  bool changed = 0 < std::erase_if(held_, [&](RealmId id) {
                   if (pins(id) == 0) return true;
                   if (std::ranges::binary_search(wanted, number_of(id), {}, number_of))
                     return false;
                   world.apply(id, Unpin{});
                   return true;
                 });
  for (const RealmId id : wanted) {
    if (!world.has_realm(id) || pins(id) > 0) continue;
    world.apply(id, Pin{});
    held_.push_back(id);
    changed = true;
  }
  if (!changed) return false;
  Value::Array numbers;
  for (const RealmId id : held_) numbers.emplace_back(number_of(id));
  world.set_note(pins_note, std::move(numbers));
  return true;
}

}  // namespace corrie::serve
