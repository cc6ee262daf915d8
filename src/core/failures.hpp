#pragma once

#include <cstddef>
#include <exception>
#include <mutex>

#include "core/jobs.hpp"

namespace corrie {

// Like Jobs::for_each, but every item runs whatever the others throw. Returns the exception of the
// first that threw, if any, so that neither the state nor the error depends on the threads.
inline std::exception_ptr first_failure(const Jobs& jobs, std::size_t count, std::size_t grain,
                                        FunctionRef<void(std::size_t)> job) {
  std::mutex mutex;
  std::size_t first = count;
  std::exception_ptr failure;
  const auto attempt = [&](std::size_t item) {
    try {
      job(item);
    } catch (...) {
      const std::scoped_lock lock(mutex);
      if (item > first) return;
      first = item;
      failure = std::current_exception();
    }
  };
  jobs.for_each(count, attempt, grain);
  return failure;
}

}  // namespace corrie
