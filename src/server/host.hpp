// The thread that owns the live world. Between ticks it lands commands, and after any change it
// publishes a fork, which is all that other threads ever see. It waits for no disk and no socket.
#pragma once

#include <deque>
#include <optional>

#include "ecs/events.hpp"
#include "net/peer.hpp"
#include "server/archivist.hpp"
#include "server/credit.hpp"
#include "server/metrics.hpp"
#include "server/pins.hpp"

namespace corrie::serve {

// A realm's events, among which are those of that tick.
struct TickEvents {
  RealmId realm;
  std::uint64_t tick = 0;
  detail::Events events;
};

struct Moment {
  WorldPtr world;
  bool paused = false;
  std::vector<TickEvents> events;  // since the last one
};

// The realms that have sessions, and those whose events are wanted, as by one that may come back.
struct Audience {
  std::vector<RealmId> present, listening;

  friend bool operator==(const Audience&, const Audience&) = default;
};

class Host {
 public:
  enum class Haste : std::uint8_t {
    now,        // it lands at once, and is answered when it has been saved
    next_tick,  // it lands just before that, unless the world is paused
    steering,   // the same, but it is answered without a save
  };

  Host(World world, const ServerOptions& options, std::optional<SaveFile> file, Warn warn);
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  ~Host() { stop(); }

  // What follows from a change is published before anyone is told of it.
  void start(std::function<void(Moment)> on_moment);
  // Returns why the last save failed, if it did. What has not landed by then is refused.
  std::string stop();

  void submit(Batch batch, Haste haste, Done done);
  // As fast as it can, whether paused or not.
  void step(std::uint64_t ticks, Done done);
  // To pause is also to end any step. One that is `lasting` holds after a restart.
  void pause(bool paused, bool lasting, Done done);
  void save(Done done);
  void observe(Audience audience);

  [[nodiscard]] WorldPtr world() const;
  [[nodiscard]] bool paused() const { return paused_; }
  [[nodiscard]] bool unsaved() const { return archivist_ && archivist_->failing(); }
  // Seconds that the tick or the commands under way have taken so far.
  [[nodiscard]] double busy_for() const;
  void report(Metrics& metrics) const;

 private:
  struct Job {
    std::function<void(const Done&)> run;
    Done done;
  };
  struct Pending {
    Receipt receipt;
    Done done;
    bool needs_save = false, needs_world = false;
  };
  struct Stepping {
    std::uint64_t left = 0;
    Done done;
  };

  void post(bool urgent, Done done, std::function<void(const Done&)> run);
  void run();
  bool wait();
  void run_jobs();
  void tick();
  void end_step(Receipt receipt);
  void publish();
  void answer();
  void charge_player(const Batch& batch);

  World world_;
  const ServerOptions& options_;
  Warn warn_;
  std::optional<Archivist> archivist_;
  std::function<void(Moment)> on_moment_;

  // These are the thread's own.
  std::vector<Pending> pending_;
  std::deque<Stepping> steps_;
  std::map<const AccessGrant*, Credit> players_;
  Audience audience_;
  Pins pins_;
  std::vector<TickEvents> events_;
  net::Clock::time_point next_tick_, published_at_;
  std::uint64_t saved_tick_ = 0;
  std::string last_failure_;
  bool changed_ = false;

  std::atomic<bool> paused_;
  std::atomic<net::Clock::time_point> busy_since_{};
  std::atomic<std::uint64_t> commands_ = 0, failed_ticks_ = 0, late_ticks_ = 0;

  mutable std::mutex mutex_;  // guards the rest
  std::condition_variable wake_;
  std::deque<Job> jobs_;
  bool urgent_ = false, stopping_ = false;
  WorldPtr published_;
  Timings tick_times_;
  std::thread thread_;
};

}  // namespace corrie::serve
