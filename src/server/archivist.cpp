#include "server/archivist.hpp"

#include "net/peer.hpp"
#include "server/worker.hpp"

namespace corrie::serve {

Archivist::Archivist(SaveFile file, const World& world, Warn warn)
    : file_(std::move(file)), warn_(std::move(warn)) {
  file_.save(world);
  thread_ = std::thread([this] { run(); });
}

void Archivist::keep(WorldPtr world, Waiter waiter) {
  const std::lock_guard hold(mutex_);
  latest_ = std::move(world);
  if (waiter) waiters_.push_back(std::move(waiter));
  wake_.notify_one();
}

std::string Archivist::finish() {
  {
    const std::lock_guard hold(mutex_);
    finishing_ = true;
  }
  wake_.notify_one();
  if (thread_.joinable()) thread_.join();
  return failure_;
}

void Archivist::run() {
  give_way();
  WorldPtr unsaved;
  for (bool last = false; !last;) {
    std::unique_lock hold(mutex_);
    wake_.wait_for(hold, net::seconds(1), [&] { return finishing_ || latest_; });
    last = finishing_;
    if (latest_) unsaved = std::move(latest_);
    const std::vector<Waiter> waiters = std::exchange(waiters_, {});
    hold.unlock();
    if (!unsaved) continue;
    save(*unsaved);
    if (!failing_) unsaved = {};
    for (const Waiter& waiter : waiters) waiter(failure_);
  }
}

void Archivist::save(const World& world) {
  const net::Clock::time_point start = net::Clock::now();
  try {
    file_.save(world);
    failure_.clear();
    ++saves_;
    if (failing_) warn_("the world has been saved again, and commands are taken");
  } catch (const std::exception& error) {
    failure_ = error.what();
    if (!failing_) warn_(failure_ + "; no command is taken until a save succeeds");
  }
  failing_ = !failure_.empty();
  seconds_ = seconds_ + net::seconds_since(start);
}

}  // namespace corrie::serve
