// The ledgers and populations of a run over time, as a table or a chart.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

#include "corrie/ledger.hpp"
#include "corrie/realm_view.hpp"

namespace corrie {

struct Sample {
  std::uint64_t tick = 0;
  WaterLedger water;
  EnergyLedger energy;
  BiomassLedger biomass;
  std::vector<Headcount> populations;

  [[nodiscard]] std::int64_t count_of(std::string_view species) const;
};

// Counting the ledgers costs about a tick, and a run's length may not be known. So a recording
// holds a bounded number of evenly spaced samples: when full, it drops every other one and asks
// for them half as often.
class Recording {
 public:
  static constexpr std::size_t capacity = 500;

  // `planned_ticks` spares a run of known length the samples that would be dropped.
  explicit Recording(std::uint64_t planned_ticks = 0);

  // Ask before the first tick and after each one.
  [[nodiscard]] bool wants(std::uint64_t tick) const;
  // Add the last tick's too, wanted or not. A tick that is already there is ignored.
  void add(const Sample& sample);

  [[nodiscard]] std::span<const Sample> samples() const { return samples_; }
  // The names of all that any sample counts, as they first appear.
  [[nodiscard]] std::vector<std::string_view> species() const;

 private:
  std::uint64_t interval_ = 1;
  std::vector<Sample> samples_;
};

// One row a sample, in exact integers.
void write_csv(const Recording& recording, const std::filesystem::path& file);

// An SVG chart of the ledgers and populations. Water is shown in cubic metres, so it needs the
// voxel's size.
void write_plot(const Recording& recording, const std::filesystem::path& file,
                std::string_view title, double voxel_size);

}  // namespace corrie
