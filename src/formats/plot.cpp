// The ledgers as four charts: what the world holds and what has crossed its border, for water and
// for energy. Where there is life, charts of its populations and its biomass come first.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include "formats/output_file.hpp"
#include "formats/recording.hpp"
#include "formats/strings.hpp"

namespace corrie {
namespace {

constexpr double page_width = 1120, heading_height = 96, row_height = 344;
constexpr double chart_width = 440, chart_height = 210;
constexpr std::string_view lettering = "#22303a", faint_lettering = "#66737c";

struct Series {
  std::string_view name, colour;
  std::function<Total(const Sample&)> read;
  bool dashed = false;  // so that it shows where it lies on another
};

enum class Measure : std::uint8_t { volume, energy, heads };

struct Chart {
  std::string_view title;
  Measure measure;
  std::vector<Series> series;
};

// A range that starts and ends on round steps.
struct Axis {
  double low, high, step;

  Axis(double least, double most, int steps)
      : step(round_step_below(2 * (most > least ? most - least : steps) / steps)) {
    low = std::floor(least / step) * step;
    high = std::max(std::ceil(most / step) * step, low + step);
  }
  [[nodiscard]] int steps() const { return static_cast<int>(std::lround((high - low) / step)); }
};

// Everything but plain ASCII becomes a reference, so that no text can be taken for markup.
std::string escaped(std::string_view text) {
  std::string safe;
  for (const char32_t letter : decode_utf8(text)) {
    const bool plain = letter < 0x7f && letter != '<' && letter != '>' && letter != '&';
    safe += plain ? std::string(1, static_cast<char>(letter))
                  : fmt::format("&#{};", static_cast<std::uint32_t>(letter));
  }
  return safe;
}

using S = const Sample&;

std::vector<Chart> ledger_charts() {
  return {
      {"Water in the world",
       Measure::volume,
       {{"liquid", "#1f6fb5", [](S s) { return s.water.liquid; }},
        {"vapour", "#9a7fc4", [](S s) { return s.water.vapour; }},
        {"in soil, ice and life", "#6b9a3f", [](S s) { return s.water.bound; }}}},
      {"Water added and removed",
       Measure::volume,
       {{"added", "#17918a", [](S s) { return s.water.added; }},
        {"removed", "#c2543a", [](S s) { return s.water.removed; }, true}}},
      {"Energy in the world",
       Measure::energy,
       {{"stored", "#dd8a1e", [](S s) { return s.energy.stored; }},
        {"latent", "#9a7fc4", [](S s) { return s.energy.latent; }}}},
      {"Energy added and removed",
       Measure::energy,
       {{"added", "#17918a", [](S s) { return s.energy.added; }},
        {"removed", "#c2543a", [](S s) { return s.energy.removed; }, true}}},
  };
}

// The most numerous species have a chart each, since hunters are few beside grass.
std::vector<Chart> life_charts(const Recording& recording) {
  std::vector<std::pair<std::int64_t, std::string_view>> species;
  for (const std::string_view name : recording.species()) {
    std::int64_t most = 0;
    for (const Sample& sample : recording.samples()) most = std::max(most, sample.count_of(name));
    if (most > 0) species.emplace_back(-most, name);
  }
  if (species.empty()) return {};
  std::ranges::sort(species);
  constexpr std::size_t most_charts = 12;
  species.resize(std::min(species.size(), most_charts));

  constexpr std::array colours = {"#4a8c3a", "#26705a", "#8a6d4a", "#d66022", "#7a5fa8", "#1f6fb5"};
  std::vector<Chart> charts;
  charts.reserve(species.size() + 2);
  for (const auto& [most, name] : species) {
    charts.push_back({name,
                      Measure::heads,
                      {{"alive", colours[charts.size() % colours.size()],
                        [of = name](S s) { return s.count_of(of); }}}});
  }
  charts.push_back({"Biomass in the world",
                    Measure::volume,
                    {{"living", "#6b9a3f", [](S s) { return s.biomass.living; }},
                     {"dead", "#8a6d4a", [](S s) { return s.biomass.dead; }}}});
  if (charts.size() % 2 == 0) return charts;
  charts.push_back({"Biomass added and removed",
                    Measure::volume,
                    {{"added", "#17918a", [](S s) { return s.biomass.added; }},
                     {"removed", "#c2543a", [](S s) { return s.biomass.removed; }, true}}});
  return charts;
}

class Plot {
 public:
  Plot(std::span<const Sample> samples, double voxel_size)
      : samples_(samples), cubic_metres_(voxel_size * voxel_size * voxel_size / full_voxel) {}

  std::string draw(std::string_view title, std::vector<Chart> charts) {
    const bool alive = !charts.empty();
    std::ranges::move(ledger_charts(), std::back_inserter(charts));
    const double page_height = heading_height + row_height * static_cast<double>(charts.size()) / 2;
    add(R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" )"
        R"(font-family="Lato, 'Segoe UI', Helvetica, Arial, sans-serif" font-size="13" fill="{2}">)",
        page_width, page_height, faint_lettering);
    add("<title>{}</title>", escaped(title));
    add(R"(<rect width="100%" height="100%" fill="#faf8f3"/>)");
    add(R"(<text x="40" y="54" font-size="26" font-weight="bold" fill="{}">{}</text>)", lettering,
        escaped(title));
    add(R"(<text x="40" y="79" font-size="15">{}</text>)", verdict(alive));

    for (std::size_t i = 0; i < charts.size() && !samples_.empty(); ++i) {
      add(R"svg(<g transform="translate({} {})">)svg", i % 2 == 0 ? 88 : 632,
          170 + row_height * std::floor(static_cast<double>(i) / 2));
      draw_chart(charts[i]);
      add("</g>");
    }
    add("</svg>");
    return std::move(svg_);
  }

 private:
  template <class... Values>
  void add(fmt::format_string<Values...> line, Values&&... values) {
    svg_ += fmt::format(line, std::forward<Values>(values)...) + '\n';
  }

  [[nodiscard]] std::string verdict(bool alive) const {
    for (const Sample& sample : samples_) {
      if (sample.water.balances() && sample.energy.balances() && sample.biomass.balances())
        continue;
      return fmt::format("The {} ledger does not balance at tick {}.",
                         !sample.water.balances()   ? "water"
                         : sample.energy.balances() ? "biomass"
                                                    : "energy",
                         sample.tick);
    }
    return fmt::format("{} ledgers balance to the unit at every sample ({} taken).",
                       alive ? "All three" : "Both", samples_.size());
  }

  // What a ledger's unit is worth in the one that the chart shows, and that one's name.
  [[nodiscard]] std::pair<double, std::string> unit_of(const Chart& chart) const {
    if (chart.measure == Measure::heads) return {1, ""};
    const bool of_volume = chart.measure == Measure::volume;
    constexpr double joules_per_cubic_metre = 4.186e6 / 100;  // of water, by 0.01 K
    double worth = cubic_metres_ * (of_volume ? 1 : joules_per_cubic_metre);
    double largest = 0;
    for (const Series& series : chart.series) {
      for (const Sample& sample : samples_) {
        largest = std::max(largest, std::abs(static_cast<double>(series.read(sample))));
      }
    }
    constexpr std::array water = {"m³", "thousand m³", "million m³", "km³"};
    constexpr std::array energy = {"J", "kJ", "MJ", "GJ", "TJ", "PJ", "EJ"};
    const auto names = of_volume ? std::span<const char* const>(water) : energy;
    std::size_t thousands = 0;
    for (; largest * worth >= 2000 && thousands + 1 < names.size(); ++thousands) worth /= 1000;
    return {worth, names[thousands]};
  }

  void draw_chart(const Chart& chart) {
    const auto [worth, unit] = unit_of(chart);
    double least = 0;
    double most = 0;
    for (const Series& series : chart.series) {
      for (const Sample& sample : samples_) {
        least = std::min(least, static_cast<double>(series.read(sample)) * worth);
        most = std::max(most, static_cast<double>(series.read(sample)) * worth);
      }
    }
    const Axis axis(least, most, 5);

    add(R"(<text x="-48" y="-44" xml:space="preserve"><tspan font-size="17" font-weight="bold" )"
        R"(fill="{}">{}</tspan>  {}</text>)",
        lettering, escaped(chart.title), escaped(unit));
    draw_axes(axis);
    double key_x = -48;
    for (const Series& series : chart.series) {
      draw_series(series, axis, worth);
      add(R"(<path d="M{} -23h18" {}/><text x="{}" y="-19">{}</text>)", key_x, stroke_of(series),
          key_x + 24, series.name);
      key_x += 44 + 6.5 * static_cast<double>(series.name.size());
    }
  }

  [[nodiscard]] double ticks() const {
    return std::max(1.0, static_cast<double>(samples_.back().tick - samples_.front().tick));
  }
  [[nodiscard]] double x_of(double tick) const {
    return (tick - static_cast<double>(samples_.front().tick)) / ticks() * chart_width;
  }
  static double y_of(double value, const Axis& axis) {
    return (axis.high - value) / (axis.high - axis.low) * chart_height;
  }
  static std::string stroke_of(const Series& series) {
    return fmt::format(R"(fill="none" stroke="{}" stroke-width="2.2" stroke-linejoin="round"{})",
                       series.colour, series.dashed ? R"( stroke-dasharray="7 4")" : "");
  }

  void draw_axes(const Axis& axis) {
    for (int i = 0; i <= axis.steps(); ++i) {
      const double value = (std::round(axis.low / axis.step) + i) * axis.step;
      const double y = y_of(value, axis);
      add(R"(<path d="M0 {:.1f}h{}" stroke="{}"/><text x="-8" y="{:.1f}" text-anchor="end">{}</text>)",
          y, chart_width, value == 0 ? "#9aa3a9" : "#e6e2d8", y + 4, readable(value));
    }
    const double step = std::max(1.0, round_step_below(ticks() / 3));
    const double first = std::ceil(static_cast<double>(samples_.front().tick) / step) * step;
    for (int i = 0; i < 10 && x_of(first + i * step) <= chart_width + 0.01; ++i) {
      add(R"(<path d="M{0:.1f} {1}v5" stroke="#9aa3a9"/>)"
          R"(<text x="{0:.1f}" y="{2}" text-anchor="middle">{3}</text>)",
          x_of(first + i * step), chart_height, chart_height + 20, readable(first + i * step));
    }
    add(R"(<text x="{}" y="{}" text-anchor="middle">tick</text>)", chart_width / 2,
        chart_height + 38);
  }

  void draw_series(const Series& series, const Axis& axis, double worth) {
    std::string points;
    double x = 0;
    double y = 0;
    for (const Sample& sample : samples_) {
      x = x_of(static_cast<double>(sample.tick));
      y = y_of(static_cast<double>(series.read(sample)) * worth, axis);
      points += fmt::format("{:.1f},{:.1f} ", x, y);
    }
    add(R"(<polygon points="0,{0:.1f} {1}{2:.1f},{0:.1f}" fill="{3}" opacity="0.08"/>)",
        y_of(0, axis), points, x, series.colour);
    add(R"(<polyline points="{}" {}/>)", points, stroke_of(series));
    add(R"(<circle cx="{:.1f}" cy="{:.1f}" r="3.5" fill="{}"/>)", x, y, series.colour);
  }

  std::span<const Sample> samples_;
  double cubic_metres_;  // in a unit of water
  std::string svg_;
};

}  // namespace

void write_plot(const Recording& recording, const std::filesystem::path& file,
                std::string_view title, double voxel_size) {
  write_text_file(file, Plot(recording.samples(), voxel_size).draw(title, life_charts(recording)));
}

}  // namespace corrie
