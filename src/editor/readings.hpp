// The ledgers and populations of a run, for its charts. A copy shares what has been read.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "corrie/world.hpp"

namespace corrie::editor {

struct Reading {
  std::uint64_t tick = 0;
  std::array<double, 3> water{};    // m^3: liquid, vapour and bound
  std::array<double, 2> energy{};   // stored and latent
  std::array<double, 2> biomass{};  // living and dead
  std::vector<Headcount> populations;
  bool balanced = true;
};

class Readings {
 public:
  // Reads the world if enough ticks have passed. A reading costs about a tick, so they grow further
  // apart as the run grows longer.
  void offer(const World& world);
  // Keeps those from before that tick.
  void cut(std::uint64_t tick);

  [[nodiscard]] std::span<const Reading> all() const { return *all_; }

 private:
  std::shared_ptr<const std::vector<Reading>> all_ = std::make_shared<std::vector<Reading>>();
  std::uint64_t stride_ = 8;
};

}  // namespace corrie::editor
