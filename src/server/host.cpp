#include "server/host.hpp"

#include <fmt/core.h>

#include "ecs/store.hpp"
#include "server/work.hpp"
#include "world/state.hpp"

namespace corrie::serve {
namespace {

using net::Clock;

constexpr double time_for_jobs = 0.02;     // seconds between two ticks, and then one more job
constexpr double time_to_make_up = 0.25;   // ticks that are later than this are given up
constexpr double time_unpublished = 0.05;  // while it steps as fast as it can

constexpr double player_work = 150'000;  // a second, which buys one search that finds no way

constexpr std::string_view pause_note = "paused";

bool was_left_paused(const World& world) {
  const Value* const note = world.notes().find(pause_note);
  return note != nullptr && *note == Value(true);
}

Receipt stopping() {
  return {503, "the server is stopping"};
}

}  // namespace

Host::Host(World world, const ServerOptions& options, std::optional<SaveFile> file, Warn warn)
    : world_(std::move(world)),
      options_(options),
      warn_(std::move(warn)),
      pins_(world_),
      saved_tick_(world_.tick()),
      paused_(options.paused) {
  world_.step(0);  // it throws if a system names another that is missing
  HistoryOptions history = state_of(world_).history.options;
  history.max_log_bytes = options.limits.log_bytes;
  world_.keep_history(history);
  pins_.release_all(world_);
  if (was_left_paused(world_) && !paused_.exchange(true)) {
    warn_("the world was left paused; POST /v1/resume starts it");
  }
  if (file) archivist_.emplace(std::move(*file), world_, warn_);
}

void Host::start(std::function<void(Moment)> on_moment) {
  on_moment_ = std::move(on_moment);
  publish();
  next_tick_ = Clock::now() + net::seconds(1 / world_.tick_rate());
  thread_ = std::thread([this] { run(); });
}

std::string Host::stop() {
  {
    const std::lock_guard hold(mutex_);
    stopping_ = true;
  }
  wake_.notify_one();
  if (!thread_.joinable()) return {};
  thread_.join();
  for (const Job& job : std::exchange(jobs_, {})) job.done(stopping());
  while (!steps_.empty()) end_step(stopping());
  pins_.release_all(world_);
  publish();
  answer();
  if (!archivist_) return {};
  archivist_->keep(world());
  return archivist_->finish();
}

WorldPtr Host::world() const {
  const std::lock_guard hold(mutex_);
  return published_;
}

void Host::post(bool urgent, Done done, std::function<void(const Done&)> run) {
  std::unique_lock hold(mutex_);
  if (stopping_) {
    hold.unlock();
    return done(stopping());
  }
  jobs_.push_back({std::move(run), std::move(done)});
  urgent_ = urgent_ || urgent || paused_;
  if (urgent_) wake_.notify_one();
}

void Host::submit(Batch batch, Haste haste, Done done) {
  post(haste == Haste::now, std::move(done),
       [this, haste, given = std::move(batch)](const Done& tell) mutable {
         const bool any = !given.commands.empty();
         if (any && unsaved())
           throw Refusal(503, "the world cannot be saved, so it takes no commands");
         charge_player(given);
         Receipt receipt = {.outcomes = land(given, world_, options_), .tick = world_.tick()};
         pending_.push_back({std::move(receipt), tell, any && haste != Haste::steering});
         changed_ = changed_ || any;
         commands_ += given.commands.size();
       });
}

// Others pay only for what they ask at once, but a player's commands come in a stream.
void Host::charge_player(const Batch& batch) {
  if (batch.grant == nullptr || batch.grant->role != AccessRole::play) return;
  double work = 0;
  for (const Command& command : batch.commands)
    work += work_of(command.action, command.realm, world_);
  if (players_.try_emplace(batch.grant, player_work).first->second.take(work)) return;
  throw Refusal(429, "a player may not ask for so many ways to be found in so short a time");
}

void Host::step(std::uint64_t ticks, Done done) {
  post(true, std::move(done), [this, ticks](const Done& tell) {
    if (ticks > 0) return steps_.push_back({ticks, tell});
    pending_.push_back({.done = tell, .needs_world = true});
  });
}

void Host::pause(bool paused, bool lasting, Done done) {
  post(true, std::move(done), [this, paused, lasting](const Done& tell) {
    if (paused_ && !paused) next_tick_ = Clock::now();
    paused_ = paused;
    changed_ = true;
    while (paused && !steps_.empty()) {
      end_step({409, fmt::format("the step was ended by a pause, at tick {}", world_.tick())});
    }
    const bool noted = was_left_paused(world_) != paused && (lasting || !paused);
    if (noted) world_.set_note(pause_note, paused);
    pending_.push_back({{.tick = world_.tick()}, tell, paused || noted});
  });
}

void Host::save(Done done) {
  post(true, std::move(done), [this](const Done& tell) {
    if (!archivist_) throw Refusal(409, "this server has no file; start it with --out");
    pending_.push_back({{.tick = world_.tick()}, tell, true});
  });
}

void Host::observe(Audience audience) {
  post(
      false, [](const Receipt& /*refusal*/) {},
      [this, latest = std::move(audience)](const Done& /*tell*/) { audience_ = latest; });
}

void Host::run() {
  while (wait()) {
    const Clock::time_point start = Clock::now();
    busy_since_ = start;
    run_jobs();
    const bool due = !paused_ && Clock::now() >= next_tick_;
    const bool ticks = due || !steps_.empty();
    if (ticks) tick();
    const bool hurried =
        !steps_.empty() && pending_.empty() && net::seconds_since(published_at_) < time_unpublished;
    if (hurried) continue;
    if (changed_) publish();
    answer();
    if (!ticks) continue;
    const std::lock_guard hold(mutex_);
    tick_times_.add(net::seconds_since(start));
  }
}

// Returns false when it is time to stop.
bool Host::wait() {
  busy_since_ = Clock::time_point();
  std::unique_lock hold(mutex_);
  const auto ready = [&] { return stopping_ || urgent_ || !steps_.empty(); };
  if (paused_) {
    wake_.wait(hold, [&] { return ready() || !jobs_.empty(); });
  } else {
    wake_.wait_until(hold, next_tick_, ready);
  }
  return !stopping_;
}

void Host::run_jobs() {
  for (const Clock::time_point start = Clock::now();;) {
    std::unique_lock hold(mutex_);
    urgent_ = !jobs_.empty();
    if (jobs_.empty() || net::seconds_since(start) > time_for_jobs) return;
    const Job job = std::move(jobs_.front());
    jobs_.pop_front();
    hold.unlock();
    try {
      job.run(job.done);
    } catch (const std::exception& failure) {
      pending_.push_back({Receipt::of(failure), job.done});
    }
  }
}

void Host::tick() {
  pins_.keep(audience_.present, world_);
  const std::uint64_t earliest = world_.earliest_tick();
  const std::uint64_t before = world_.tick();
  const bool asked_for = !steps_.empty();
  try {
    world_.step();
    if (asked_for && --steps_.front().left == 0) end_step({});
  } catch (const std::exception& error) {
    // The command at fault has been dropped, or the system's tick has ended, so it can go on.
    ++failed_ticks_;
    const std::string message = fmt::format("at tick {}, {}", before, error.what());
    if (std::exchange(last_failure_, error.what()) != error.what()) warn_(message);
    if (asked_for) end_step({409, message});
  }
  changed_ = true;
  if (world_.tick() == before) return;
  if (has_history(world_) && world_.earliest_tick() > earliest) {
    warn_(fmt::format("the log is full, and now begins at tick {}", world_.earliest_tick()));
  }

  for (const RealmId id : audience_.listening) {
    if (!world_.has_realm(id)) continue;
    const detail::Events& events = store_of(world_.entities()).realms[id.index].events;
    if (!events.empty()) events_.push_back({id, world_.tick(), events});
  }
  const Clock::time_point now = Clock::now();
  next_tick_ = (asked_for ? now : next_tick_) + net::seconds(1 / world_.tick_rate());
  if (now > next_tick_) ++late_ticks_;
  next_tick_ = std::max(next_tick_, now - net::seconds(time_to_make_up));
}

void Host::end_step(Receipt receipt) {
  const bool whole = receipt.status == 200;
  pending_.push_back({std::move(receipt), std::move(steps_.front().done), whole, whole});
  steps_.pop_front();
}

void Host::publish() {
  auto fork = std::make_shared<World>(world_);
  fork->set_threads(1);  // or a tick that waited for its own jobs could be handed a reader's
  WorldPtr earlier;      // it is freed once the lock is
  {
    const std::lock_guard hold(mutex_);
    earlier = std::exchange(published_, fork);
  }
  on_moment_({std::move(fork), paused_, std::exchange(events_, {})});
  published_at_ = Clock::now();
  changed_ = false;
}

void Host::answer() {
  const WorldPtr present = world();
  for (Pending& each : std::exchange(pending_, {})) {
    if (each.needs_world) each.receipt.world = present;
    if (!each.needs_save || !archivist_) {
      each.done(each.receipt);
      continue;
    }
    saved_tick_ = present->tick();
    archivist_->keep(present, [waiting = std::move(each)](const std::string& failure) {
      waiting.done(failure.empty() ? waiting.receipt
                                   : Receipt{507, "it was done, but the world cannot be saved"});
    });
  }
  if (archivist_ && options_.autosave > 0 && present->tick() - saved_tick_ >= options_.autosave) {
    saved_tick_ = present->tick();
    archivist_->keep(present);
  }
}

double Host::busy_for() const {
  const Clock::time_point since = busy_since_;
  return since == Clock::time_point() ? 0 : net::seconds_since(since);
}

void Host::report(Metrics& metrics) const {
  std::unique_lock hold(mutex_);
  const Timings times = tick_times_;
  hold.unlock();
  metrics.summary("tick_seconds", "A tick, with the commands before it and the fork after", times);
  metrics.counter("late_ticks_total", "Ticks that ended after the next was due", late_ticks_);
  metrics.counter("failed_ticks_total", "Ticks in which a system or a command failed",
                  failed_ticks_);
  metrics.counter("commands_total", "Commands that were taken", commands_);
  metrics.gauge("paused", "Whether the world is paused", paused_);
  if (!archivist_) return;
  metrics.counter("saves_total", "Saves that reached the disk", archivist_->saves());
  metrics.counter("save_seconds_total", "Time spent in saving", archivist_->seconds());
  metrics.gauge("save_failing", "Whether the last save failed", archivist_->failing());
}

}  // namespace corrie::serve
