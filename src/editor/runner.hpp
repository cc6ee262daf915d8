// The thread that owns a project. The window never touches that: it posts jobs, and reads forks. So
// a slow tick, a long rewind or a large save delays only the jobs that come after it.
#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>

#include "corrie/profile.hpp"
#include "editor/project.hpp"

namespace corrie::editor {

// All that the window shows of a project, at one moment.
struct Snapshot {
  std::shared_ptr<const World> world;
  Standing standing;
  std::string undo, redo;  // labels
  std::vector<Branch> branches;
  std::size_t branch = 0;
  std::vector<StageTime> stages;  // seconds a tick, of late
  double pace = 0;                // ticks a second, of late
};

struct Job {
  std::function<void(Project&)> work;
  // One of these is handed back to the window, once a snapshot shows the result. Without the
  // second, a failure becomes a message.
  std::function<void()> then;
  std::function<void(const std::string&)> otherwise;
  std::string doing;        // to show if it takes long, such as "Saving"
  bool supersedes = false;  // it takes the place of a last job that is so too, and has not begun
};

class Runner {
 public:
  struct News {
    std::shared_ptr<const Snapshot> snapshot;
    std::vector<std::function<void()>> replies;
    std::vector<std::string> errors, warnings;
    bool busy = false;  // some job has yet to be shown
    std::string doing;
  };

  // `wake` is called, from the thread, whenever there is news.
  Runner(std::unique_ptr<Project> project, std::function<void()> wake);
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;
  ~Runner();

  void post(Job job);
  News take_news();

  // A tick that fails pauses it.
  void play(bool on);
  [[nodiscard]] bool playing() const;
  // A factor on real time, which may be infinite.
  void set_speed(double factor);
  [[nodiscard]] double speed() const;

  // Ends the thread, once the jobs are done, and hands back the project.
  Project& stop();

 private:
  using Clock = std::chrono::steady_clock;

  void run();
  void work(const Job& job);
  void tick();
  void tend();
  void publish();

  std::unique_ptr<Project> project_;
  std::function<void()> wake_;

  // The thread's own.
  Clock::time_point tick_due_, tend_due_, published_, timed_from_;
  std::vector<StageTime> stages_, stage_sums_;
  std::uint64_t ticks_timed_ = 0;
  double pace_ = 0;
  News coming_;

  mutable std::mutex mutex_;  // guards the rest
  std::condition_variable roused_;
  std::deque<Job> jobs_;
  News news_;
  bool playing_ = false, stopping_ = false;
  double speed_ = 1;
  std::thread thread_;
};

}  // namespace corrie::editor
