#include "server/metrics.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "corrie/profile.hpp"
#include "corrie/world.hpp"

namespace corrie::serve {

void Timings::add(double seconds) {
  if (latest.size() < window) latest.emplace_back();
  latest[count++ % window] = seconds;
  sum += seconds;
}

void Metrics::counter(std::string_view name, std::string_view help, double value) {
  family(name, "counter", help, {}, {{"", value}});
}

void Metrics::gauge(std::string_view name, std::string_view help, double value) {
  family(name, "gauge", help, {}, {{"", value}});
}

void Metrics::family(std::string_view name, std::string_view type, std::string_view help,
                     std::string_view label, const Labelled& values) {
  text_ += fmt::format("# HELP corrie_{0} {1}.\n# TYPE corrie_{0} {2}\n", name, help, type);
  for (const auto& [which, value] : values) {
    const std::string labels = label.empty() ? "" : fmt::format(R"({{{}="{}"}})", label, which);
    text_ += fmt::format("corrie_{}{} {}\n", name, labels, value);
  }
}

void Metrics::summary(std::string_view name, std::string_view help, Timings timings) {
  std::ranges::sort(timings.latest);
  Labelled quantiles;
  for (const double share : {0.5, 0.99, 1.}) {
    const auto rank = static_cast<std::size_t>(std::ceil(share * timings.latest.size()));
    if (rank > 0) quantiles.emplace_back(fmt::format("{}", share), timings.latest[rank - 1]);
  }
  family(name, "summary", help, "quantile", quantiles);
  text_ +=
      fmt::format("corrie_{0}_sum {1}\ncorrie_{0}_count {2}\n", name, timings.sum, timings.count);
}

void Metrics::describe(const World& world) {
  gauge("tick", "The world's clock", static_cast<double>(world.tick()));
  gauge("entities", "Entities in all realms", static_cast<double>(world.entities().size()));
  const RealmCounts realms = world.realm_counts();
  family("realms", "gauge", "Realms", "state",
         {{"active", realms.active},
          {"simulated", realms.simulated},
          {"dormant", realms.dormant},
          {"closing", realms.closing}});
  Labelled stages;
  for (const StageTime& stage : stage_times(world)) stages.emplace_back(stage.name, stage.seconds);
  family("stage_seconds_total", "counter", "Time in each stage of the tick", "stage", stages);
}

}  // namespace corrie::serve
