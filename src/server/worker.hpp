// A thread that does jobs in the order given, for what neither the tick nor the network may wait
// on.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

namespace corrie::serve {

// The calling thread gives way to the tick from now on, when cores are short.
void give_way();

class Worker {
 public:
  explicit Worker(std::size_t most_waiting, bool gives_way = true);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() { stop(); }

  // Throws a Refusal if too many wait, or it has stopped. The job must not throw.
  void post(std::function<void()> job);
  // For a job to queue the rest of itself, for which there is always room.
  void resume(std::function<void()> job);
  // Finishes the one under way, and drops the rest.
  void stop();

 private:
  void run();

  std::size_t most_waiting_;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<std::function<void()>> jobs_;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace corrie::serve
