#include "editor/runner.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace corrie::editor {
namespace {

using namespace std::chrono_literals;

// After a fork, the next tick copies each page that it writes, so forks are kept this far apart.
constexpr auto between_snapshots = 25ms;
constexpr auto between_tendings = 400ms;

template <class T>
void move_to_end(std::vector<T>& from, std::vector<T>& to) {
  std::ranges::move(from, std::back_inserter(to));
  from.clear();
}

}  // namespace

Runner::Runner(std::unique_ptr<Project> project, std::function<void()> wake)
    : project_(std::move(project)), wake_(std::move(wake)) {
  publish();
  thread_ = std::thread([this] { run(); });
}

Runner::~Runner() {
  stop();
}

Project& Runner::stop() {
  {
    const std::lock_guard hold(mutex_);
    stopping_ = true;
  }
  roused_.notify_one();
  if (thread_.joinable()) thread_.join();
  return *project_;
}

void Runner::post(Job job) {
  const std::lock_guard hold(mutex_);
  if (job.supersedes && !jobs_.empty() && jobs_.back().supersedes) jobs_.pop_back();
  jobs_.push_back(std::move(job));
  news_.busy = true;
  roused_.notify_one();
}

Runner::News Runner::take_news() {
  const std::lock_guard hold(mutex_);
  News lasting = {.snapshot = news_.snapshot, .busy = news_.busy, .doing = news_.doing};
  return std::exchange(news_, std::move(lasting));
}

void Runner::play(bool on) {
  {
    const std::lock_guard hold(mutex_);
    if (std::exchange(playing_, on) == on) return;
  }
  post({[this](Project& /*project*/) {
    tick_due_ = timed_from_ = Clock::now();
    ticks_timed_ = 0;
  }});
}

bool Runner::playing() const {
  const std::lock_guard hold(mutex_);
  return playing_;
}

void Runner::set_speed(double factor) {
  const std::lock_guard hold(mutex_);
  speed_ = factor;
}

double Runner::speed() const {
  const std::lock_guard hold(mutex_);
  return speed_;
}

void Runner::run() {
  for (;;) {
    std::unique_lock hold(mutex_);
    roused_.wait_until(hold, playing_ ? std::min(tick_due_, tend_due_) : tend_due_,
                       [&] { return stopping_ || !jobs_.empty(); });
    if (stopping_ && jobs_.empty()) return;
    const std::deque<Job> jobs = std::exchange(jobs_, {});
    hold.unlock();

    for (const Job& job : jobs) work(job);
    const bool ticks = jobs.empty() || Clock::now() >= tick_due_ + 50ms;
    if (ticks && playing() && Clock::now() >= tick_due_) {
      if (!jobs.empty()) publish();
      tick();
    }
    if (Clock::now() >= tend_due_) tend();
    const bool hurried = jobs.empty() && playing() && tick_due_ < published_ + between_snapshots &&
                         Clock::now() < published_ + between_snapshots;
    if (!hurried) publish();
  }
}

void Runner::work(const Job& job) {
  if (!job.doing.empty()) {
    const std::lock_guard hold(mutex_);
    news_.doing = job.doing;
  }
  try {
    job.work(*project_);
    if (job.then) coming_.replies.push_back(job.then);
  } catch (const std::exception& error) {
    if (!job.otherwise) return coming_.errors.emplace_back(error.what()), void();
    coming_.replies.emplace_back(
        [tell = job.otherwise, text = std::string(error.what())] { tell(text); });
  }
}

void Runner::tick() {
  Timeline& timeline = project_->document().timeline();
  const bool is_new = !timeline.in_the_past();
  const std::vector<StageTime> before = stage_times(timeline.world());
  const Clock::time_point began = Clock::now();
  try {
    timeline.step();
  } catch (const std::exception& error) {
    coming_.errors.emplace_back(error.what());
    play(false);
  }
  // One that is late is not made up for.
  const std::chrono::duration<double> period(1 / (timeline.world().tick_rate() * speed()));
  tick_due_ = std::max(tick_due_, began - 50ms) + std::chrono::ceil<Clock::duration>(period);

  const std::vector<StageTime> after = stage_times(timeline.world());
  if (ticks_timed_++ == 0) stage_sums_.assign(after.size(), {});
  for (std::size_t at = 0; is_new && at < after.size(); ++at) {
    stage_sums_[at].name = after[at].name;
    stage_sums_[at].seconds += after[at].seconds - before[at].seconds;
  }
  const std::chrono::duration<double> taken = Clock::now() - timed_from_;
  if (taken < 500ms) return;
  const auto count = static_cast<double>(std::exchange(ticks_timed_, 0));
  pace_ = count / taken.count();
  timed_from_ = Clock::now();
  if (!is_new) return;
  stages_ = stage_sums_;
  for (StageTime& stage : stages_) stage.seconds /= count;
}

void Runner::tend() {
  work({[](Project& project) {
    project.watch();
    project.safeguard();
  }});
  tend_due_ = Clock::now() + (project_->remote() != nullptr ? between_snapshots : between_tendings);
}

void Runner::publish() {
  Document& document = project_->document();
  Timeline& timeline = document.timeline();
  auto snapshot = std::make_shared<const Snapshot>(
      Snapshot{project_->share(), project_->standing(), document.undo_label(),
               document.redo_label(), timeline.branches(), timeline.current(), stages_, pace_});
  coming_.warnings = project_->take_warnings();
  published_ = Clock::now();

  std::unique_lock hold(mutex_);
  const bool is_news = news_.busy || !news_.snapshot || snapshot->world != news_.snapshot->world ||
                       snapshot->standing != news_.snapshot->standing || !coming_.errors.empty() ||
                       !coming_.warnings.empty();
  std::swap(news_.snapshot, snapshot);  // the old one is let go outside the lock
  move_to_end(coming_.replies, news_.replies);
  move_to_end(coming_.errors, news_.errors);
  move_to_end(coming_.warnings, news_.warnings);
  news_.busy = !jobs_.empty();
  news_.doing.clear();
  hold.unlock();
  if (is_news) wake_();
}

}  // namespace corrie::editor
