#include "formats/recording.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "formats/output_file.hpp"
#include "formats/strings.hpp"

namespace corrie {

Recording::Recording(std::uint64_t planned_ticks)
    : interval_(static_cast<std::uint64_t>(
          round_step_below(std::max(1.0, 2.5 * static_cast<double>(planned_ticks) / capacity)))) {}

bool Recording::wants(std::uint64_t tick) const {
  return samples_.empty() || (tick - samples_.front().tick) % interval_ == 0;
}

void Recording::add(const Sample& sample) {
  if (!samples_.empty() && sample.tick <= samples_.back().tick) return;
  while (samples_.size() == capacity) {
    interval_ *= 2;
    const std::uint64_t first = samples_.front().tick;
    std::erase_if(samples_, [&](const Sample& old) { return (old.tick - first) % interval_ != 0; });
  }
  samples_.push_back(sample);
}

void write_csv(const Recording& recording, const std::filesystem::path& file) {
  std::string text =
      "tick,water_liquid,water_vapour,water_bound,water_added,water_removed,"
      "energy_stored,energy_latent,energy_added,energy_removed\n";
  for (const auto& [tick, water, energy] : recording.samples()) {
    text += fmt::format("{}", tick);
    for (const Total total : {water.liquid, water.vapour, water.bound, water.added, water.removed,
                              energy.stored, energy.latent, energy.added, energy.removed}) {
      text += ',' + to_string(total);
    }
    text += '\n';
  }
  write_text_file(file, text);
}

}  // namespace corrie
