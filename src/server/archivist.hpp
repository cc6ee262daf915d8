// Saves forks of the world on a thread of its own, and says when each is on the disk. Whatever is
// given during one save shares the next, so the tick never waits and the disk is never behind by
// more than two.
#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "server/batch.hpp"

namespace corrie::serve {

using Warn = std::function<void(const std::string&)>;

class Archivist {
 public:
  // Is told why not, or "" if it was saved.
  using Waiter = std::function<void(const std::string& failure)>;

  // The first save is made at once, and throws if it fails.
  Archivist(SaveFile file, const World& world, Warn warn);
  Archivist(const Archivist&) = delete;
  Archivist& operator=(const Archivist&) = delete;
  ~Archivist() { finish(); }

  void keep(WorldPtr world, Waiter waiter = {});
  // Saves what it has been given, and returns why it could not.
  std::string finish();

  // From a save that fails until one succeeds. It tries again every second.
  [[nodiscard]] bool failing() const { return failing_; }
  [[nodiscard]] std::uint64_t saves() const { return saves_; }
  [[nodiscard]] double seconds() const { return seconds_; }

 private:
  void run();
  void save(const World& world);

  SaveFile file_;
  Warn warn_;
  std::string failure_;
  std::atomic<bool> failing_ = false;
  std::atomic<std::uint64_t> saves_ = 0;
  std::atomic<double> seconds_ = 0;

  std::mutex mutex_;
  std::condition_variable wake_;
  WorldPtr latest_;
  std::vector<Waiter> waiters_;
  bool finishing_ = false;
  std::thread thread_;
};

}  // namespace corrie::serve
