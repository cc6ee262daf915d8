#include "row.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "corrie/value.hpp"

namespace corrie::bench {
namespace {

std::optional<double> quotient(std::optional<double> above, std::optional<double> below) {
  if (!above || !below || !std::isfinite(*above / *below)) return std::nullopt;
  return *above / *below;
}

Value or_null(std::optional<double> number) {
  return number ? Value(*number) : Value();
}

std::string figure(std::optional<double> number) {
  if (!number) return "-";
  return std::abs(*number) < 1000 ? fmt::format("{:.3g}", *number) : fmt::format("{:.0f}", *number);
}

}  // namespace

Row compared(Costs costs) {
  const auto ratio = quotient(costs.ours, costs.theirs);
  return {.name = std::move(costs.name),
          .peer = std::move(costs.peer),
          .ours = costs.ours,
          .theirs = costs.theirs,
          .unit = std::move(costs.unit),
          .ratio = ratio,
          .met = ratio.has_value()};
}

Row times_less(Costs costs, double at_least) {
  Row row = compared(std::move(costs));
  row.ratio = quotient(row.theirs, row.ours);
  row.target = at_least;
  row.met = row.ratio && *row.ratio >= at_least;
  return row;
}

Row times_more(Costs costs, double at_most) {
  Row row = compared(std::move(costs));
  row.target = at_most;
  row.ceiling = true;
  row.met = row.ratio && *row.ratio <= at_most;
  return row;
}

std::string to_json(std::span<const Row> rows) {
  Value::Array array;
  for (const Row& row : rows) {
    array.push_back({{"name", row.name},
                     {"peer", row.peer},
                     {"ours", or_null(row.ours)},
                     {"theirs", or_null(row.theirs)},
                     {"unit", row.unit},
                     {"ratio", or_null(row.ratio)},
                     {"target", or_null(row.target)},
                     {"met", row.met}});
  }
  return to_json(Value(std::move(array))) + '\n';
}

std::string to_table(std::span<const Row> rows) {
  constexpr std::size_t columns = 8;
  std::vector<std::array<std::string, columns>> lines = {
      {"name", "peer", "ours", "theirs", "unit", "ratio", "target", "met"}};
  for (const Row& row : rows) {
    const std::string target = (row.ceiling ? "<= " : ">= ") + figure(row.target);
    const char* verdict = row.met ? "yes" : "NO";
    lines.push_back({row.name, row.peer, figure(row.ours), figure(row.theirs), row.unit,
                     figure(row.ratio), row.target ? target : "-", row.target ? verdict : "-"});
  }
  std::array<std::size_t, columns> widths{};
  for (const auto& line : lines) {
    for (std::size_t at = 0; at < columns; ++at) widths[at] = std::max(widths[at], line[at].size());
  }
  std::string table;
  for (const auto& line : lines) {
    for (std::size_t at = 0; at + 1 < columns; ++at) {
      table += fmt::format("{:<{}}  ", line[at], widths[at]);
    }
    table += line.back() + '\n';
  }
  return table;
}

}  // namespace corrie::bench
