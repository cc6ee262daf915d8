// What a Lookup knows of the id table, so that a get needs no call. Like all of corrie::detail, it
// is no part of the interface.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "corrie/describe.hpp"
#include "corrie/realms.hpp"

namespace corrie {

class Entities;

}  // namespace corrie

namespace corrie::detail {

// A slot of the id table, from the top bit down: alive, generation, chunk, row.
inline constexpr int row_bits = 12;
inline constexpr int location_bits = 63 - Entity::generation_bits;
inline constexpr int slot_page_bits = 10;

// The chunk and row in the slot, or else a number of more than `location_bits` bits.
constexpr std::uint64_t location_in(std::uint64_t slot, Entity entity) {
  return slot ^ (entity.generation() << location_bits) ^ (std::uint64_t{1} << 63);
}

// Most slots are also kept in 32 bits, of generation, chunk and row, since twice as many of those
// stay in the cache. One that is dead, or does not fit, has `no_brief`.
inline constexpr int brief_location_bits = 24;
inline constexpr std::uint32_t no_brief = 0xffff'ffff;

// A piece of a long array, which is indexed as the whole would be.
class Window {
 public:
  Window() = default;
  Window(const void* piece, std::size_t bytes_before)
      : origin_(reinterpret_cast<std::uintptr_t>(piece) - bytes_before) {}

  explicit operator bool() const { return origin_ != none; }
  template <class T>
  [[nodiscard]] const T* at(std::size_t index) const {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the origin is outside the piece, unlike the sum
    return reinterpret_cast<const T*>(origin_ + index * sizeof(T));
  }

 private:
  static constexpr std::uintptr_t none = 1;  // pieces and their offsets are all even

  std::uintptr_t origin_ = none;
};

// Where the values of one component are. A sparse one has only parts, and any other has none.
struct Directory {
  struct Part {
    const std::uint16_t* rows = nullptr;  // by index within the part
    std::span<const Entity> owners;
    const void* values = nullptr;
  };

  std::vector<Window> briefs, slots;  // by page of the id table; each takes an entity's index
  std::vector<Window> columns;        // by chunk; each takes a location
  std::vector<Part> parts;            // by page of the id table

  // For one realm among several it has none of those, and asks for each entity in turn.
  const Entities* entities = nullptr;
  const Type* type = nullptr;
  RealmIndex realm = 0;
};

[[gnu::pure, gnu::cold]] const void* find_in_realm(const Entities& entities, const Type& type,
                                                   RealmIndex realm, Entity entity);

}  // namespace corrie::detail
