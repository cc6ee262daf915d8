#include "formats/recording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "formats/output_file.hpp"
#include "formats/strings.hpp"

namespace corrie {
namespace {

// The prefix keeps a spreadsheet from running a name, and apart from the ledgers' columns.
std::string column_for(std::string_view species) {
  std::string cell = "population_";
  for (const char letter : species) cell.append(letter == '"' ? 2 : 1, letter);
  return species.find_first_of(",\"\r\n") == std::string_view::npos ? cell : '"' + cell + '"';
}

}  // namespace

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

std::int64_t Sample::count_of(std::string_view species) const {
  const auto found = std::ranges::find(populations, species, &Headcount::name);
  return found != populations.end() ? found->count : 0;
}

std::vector<std::string_view> Recording::species() const {
  std::vector<std::string_view> names;
  std::set<std::string_view> seen;
  for (const Sample& sample : samples_) {
    for (const Headcount& each : sample.populations) {
      if (seen.insert(each.name).second) names.emplace_back(each.name);
    }
  }
  return names;
}

void write_csv(const Recording& recording, const std::filesystem::path& file) {
  std::string text =
      "tick,water_liquid,water_vapour,water_bound,water_added,water_removed,"
      "energy_stored,energy_latent,energy_added,energy_removed";
  const std::vector<std::string_view> species = recording.species();
  if (!species.empty()) text += ",biomass_living,biomass_dead,biomass_added,biomass_removed";
  for (const std::string_view name : species) text += ',' + column_for(name);
  text += '\n';
  for (const Sample& sample : recording.samples()) {
    const auto& [tick, water, energy, biomass, populations] = sample;
    text += fmt::format("{}", tick);
    for (const Total total : {water.liquid, water.vapour, water.bound, water.added, water.removed,
                              energy.stored, energy.latent, energy.added, energy.removed}) {
      text += ',' + to_string(total);
    }
    if (!species.empty()) {
      for (const Total total : {biomass.living, biomass.dead, biomass.added, biomass.removed}) {
        text += ',' + to_string(total);
      }
    }
    for (const std::string_view name : species) text += fmt::format(",{}", sample.count_of(name));
    text += '\n';
  }
  write_text_file(file, text);
}

}  // namespace corrie
