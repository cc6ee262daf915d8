#include "progress.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "formats/strings.hpp"

namespace corrie::cli {
namespace {

using namespace std::chrono_literals;

constexpr const char* wipe_line = "\r\x1b[K";

std::size_t terminal_width() {
  winsize window{};
  return ::ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0 ? window.ws_col : 80;
}

std::string roughly(double seconds) {
  if (seconds < 100) return fmt::format("{} s", std::ceil(seconds));
  if (seconds < 6000) return fmt::format("{:.0f} min", seconds / 60);
  return readable(seconds / 3600) + " h";
}

}  // namespace

Progress::Progress(std::uint64_t ticks, bool may_end_early, const char* counted)
    : ticks_(ticks),
      may_end_early_(may_end_early),
      counted_(counted),
      terminal_(::isatty(STDERR_FILENO) != 0),
      next_(start_ + (terminal_ ? 300ms : 3s)) {}

Progress::~Progress() {
  if (terminal_ && shown_ > 0) std::fputs(wipe_line, stderr);
}

void Progress::show(std::uint64_t done) {
  const Clock::time_point now = Clock::now();
  if (now < next_) return;
  const std::string words = describe(done, std::chrono::duration<double>(now - start_).count());
  if (terminal_) {
    // A line that wraps could not be wiped.
    std::fputs((wipe_line + (bar(done) + words).substr(0, terminal_width() - 1)).c_str(), stderr);
    next_ = now + 100ms;
  } else {
    std::fputs((words + '\n').c_str(), stderr);
    next_ = now + std::min<Clock::duration>(now - start_, 60s);
  }
  ++shown_;
}

std::string Progress::describe(std::uint64_t done, double seconds) const {
  const auto count = static_cast<double>(done);
  const auto total = static_cast<double>(ticks_);
  if (may_end_early_) {
    return fmt::format("tick {} of at most {}, not yet at rest", readable(count), readable(total));
  }
  return fmt::format("{:2}%, {} {} of {}, {} left", std::floor(100 * count / total), counted_,
                     readable(count), readable(total), roughly(seconds * (total - count) / count));
}

std::string Progress::bar(std::uint64_t done) const {
  constexpr std::size_t width = 24;
  constexpr std::size_t shuttle = 4;
  std::string cells(width, '.');
  if (may_end_early_) {
    for (std::size_t at = 0; at < shuttle; ++at) cells[(shown_ + at) % width] = '#';
  } else {
    const double share = static_cast<double>(done) / static_cast<double>(ticks_);
    std::fill_n(cells.begin(), static_cast<std::size_t>(share * width), '#');
  }
  return '[' + cells + "] ";
}

}  // namespace corrie::cli
