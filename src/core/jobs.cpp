#include "core/jobs.hpp"

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <optional>

#if defined(__SANITIZE_THREAD__)
#define CORRIE_SANITIZES_THREADS
#elif defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define CORRIE_SANITIZES_THREADS
#endif
#endif

#ifdef CORRIE_SANITIZES_THREADS
#include <future>
#include <vector>
#endif

namespace corrie {

struct Jobs::Arena {
  explicit Arena(int threads) : arena(threads) {
    if (threads > tbb::info::default_concurrency()) {
      allowance.emplace(tbb::global_control::max_allowed_parallelism, threads);
    }
  }

  std::optional<tbb::global_control> allowance;  // without it TBB stops at one thread a core
  tbb::task_arena arena;
};

Jobs::Jobs(int threads)
    : threads_(threads > 0 ? threads : tbb::info::default_concurrency()),
      arena_(threads_ > 1 ? std::make_shared<Arena>(threads_) : nullptr) {}

void Jobs::for_each(std::size_t count, FunctionRef<void(std::size_t)> job,
                    std::size_t grain) const {
  if (!arena_ || count <= grain) {
    for (std::size_t item = 0; item < count; ++item) job(item);
    return;
  }
#ifdef CORRIE_SANITIZES_THREADS
  // The sanitizer cannot see the locks inside TBB's library, so it gets plain threads. Items are
  // dealt out in turn, which always puts neighbours, the likeliest to clash, on different threads.
  std::vector<std::future<void>> hands;
  for (std::size_t first = 0; first < std::min<std::size_t>(threads_, count); ++first) {
    hands.push_back(std::async(std::launch::async, [&, first] {
      for (std::size_t item = first; item < count; item += threads_) job(item);
    }));
  }
  for (std::future<void>& hand : hands) hand.get();
#else
  using Items = tbb::blocked_range<std::size_t>;
  arena_->arena.execute([&] {
    tbb::parallel_for(Items(0, count, grain), [&](const Items& range) {
      for (std::size_t item = range.begin(); item < range.end(); ++item) job(item);
    });
  });
#endif
}

}  // namespace corrie
