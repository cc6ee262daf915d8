// Remembers the hash of each group of neighbouring realms, so that hashing a world costs almost
// nothing for the groups that sleep.
#pragma once

#include <atomic>
#include <cstddef>
#include <vector>

#include "core/function_ref.hpp"
#include "core/hash.hpp"
#include "corrie/realms.hpp"

namespace corrie::detail {

class RealmHashes {
 public:
  static constexpr std::size_t group_realms = 64;

  // To be called before any change to a realm. After the first call for it, threads may call at
  // once.
  void forget(RealmIndex realm) {
    const std::size_t group = realm / group_realms;
    if (group >= groups_.size()) [[unlikely]] {
      groups_.resize(group + 1);
    }
    std::atomic<bool>& known = groups_[group].known;
    if (known.load(std::memory_order_relaxed)) known.store(false, std::memory_order_relaxed);
  }

  [[nodiscard]] Hash of(std::size_t group, FunctionRef<Hash()> work_out) const {
    if (group >= groups_.size()) return work_out();
    Group& kept = groups_[group];
    if (!kept.known) {
      kept.hash = work_out();
      kept.known = true;
    }
    return kept.hash;
  }

 private:
  struct Group {
    std::atomic<bool> known = false;
    std::atomic<Hash> hash = 0;

    Group() = default;
    Group(const Group& other) { *this = other; }
    Group& operator=(const Group& other) {
      known = other.known.load();
      hash = other.hash.load();
      return *this;
    }
    ~Group() = default;
  };

  mutable std::vector<Group> groups_;
};

}  // namespace corrie::detail
