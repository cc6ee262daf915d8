// The text that Prometheus scrapes.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace corrie {
class World;
}

namespace corrie::serve {

// The count and the sum of all, and the latest ones themselves.
struct Timings {
  static constexpr std::size_t window = 1200;

  std::vector<double> latest;
  std::uint64_t count = 0;
  double sum = 0;

  void add(double seconds);
};

// Each name gets the prefix "corrie_". Labels are the server's own words, and need no escaping.
class Metrics {
 public:
  using Labelled = std::vector<std::pair<std::string, double>>;

  void counter(std::string_view name, std::string_view help, double value);
  void gauge(std::string_view name, std::string_view help, double value);
  void family(std::string_view name, std::string_view type, std::string_view help,
              std::string_view label, const Labelled& values);
  void summary(std::string_view name, std::string_view help, Timings timings);
  void describe(const World& world);

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  std::string text_;
};

}  // namespace corrie::serve
