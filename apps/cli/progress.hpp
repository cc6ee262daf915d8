// Shows on standard error how a long run is going: a bar on a terminal, which is wiped at the end,
// and otherwise a plain line now and then. A short run shows nothing.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace corrie::cli {

class Progress {
 public:
  // A run that may end early has no share done, nor time left.
  Progress(std::uint64_t ticks, bool may_end_early, const char* counted = "tick");
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  // Cheap enough to call after every tick.
  void show(std::uint64_t done);

 private:
  using Clock = std::chrono::steady_clock;

  [[nodiscard]] std::string describe(std::uint64_t done, double seconds) const;
  [[nodiscard]] std::string bar(std::uint64_t done) const;

  std::uint64_t ticks_;
  bool may_end_early_;
  const char* counted_;
  bool terminal_;
  std::uint64_t shown_ = 0;
  Clock::time_point start_ = Clock::now(), next_;
};

}  // namespace corrie::cli
