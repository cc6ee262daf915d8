// The free voxels that have been asked for in one tick, each with the lowest lot that asked.
#pragma once

#include <vector>

#include "core/random.hpp"
#include "life/voxels.hpp"

namespace corrie {

class Claims {
 public:
  // Returns whether it is the first. No lot beats zero.
  bool bid(Int3 at, std::uint64_t lot) {
    if (2 * ++count_ > slots_.size()) grow();
    Slot& slot = slots_[find(key_of(at) + 1)];
    const bool first = slot.key == 0;
    slot = {key_of(at) + 1, first ? lot : std::min(lot, slot.lot)};
    return first;
  }
  [[nodiscard]] bool asked_for(Int3 at) const {
    return !slots_.empty() && slots_[find(key_of(at) + 1)].key != 0;
  }
  [[nodiscard]] bool won(Int3 at, std::uint64_t lot) const {
    return asked_for(at) && slots_[find(key_of(at) + 1)].lot == lot;
  }

 private:
  struct Slot {
    std::uint64_t key = 0, lot = 0;  // no key is zero
  };

  [[nodiscard]] std::size_t find(std::uint64_t key) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t at = scramble(key) & mask;
    while (slots_[at].key != 0 && slots_[at].key != key) at = (at + 1) & mask;
    return at;
  }
  void grow() {
    const std::size_t size = std::max<std::size_t>(64, 4 * slots_.size());
    for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(size))) {
      if (slot.key != 0) slots_[find(slot.key)] = slot;
    }
  }

  std::vector<Slot> slots_;
  std::size_t count_ = 0;
};

}  // namespace corrie
