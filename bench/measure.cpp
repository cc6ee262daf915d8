#include "measure.hpp"

#include <malloc.h>

#include <algorithm>
#include <ctime>
#include <fstream>
#include <string>

#include "corrie/error.hpp"

namespace corrie::bench {
namespace {

double seconds(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

Time now() {
  return {seconds(CLOCK_PROCESS_CPUTIME_ID), seconds(CLOCK_MONOTONIC)};
}

std::size_t status_bytes(const std::string& field) {
  std::ifstream status("/proc/self/status");
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with(field)) return std::stoull(line.substr(field.size())) * 1024;
  }
  throw Error("/proc/self/status has no " + field);
}

}  // namespace

Stopwatch::Stopwatch() : start_(now()) {}

Time Stopwatch::elapsed() const {
  const Time end = now();
  return {end.cpu - start_.cpu, end.wall - start_.wall};
}

Time time_of(FunctionRef<void()> job) {
  const Stopwatch stopwatch;
  job();
  return stopwatch.elapsed();
}

Time best_of(int runs, FunctionRef<void()> job) {
  Time best = time_of(job);
  for (int run = 1; run < runs; ++run) {
    const Time time = time_of(job);
    best = {std::min(best.cpu, time.cpu), std::min(best.wall, time.wall)};
  }
  return best;
}

std::size_t resident_bytes() {
  malloc_trim(0);
  return status_bytes("VmRSS:");
}

std::size_t peak_bytes(FunctionRef<void()> job) {
  malloc_trim(0);
  // See proc(5): this sets the high-water mark to what is resident now.
  if (!(std::ofstream("/proc/self/clear_refs") << "5" << std::flush)) {
    throw Error("cannot measure peak memory: /proc/self/clear_refs is not writable");
  }
  job();
  return status_bytes("VmHWM:");
}

}  // namespace corrie::bench
