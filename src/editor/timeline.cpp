#include "editor/timeline.hpp"

#include <algorithm>
#include <utility>

#include "world/state.hpp"

namespace corrie::editor {
namespace {

bool has_snapshot_between(const World& world, std::uint64_t after, std::uint64_t until) {
  return std::ranges::any_of(state_of(world).history.snapshots, [&](const auto& snapshot) {
    return snapshot->tick() > after && snapshot->tick() <= until;
  });
}

}  // namespace

std::size_t moments_affordable(const World& world) {
  constexpr double bytes_a_column = 200;  // of one that has weather
  double columns = 1;
  for (const RealmId id : world.realms()) {
    const RealmView realm = world.realm(id);
    columns += realm.streams()
                   ? static_cast<double>(realm.columns().loaded) * chunk_side * chunk_side
                   : 1. * realm.size().x * realm.size().z;
  }
  return static_cast<std::size_t>(std::max(1e9 / (columns * bytes_a_column), 4.));
}

// Scrubbing runs the log from the nearest snapshot, so there are more than a game would keep.
Timeline::Timeline(World world) : now_(std::move(world)), tips_(1) {
  now_.keep_history(
      {.snapshot_every = 40, .max_snapshots = std::min<std::size_t>(moments_affordable(now_), 32)});
  const std::uint64_t first = now_.earliest_tick();
  branches_.push_back({.first = first, .parted = first, .last = now_.tick()});
}

std::shared_ptr<const World> Timeline::share() {
  if (!shared_) shared_ = std::make_shared<const World>(now_);
  return shared_;
}

Outcome Timeline::apply(const Command& command) {
  if (in_the_past()) branch();
  shared_.reset();
  Outcome outcome = now_.apply(command);
  std::vector<std::uint64_t>& edits = branches_[current_].edits;
  if (edits.empty() || edits.back() != now_.tick()) edits.push_back(now_.tick());
  return outcome;
}

void Timeline::step() {
  shared_.reset();
  if (in_the_past()) {
    if (now_.tick() + 1 >= tips_[current_]->tick()) return return_to_tip();
    now_.step();
    return redo_what_is_due();
  }
  Branch& own = branches_[current_];
  own.readings.offer(now_);
  try {
    now_.step();
  } catch (...) {  // the tick may have ended all the same
    own.last = now_.tick();
    throw;
  }
  own.last = now_.tick();
  own.first = now_.earliest_tick();
}

void Timeline::seek(std::size_t branch, std::uint64_t tick) {
  if (branch >= branches_.size()) return;
  if (branch != current_) {
    leave_tip();
    current_ = branch;
    return_to_tip();
  }
  tick = std::clamp(tick, branches_[current_].first, branches_[current_].last);
  if (tick == now_.tick()) return;
  if (tick == branches_[current_].last) return return_to_tip();

  const World& tip = latest(current_);
  if (tick > now_.tick() && !has_snapshot_between(tip, now_.tick(), tick)) {
    while (now_.tick() < tick) step();
    return;
  }
  World past = tick < now_.tick() ? now_ : tip;
  past.rewind(tick);
  leave_tip();
  now_ = std::move(past);
  shared_.reset();
  redo_what_is_due();
}

void Timeline::branch() {
  leave_tip();
  Branch made = branches_[current_];
  made.number = std::ranges::max(branches_, {}, &Branch::number).number + 1;
  made.parted = made.last = now_.tick();
  std::erase_if(made.edits, [&](std::uint64_t tick) { return tick > now_.tick(); });
  made.readings.cut(now_.tick());
  current_ = branches_.size();
  branches_.push_back(std::move(made));
  tips_.emplace_back();
  log_.reset();
}

void Timeline::add_branch(World world) {
  Timeline other(std::move(world));
  other.branches_[0].number = std::ranges::max(branches_, {}, &Branch::number).number + 1;
  branches_.push_back(other.branches_[0]);
  tips_.push_back(other.share());
  seek(branches_.size() - 1, UINT64_MAX);
}

void Timeline::drop_branch() {
  const std::size_t branch = current_;
  seek(branch > 0 ? branch - 1 : 1, UINT64_MAX);
  const auto place = static_cast<std::ptrdiff_t>(branch);
  branches_.erase(branches_.begin() + place);
  tips_.erase(tips_.begin() + place);
  if (branch < current_) --current_;
}

void Timeline::leave_tip() {
  if (!in_the_past()) tips_[current_] = share();
}

void Timeline::return_to_tip() {
  shared_ = std::exchange(tips_[current_], nullptr);
  now_ = *shared_;
  log_.reset();
}

// The world's own log is the start of the tip's, so its length says what has been done.
void Timeline::redo_what_is_due() {
  if (!log_) log_ = std::make_shared<const std::vector<LoggedCommand>>(tips_[current_]->log());
  for (std::size_t done = state_of(now_).history.log.commands();
       done < log_->size() && (*log_)[done].tick <= now_.tick(); ++done) {
    now_.apply(Command::from((*log_)[done].command));
  }
}

}  // namespace corrie::editor
