// Clocks and scales for benchmarks.
#pragma once

#include <cstddef>

#include "core/function_ref.hpp"

namespace corrie::bench {

// In seconds. `cpu` is summed over every thread of the process.
struct Time {
  double cpu = 0, wall = 0;
};

class Stopwatch {
 public:
  Stopwatch();
  [[nodiscard]] Time elapsed() const;

 private:
  Time start_;
};

Time time_of(FunctionRef<void()> job);

// The least of each clock over several runs, since all that else runs on a machine only adds.
Time best_of(int runs, FunctionRef<void()> job);

// What the process holds in memory, once the allocator has handed back what is free.
std::size_t resident_bytes();

// The most that the whole process held while the job ran.
std::size_t peak_bytes(FunctionRef<void()> job);

// Stops the compiler from dropping the work that made a value.
template <class T>
void keep(const T& value) {
  asm volatile("" : : "r"(&value) : "memory");
}

}  // namespace corrie::bench
