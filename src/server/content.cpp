#include "server/content.hpp"

#include "client/land_keys.hpp"
#include "core/binary.hpp"
#include "flavour/catalogue.hpp"
#include "world/state.hpp"

namespace corrie::serve {
namespace {

template <class T>
bool take_if_other(Page<T>& kept, const Page<T>& present) {
  return !std::exchange(kept, present).shares_with(present);
}

}  // namespace

void renew(net::Bytes& kept, std::string text) {
  if (!kept || *kept != text) kept = std::make_shared<const std::string>(std::move(text));
}

void Content::update(const World& world) {
  const detail::Store& store = store_of(world.entities());
  if (take_if_other(schema_, store.schema)) renew(types, to_json(wire::type_keys(*schema_)));
  if (!flavours || &catalogue_of(catalogue_) != &catalogue_of(world.flavours())) {
    catalogue_ = world.flavours();
    renew(flavours, to_json(catalogue_.to_value()));
  }
  // The other notes are not for sessions.
  if (take_if_other(notes_, state_of(world).notes)) {
    std::string bytes;
    if (const Value* const all = notes_->find("models")) encode(*all, bytes);
    renew(models, std::move(bytes));
  }
  if (take_if_other(names_, store.names)) ++namings_;
  Hasher hasher;
  for (const std::uint32_t id : store.sparse_ids) store.sparse[id].hash_into(hasher.add(id));
  loose_parts = hasher.add(namings_).result();
}

}  // namespace corrie::serve
