// The time that each stage of the tick has taken.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <string_view>

#include "world/tracer.hpp"

namespace corrie {

enum class TickStage : std::uint8_t {
  commands,
  streaming,
  filing,
  systems,
  life,
  bodies,
  fracture,
  water,
  fence,
  history
};

class StageClock {
 public:
  using Clock = Tracer::Clock;
  static constexpr std::array<std::string_view, 10> names = {
      "commands", "streaming", "filing", "systems", "life",
      "bodies",   "fracture",  "water",  "fence",   "history"};

  void start() { last_ = Clock::now(); }
  // Books the time since the start, or the last lap.
  void lap(TickStage stage, Tracer* tracer) {
    const Clock::time_point now = Clock::now();
    const auto index = static_cast<std::size_t>(stage);
    spent_[index] += now - last_;
    if (tracer != nullptr) tracer->add({.name = names[index], .begin = last_, .end = now});
    last_ = now;
  }

  [[nodiscard]] double seconds(std::size_t stage) const {
    return std::chrono::duration<double>(spent_[stage]).count();
  }
  [[nodiscard]] double seconds() const {
    double all = 0;
    for (std::size_t stage = 0; stage < names.size(); ++stage) all += seconds(stage);
    return all;
  }

 private:
  Clock::time_point last_;
  std::array<Clock::duration, names.size()> spent_{};
};

}  // namespace corrie
