#pragma once

#include <algorithm>
#include <utility>

#include "net/peer.hpp"

namespace corrie::serve {

// It grows at a steady rate, up to what two seconds bring.
class Credit {
 public:
  explicit Credit(double a_second) : rate_(a_second), left_(burst_seconds * a_second) {}

  [[nodiscard]] double rate() const { return rate_; }
  // Takes nothing, unless it has enough.
  [[nodiscard]] bool take(double amount) {
    const double elapsed = net::seconds_since(std::exchange(counted_, net::Clock::now()));
    left_ = std::min(left_ + elapsed * rate_, burst_seconds * rate_);
    if (left_ < amount) return false;
    left_ -= amount;
    return true;
  }

 private:
  static constexpr double burst_seconds = 2;

  double rate_, left_;
  net::Clock::time_point counted_ = net::Clock::now();
};

}  // namespace corrie::serve
