// The threads that a world may use. Which thread runs which item is left to chance, so a job reads
// old state and writes only what its item owns.
#pragma once

#include <cstddef>
#include <memory>

#include "core/function_ref.hpp"

namespace corrie {

class Jobs {
 public:
  // Zero means one a core. Copies share their threads.
  explicit Jobs(int threads = 1);

  [[nodiscard]] int threads() const { return threads_; }

  // Calls job(0) to job(count - 1), and rethrows an exception from any of them. Up to `grain` items
  // are too few to be worth sharing out.
  void for_each(std::size_t count, FunctionRef<void(std::size_t)> job, std::size_t grain = 1) const;

 private:
  struct Arena;

  int threads_;
  std::shared_ptr<Arena> arena_;
};

}  // namespace corrie
