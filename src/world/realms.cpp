#include "world/realms.hpp"

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <utility>

#include "corrie/error.hpp"
#include "ecs/store.hpp"

namespace corrie {
namespace {

// A slot that reaches it is never used again. An id then fits a double, as an entity's does.
constexpr std::uint32_t spent_generation = 1U << Entity::generation_bits;

std::string name_from(RealmId id) {
  return fmt::format("#{}", std::uint64_t{id.generation} << 32 | id.index);
}

std::size_t& count_of(RealmCounts& counts, RealmState state) {
  constexpr std::array members = {&RealmCounts::active, &RealmCounts::simulated,
                                  &RealmCounts::dormant, &RealmCounts::closing};
  return counts.*members.at(static_cast<std::size_t>(state));
}

detail::RealmRecord& record_of(Entities& entities, RealmIndex index) {
  store_of(entities).tables.hashes().forget(index);
  std::vector<detail::RealmRecord>& records = store_of(entities).realms;
  if (index >= records.size()) records.resize(std::size_t{index} + 1);
  return records[index];
}

}  // namespace

std::optional<RealmId> realm_id_in(std::string_view name) {
  if (!name.starts_with('#')) return std::nullopt;
  std::uint64_t number = 0;
  const char* const end = name.data() + name.size();
  const auto result = std::from_chars(name.data() + 1, end, number);
  if (result.ec != std::errc() || result.ptr != end) return std::nullopt;
  return RealmId{static_cast<RealmIndex>(number), static_cast<std::uint32_t>(number >> 32)};
}

std::uint64_t ticks_run(const Entities& entities) {
  return store_of(entities).tick() - 1;
}

Realms::Realms(std::vector<RealmSlot> slots, Entities& entities) {
  for (RealmSlot& slot : slots) append(std::move(slot));
  if (!has(main_realm)) throw Error("the catalogue of realms lacks main");
  for (RealmIndex index = 0; index < store_of(entities).tables.realm_count(); ++index) {
    if (store_of(entities).tables.in(index).empty()) continue;
    if (index < slot_count() && (*this)[index].in_use()) continue;
    throw Error(
        fmt::format("entities are in a realm at index {}, which the catalogue lacks", index));
  }
  for (RealmIndex index = 0; index < slot_count(); ++index) check_slot(index);
  for (RealmIndex index = 0; index < slot_count(); ++index) {
    if ((*this)[index].in_use()) {
      enrol(index);
      enlist(index, entities);
    } else if ((*this)[index].generation < spent_generation) {
      roll_.write().free.insert(index);
    }
  }
  store_of(entities).catalogued = true;
}

RealmIndex Realms::slot_count() const {
  if (shelves_.empty()) return 0;
  return static_cast<RealmIndex>((shelves_.size() - 1) * shelf_slots +
                                 shelves_.back()->slots.size());
}

bool Realms::has(RealmId id) const {
  return id.index < slot_count() && (*this)[id.index].in_use() && id_of(id.index) == id;
}

std::optional<RealmIndex> Realms::find(std::string_view name) const {
  if (const auto id = realm_id_in(name)) return has(*id) ? std::optional(id->index) : std::nullopt;
  const auto found = roll_->names.find(name);
  return found != roll_->names.end() ? std::optional(found->second) : std::nullopt;
}

const RealmSlot& Realms::at(RealmId id) const {
  if (has(id)) return (*this)[id.index];
  throw Error(
      fmt::format("there is no realm {}: it has been closed, or was never opened", name_from(id)));
}

RealmIndex Realms::named(std::string_view name) const {
  if (const auto index = find(name)) return *index;
  throw Error(fmt::format("unknown realm {}{}", quote(name), suggestion(name, names())));
}

Names Realms::names() const {
  Names all;
  for (const auto& known : roll_->names) all.emplace_back(known.first);
  return all;
}

std::span<const RealmIndex> Realms::listeners(RealmIndex index) const {
  const auto found = running_->listeners.find(index);
  return found != running_->listeners.end() ? found->second.all() : std::span<const RealmIndex>();
}

std::size_t Realms::children(RealmIndex index) const {
  const auto found = roll_->children.find(index);
  return found != roll_->children.end() ? found->second : 0;
}

void Realms::Shelf::hash_into(Hasher& hasher) const {
  for (const RealmSlot& slot : slots) slot.hash_into(hasher);
}

Hash Realms::hash() const {
  Hasher hasher;
  for (const Page<Shelf>& shelf : shelves_) hasher.add(shelf.hash());
  return hasher.result();
}

RealmId Realms::add(Charter charter, Page<Realm> realm, Entities& entities) {
  std::set<RealmIndex>& free = roll_.write().free;
  const RealmIndex index = free.empty() ? slot_count() : free.extract(free.begin()).value();
  if (index == slot_count()) append({});
  if (charter.name.empty()) charter.name = name_from(id_of(index));

  const std::uint64_t now = ticks_run(entities);
  RealmSlot& slot = write(index);
  slot.charter = make_page<Charter>(std::move(charter));
  slot.realm = std::move(realm);
  slot.pace = {.resumed = now, .visited = now, .stepped = now, .watched = now};
  slot.pace.phase = rota().quietest_phase(slot.period(), now);
  enrol(index);
  enlist(index, entities);
  return id_of(index);
}

void Realms::remove(RealmIndex index, Entities& entities) {
  delist(index);
  RealmSlot& slot = write(index);
  Roll& roll = roll_.write();
  roll.names.erase(slot.charter->name);
  if (const auto parent = slot.charter->parent; parent && --roll.children[parent->index] == 0) {
    roll.children.erase(parent->index);
  }
  slot = {.generation = slot.generation + 1};
  if (slot.generation < spent_generation) roll.free.insert(index);
  record_of(entities, index) = {};
}

void Realms::change(RealmIndex index, Entities& entities, FunctionRef<void(RealmSlot&)> edit) {
  RealmSlot next = (*this)[index];
  edit(next);
  const RealmSlot& old = (*this)[index];
  const std::uint32_t period = next.period();
  if (period == old.period() && next.state() == old.state()) {
    record_of(entities, index).seed = next.realm->seed();
    write(index) = std::move(next);
    return;
  }
  delist(index);
  if (period != old.period()) {
    next.pace.phase = period > 0 ? rota().quietest_phase(period, ticks_run(entities)) : 0;
  }
  write(index) = std::move(next);
  enlist(index, entities);
}

void Realms::append(RealmSlot slot) {
  if (slot_count() % shelf_slots == 0) shelves_.push_back(make_page<Shelf>());
  shelves_.back().write().slots.push_back(std::move(slot));
}

void Realms::check_slot(RealmIndex index) const {
  const RealmSlot& slot = (*this)[index];
  if (!slot.in_use()) return;
  const Charter& charter = *slot.charter;
  check_grid(charter.bounds, charter.grid);
  bool sound = charter.divisor >= 1 && charter.divisor <= RealmOptions::max_divisor &&
               slot.pace.phase < std::max(slot.period(), 1U);
  RealmIndex depth = 0;
  for (auto above = charter.parent; sound && above; ++depth) {
    sound = has(*above) && depth < slot_count();
    if (sound) above = (*this)[above->index].charter->parent;
  }
  if (!sound)
    throw Error(fmt::format("the catalogue's entry for realm {} is damaged", quote(charter.name)));
}

void Realms::enrol(RealmIndex index) {
  const Charter& charter = *(*this)[index].charter;
  Roll& roll = roll_.write();
  if (!realm_id_in(charter.name) && !roll.names.emplace(charter.name, index).second) {
    throw Error(fmt::format("the catalogue has two realms named {}", quote(charter.name)));
  }
  if (charter.parent) ++roll.children[charter.parent->index];
}

void Realms::enlist(RealmIndex index, Entities& entities) {
  const RealmSlot& slot = (*this)[index];
  ++count_of(counts_, slot.state());
  if (slot.pace.closing) running_.write().closing.set(index, true);
  if (slot.period() > 0) {
    running_.write().rota.book(index, slot.period(), slot.pace.phase);
    listen(index, true);
  }
  detail::RealmRecord& record = record_of(entities, index);
  record.seed = slot.realm->seed();
  record.generation = slot.generation;
  record.door = slot.pace.closing ? detail::Door::closing : detail::Door::open;
}

void Realms::delist(RealmIndex index) {
  const RealmSlot& slot = (*this)[index];
  --count_of(counts_, slot.state());
  if (slot.pace.closing) running_.write().closing.set(index, false);
  if (slot.period() > 0) {
    running_.write().rota.cancel(index, slot.period(), slot.pace.phase);
    listen(index, false);
  }
}

void Realms::listen(RealmIndex index, bool listening) {
  std::map<RealmIndex, RealmList>& listeners = running_.write().listeners;
  for (auto above = (*this)[index].charter->parent; above;
       above = (*this)[above->index].charter->parent) {
    RealmList& list = listeners[above->index];
    list.set(index, listening);
    if (list.all().empty()) listeners.erase(above->index);
  }
}

}  // namespace corrie
