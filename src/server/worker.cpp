#include "server/worker.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include "server/refusal.hpp"

namespace corrie::serve {

// On Linux, each thread has a priority of its own.
void give_way() {
  const auto self = static_cast<id_t>(::gettid());
  ::setpriority(PRIO_PROCESS, self, ::getpriority(PRIO_PROCESS, self) + 5);
}

Worker::Worker(std::size_t most_waiting, bool gives_way)
    : most_waiting_(most_waiting), thread_([this, gives_way] {
        if (gives_way) give_way();
        run();
      }) {}

void Worker::post(std::function<void()> job) {
  const std::lock_guard hold(mutex_);
  if (stopping_) throw Refusal(503, "the server is stopping");
  if (jobs_.size() >= most_waiting_) throw Refusal(429, "too many such requests are waiting");
  jobs_.push_back(std::move(job));
  wake_.notify_one();
}

void Worker::resume(std::function<void()> job) {
  const std::lock_guard hold(mutex_);
  jobs_.push_back(std::move(job));
}

void Worker::stop() {
  {
    const std::lock_guard hold(mutex_);
    stopping_ = true;
  }
  wake_.notify_one();
  if (thread_.joinable()) thread_.join();
  jobs_.clear();
}

void Worker::run() {
  for (;;) {
    std::unique_lock hold(mutex_);
    wake_.wait(hold, [&] { return stopping_ || !jobs_.empty(); });
    if (stopping_) return;
    const std::function<void()> job = std::move(jobs_.front());
    jobs_.pop_front();
    hold.unlock();
    job();
  }
}

}  // namespace corrie::serve
