// Which realms run in which tick. A dormant realm is on no list, and so costs a tick nothing.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <vector>

#include "corrie/realms.hpp"

namespace corrie {

// In ascending order.
class RealmList {
 public:
  [[nodiscard]] const std::vector<RealmIndex>& all() const { return all_; }
  void set(RealmIndex realm, bool listed) {
    const auto at = std::ranges::lower_bound(all_, realm);
    const bool present = at != all_.end() && *at == realm;
    if (listed && !present) all_.insert(at, realm);
    if (!listed && present) all_.erase(at);
  }

 private:
  std::vector<RealmIndex> all_;
};

class Rota {
 public:
  // The phase of a period that has the fewest realms; of those, the last to come round after `now`.
  [[nodiscard]] std::uint32_t quietest_phase(std::uint32_t period, std::uint64_t now) const;
  void book(RealmIndex realm, std::uint32_t period, std::uint32_t phase);
  void cancel(RealmIndex realm, std::uint32_t period, std::uint32_t phase);

  // Both are in ascending order.
  [[nodiscard]] std::vector<RealmIndex> due(std::uint64_t tick) const;
  [[nodiscard]] std::vector<RealmIndex> awake() const;

 private:
  std::map<std::uint32_t, std::vector<RealmList>> rounds_;  // by period, and then by phase
};

}  // namespace corrie
