#include "ecs/id_table.hpp"

#include <algorithm>
#include <limits>

#include "corrie/error.hpp"

namespace corrie::detail {

void IdTable::create(std::span<Entity> made, Location first) {
  std::size_t done = 0;
  for (; done < made.size() && first_free_ != 0; ++done, ++first.row) {
    const std::uint64_t free = slot(first_free_);
    made[done] = Entity((free >> location_bits) << Entity::index_bits | first_free_);
    first_free_ = static_cast<std::uint32_t>(free);
    move(made[done], first);
  }
  used_ = std::max<std::uint32_t>(used_, 1);
  while (done < made.size()) {
    if (used_ / page_slots == pages_.size()) pages_.push_back(make_page<Slots>());
    const auto count = static_cast<std::uint32_t>(
        std::min<std::size_t>(made.size() - done, page_slots - used_ % page_slots));
    Slots& page = pages_[used_ / page_slots].write();
    const std::uint64_t first_slot = living(Entity(used_), first);
    const std::uint32_t first_brief = brief(first_slot);
    const std::uint32_t first_index = used_;
    for (std::uint32_t at = 0; at < count; ++at) {
      page.at[first_index % page_slots + at] = first_slot + at;
      page.brief[first_index % page_slots + at] =
          first_brief == no_brief ? no_brief : first_brief + at;
      made[done + at] = Entity(first_index + at);
    }
    used_ += count;
    first.row += count;
    done += count;
  }
}

void IdTable::release(Entity entity) {
  const std::uint64_t generation = entity.generation() + 1;
  if (generation >> Entity::generation_bits != 0) {
    set(entity.index(), 0);
    return;
  }
  set(entity.index(), generation << location_bits | first_free_);
  first_free_ = entity.index();
}

void IdTable::require_room(std::size_t count) const {
  if (count >= std::numeric_limits<std::uint32_t>::max() - used_) {
    throw Error("a world holds at most 2^32 - 2 entities");
  }
}

Directory IdTable::directory() const {
  Directory directory = {std::vector<Window>(pages_.size()), std::vector<Window>(pages_.size())};
  for (std::size_t page = 0; page < pages_.size(); ++page) {
    directory.briefs[page] = {pages_[page]->brief.data(), page * sizeof(Slots::brief)};
    directory.slots[page] = {pages_[page]->at.data(), page * sizeof(Slots::at)};
  }
  return directory;
}

void IdTable::hash_into(Hasher& hasher) const {
  if (used_ == 0) return;
  hasher.add(used_, first_free_);
  for (const Page<Slots>& page : pages_) hasher.add(page.hash());
}

std::array<std::uint64_t, IdTable::page_slots> IdTable::Slots::state() const {
  std::array<std::uint64_t, page_slots> state = at;
  for (std::uint64_t& slot : state) {
    if (slot >> 63 != 0) slot = slot >> location_bits << location_bits;
  }
  return state;
}

}  // namespace corrie::detail
