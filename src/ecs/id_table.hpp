// Hands out entity ids, and knows where each living entity is: 12 bytes apiece, in shared pages.
// The slot of a dead entity holds its next generation, and a link in the list of free slots.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/page.hpp"
#include "corrie/entities.hpp"

namespace corrie::detail {

inline constexpr std::size_t chunk_rows = 1 << row_bits;

struct Location {
  std::uint32_t chunk = 0;
  std::uint32_t row = 0;

  friend auto operator<=>(Location, Location) = default;
};

class IdTable {
 public:
  // As a call, it would spend longer on handing back its result than on finding it.
  [[nodiscard, gnu::always_inline]] std::optional<Location> find(Entity entity) const {
    if (entity.index() >= used_) return std::nullopt;
    const std::uint64_t location = location_in(slot(entity.index()), entity);
    if (location >> location_bits != 0) return std::nullopt;
    return Location{static_cast<std::uint32_t>(location >> row_bits),
                    static_cast<std::uint32_t>(location % chunk_rows)};
  }

  // Ids for rows that follow one another in a chunk.
  void create(std::span<Entity> made, Location first);
  void move(Entity entity, Location to) { set(entity.index(), living(entity, to)); }
  // A slot whose generations are spent is never used again.
  void release(Entity entity);

  // Throws unless there are ids for so many more.
  void require_room(std::size_t count) const;
  [[nodiscard]] Directory directory() const;  // with no columns yet
  void hash_into(Hasher& hasher) const;

 private:
  friend class Snapshot;

  static constexpr std::uint32_t page_slots = 1 << slot_page_bits;

  struct Slots {
    std::array<std::uint32_t, page_slots> brief{};
    std::array<std::uint64_t, page_slots> at{};

    Slots() { brief.fill(no_brief); }
    // The number of a chunk is an accident of storage, so where the living are is left out.
    [[nodiscard]] std::array<std::uint64_t, page_slots> state() const;
    void hash_into(Hasher& hasher) const { hasher.add_all(state()); }
  };

  static std::uint32_t brief(std::uint64_t slot) {
    const std::uint64_t generation = (slot ^ std::uint64_t{1} << 63) >> location_bits;
    const std::uint64_t location = slot % (std::uint64_t{1} << location_bits);
    if (generation >> (32 - brief_location_bits) != 0 || location >> brief_location_bits != 0) {
      return no_brief;
    }
    return static_cast<std::uint32_t>(generation << brief_location_bits | location);
  }
  static std::uint64_t living(Entity entity, Location at) {
    return location_in(std::uint64_t{at.chunk} << row_bits | at.row, entity);
  }
  [[nodiscard]] std::uint64_t slot(std::uint32_t index) const {
    return pages_[index / page_slots]->at[index % page_slots];
  }
  void set(std::uint32_t index, std::uint64_t slot) {
    Slots& page = pages_[index / page_slots].write();
    page.at[index % page_slots] = slot;
    page.brief[index % page_slots] = brief(slot);
  }

  std::vector<Page<Slots>> pages_;
  std::uint32_t used_ = 0;
  std::uint32_t first_free_ = 0;  // slot 0 is null's, so it stands for none
};

}  // namespace corrie::detail
